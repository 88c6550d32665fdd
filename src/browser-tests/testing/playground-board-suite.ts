import { expect, test } from "vitest";
import {
  isInWindow,
  isUncut,
  LAPTOP,
  PHONE,
  playgroundIn,
  SMALL_PHONE,
} from "./playground-page.ts";

export function playgroundBoardSuite(open, report) {
  const openAt = async (run, options) => {
    const visit = await open(`${report.url}#fig-playground:1:${run}`, options);
    return { ...visit, playground: playgroundIn(visit.page) };
  };

  test.for([LAPTOP, PHONE, { width: 768, height: 900 }])(
    "shows controls, diagram and the rows of a duplicate together at %o",
    async (viewport) => {
      const { playground } = await openAt("outbox-dedup:2:t1s1h1p1t2s2e", { viewport });
      const { root, button, group } = playground;
      await playground.press("Warehouse: run");
      const effects = await root.getByRole("list", { name: "effects" }).getByRole("listitem").all();
      expect(effects).toHaveLength(2);
      expect(await effects[1].textContent()).toContain("duplicate");
      const drawn = group("Sequence diagram").getByText("N = 2", { exact: true });
      const changed = await root.locator("[data-change]").all();
      for (const part of [button("Undo"), button("Deliver"), drawn, ...effects, ...changed]) {
        expect(await isInWindow(part), await part.textContent()).toBe(true);
      }
      await root.getByLabel("All columns").check();
      expect(await effects[1].innerText()).toContain("bearing");
      expect(await isInWindow(effects[1])).toBe(true);
    },
  );

  test.for(["queue-cancel:1:tC1tC2t1s1d1s1h2h1r2t1", "outbox-dedup:2:t1s1h1p1t2s2eh2"])(
    "nothing covers the step buttons of %s on a small phone",
    async (run) => {
      const { playground } = await openAt(run, { viewport: SMALL_PHONE });
      const step = playground.group("Ordinary steps").getByRole("button").first();
      await expect.poll(() => isInWindow(step)).toBe(true);
      const isOnTop = (element) => {
        const { left, top } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(left + 20, top + 2));
      };
      expect(await playground.group("Ordinary steps").evaluate(isOnTop)).toBe(true);
      const topOf = async (name) => (await playground.button(name).boundingBox()).y;
      expect(await topOf("Remove a worker")).toBe(await topOf("Undo"));
    },
  );

  test("a laptop shows the code with the board, and follows a lost reply to a commit", async () => {
    const { playground } = await openAt("commit-retried:1:t1s1h1", { viewport: LAPTOP });
    await playground.root.getByText("More faults and smaller steps").click();
    await playground.press("Commit “reserve” for request 1, and lose the database’s reply");
    const line = playground.code.locator("[aria-current]");
    expect(await line.textContent()).toContain('transaction("reserve"');
    const drawn = playground.group("Sequence diagram").getByText("commit’s reply is lost");
    for (const part of [playground.protocol, playground.button("Warehouse: run"), drawn, line]) {
      expect(await isInWindow(part)).toBe(true);
    }
  });

  test("the code is marked where a handler goes after a lost reply to a commit", async () => {
    const { playground } = await openAt("notices-failed-jobs:1:t1s1yR1");
    const line = playground.code.locator("[aria-current]");
    expect(await line.textContent()).toContain('transaction("mark job failed"');
  });

  test("the arrow keys pass through every receiver that is offered", async () => {
    const { playground } = await openAt("reconcile-dedup:1:");
    const menu = playground.root.getByRole("combobox", { name: "Receiver" });
    const offered = await menu
      .locator("option:enabled")
      .evaluateAll((all) => all.map((it) => it.value));
    expect(offered).not.toContain("mark-first");
    await menu.selectOption(offered[0]);
    for (const name of offered) {
      expect([await menu.inputValue(), await playground.problem()]).toEqual([name, ""]);
      await menu.press("ArrowDown");
    }
  });

  test("keeps the marked line in a listing that has colours and does not wrap", async () => {
    const { playground } = await openAt("reconcile-dedup:1:", { viewport: PHONE });
    const code = playground.code;
    for (let step = 0; step < 8; step++) {
      expect(await isUncut(code.locator("[aria-current]")), `step ${step}`).toBe(true);
      await playground.group("Ordinary steps").getByRole("button").first().click();
    }
    const lines = code.locator("pre > span");
    const heights = await lines.evaluateAll((all) => all.map((line) => line.offsetHeight));
    expect(Math.max(...heights)).toBeLessThan(24);
    const colourOf = (part) => part.first().evaluate((element) => getComputedStyle(element).color);
    expect(await colourOf(code.getByText("return", { exact: true }))).not.toBe(
      await colourOf(lines),
    );
  });

  test("combines a sender with another receiver, and links to the pair", async () => {
    const { page, playground } = await openAt("outbox-lease:1:");
    const menu = (name) => playground.root.getByRole("combobox", { name });
    await menu("Receiver").selectOption({ label: "receipt with effect" });
    await playground.press("Sender: run");
    await page.reload();
    expect(await playground.link()).toMatch(/:outbox-lease%2Boutbox-dedup:1:t1$/);
    expect(await playground.code.textContent()).toContain("lease");
    await playground.press("The warehouse’s code");
    expect(await playground.code.textContent()).toContain("applyOnce");
    await menu("Sender").selectOption({ label: "outbox, asks first" });
    expect(await playground.protocol.inputValue()).toBe("reconcile-dedup");
  });

  test("a found schedule survives Back, a reload and its copied link", async () => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const { page, playground } = await openAt("outbox-dedup:1:", { permissions });
    await playground.press("Find a failure for me", "Step through: duplicate", "Forward");
    const schedule = await playground.group("The schedule").innerHTML();
    expect(schedule).toContain("pg-ahead");
    await playground.press("Copy link");
    const copied = await page.evaluate(() => navigator.clipboard.readText());
    const other = playgroundIn((await open(copied)).page);
    expect(await other.group("The schedule").innerHTML()).toBe(schedule);
    await page.goto("about:blank");
    await page.goBack();
    expect(await playground.group("The schedule").innerHTML()).toBe(schedule);
    await page.reload();
    expect(await playground.group("The schedule").innerHTML()).toBe(schedule);
  });

  test("Undo brings back a run after Reset, and after a change of protocol", async () => {
    const { playground } = await openAt("outbox-no-dedup:2:t1s1h1");
    const link = await playground.link();
    await playground.press("Reset", "Undo");
    expect(await playground.link()).toBe(link);
    await playground.protocol.selectOption("mark-first");
    await playground.protocol.selectOption("send-first");
    await playground.press("Undo");
    expect(await playground.link()).toBe(link);
    expect(await playground.protocol.inputValue()).toBe("outbox-no-dedup");
  });

  test("a double click takes one step", async () => {
    const { playground } = await openAt("outbox-dedup:1:");
    await playground.button("Sender: run").dblclick({ position: { x: 20, y: 10 } });
    expect(await playground.link()).toMatch(/:1:t1$/);
  });

  test("folds rare moves away, and shows a transaction that is open or waits", async () => {
    const { playground } = await openAt("outbox-dedup:2:t1t2s1s2");
    expect(await playground.button("one statement").count()).toBe(0);
    await playground.root.getByText("More faults and smaller steps").click();
    await playground.press(/one statement.*request 1/, /one statement.*request 2/);
    expect(await playground.root.locator(".pg-open").allTextContents()).toEqual([
      "open “receipt and effect” of request 1 has not committed.",
      "waiting “receipt and effect” of request 2 waits for a lock in receipts.",
    ]);
    await playground.press("Warehouse: finish");
    expect(await playground.root.locator(".pg-open small").allTextContents()).toEqual(["open"]);
  });

  test("tells several intents apart", async () => {
    const { playground } = await openAt("queue-cancel:1:tC1t1s1");
    expect(await playground.root.locator(".pg-intents").textContent()).toContain("undo: cancel");
    expect(await playground.button("Lose request 1 of order").count()).toBe(1);
    expect(await playground.verdict()).toContain("0 for order, 0 for undo");
  });

  test("a verdict says what it rests on", async () => {
    const { playground } = await openAt("outbox-dedup:1:t1s1h1r1t1");
    expect(await playground.news()).toContain("This one run violates nothing.");
    await playground.press("Find a failure for me");
    await playground.button("Step through").waitFor();
    expect(await playground.group("The explorer").textContent()).toMatch(
      /Bounds: .*READ COMMITTED/,
    );
  });
}
