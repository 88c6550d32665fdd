import { expect, test } from "vitest";
import { axeViolations, openDisclosures, sidewaysScroll } from "./checks.ts";
import { focusedText, playgroundIn } from "./playground-page.ts";

export function playgroundSuite(open, report) {
  const openAt = async (run, options) => {
    const visit = await open(`${report.url}#fig-playground:1:${run}`, options);
    return { ...visit, playground: playgroundIn(visit.page) };
  };

  test("is played to a duplicate by keyboard alone", async () => {
    const { page, errors, requests } = await open(`${report.url}#fig-playground`);
    const playground = playgroundIn(page);
    const tabTo = async (text) => {
      for (let tabs = 0; tabs < 16 && !(await focusedText(page)).startsWith(text); tabs++) {
        await page.keyboard.press("Tab");
      }
      expect(await focusedText(page)).toContain(text);
    };
    const enter = async (times) => {
      for (let count = 0; count < times; count++) {
        await page.keyboard.press("Enter");
        expect(await playground.hasFocus()).toBe(true);
      }
    };
    await tabTo("Sender: run");
    await enter(3);
    await tabTo("Lose the reply to request 1");
    expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe(
      "solid",
    );
    await enter(1);
    expect(await playground.news()).toContain("The reply to request 1 (applied) is never seen.");
    expect(await playground.verdict()).toBe("N = 1 so far");
    await enter(3);
    expect(await playground.verdict()).toBe("N = 2 duplicate");
    await enter(2);
    expect(await focusedText(page)).toBe("The run is over.");
    expect({ errors, requests }).toEqual({ errors: [], requests: [] });
  });

  test("rows, listing and diagram follow a move, and the controls stay put", async () => {
    const { playground } = await openAt("outbox-dedup:1:t1s1h1r1");
    const rows = playground.group("The sender’s database");
    const line = playground.code.locator("[aria-current]");
    const trace = playground.group("Sequence diagram");
    const places = async () => {
      const boxes = await Promise.all(
        [playground.group("Faults"), rows].map((x) => x.boundingBox()),
      );
      return boxes.map(({ y }) => y);
    };
    const before = await places();
    expect(await line.textContent()).toContain('transaction("record outcome"');
    expect(await trace.textContent()).not.toContain("record outcome");
    await playground.press("Sender: run “record outcome”");
    expect(await rows.locator("mark").allTextContents()).toEqual(["done"]);
    expect(await trace.textContent()).toContain("record outcome → done");
    expect(await line.count()).toBe(0);
    expect(await playground.verdict()).toBe("N = 1 right");
    expect(await places()).toEqual(before);
  });

  test("undoes, goes forward, jumps along the schedule and resets", async () => {
    const { playground } = await openAt("outbox-no-dedup:1:t1s1h1");
    await playground.press("Undo");
    expect(await playground.verdict()).toBe("N = 0 so far");
    await playground.press("Forward");
    expect(await playground.verdict()).toBe("N = 1 so far");
    await playground.group("The schedule").getByRole("button").first().click();
    expect(await playground.hasFocus()).toBe(true);
    await playground.press("Add a worker", "Worker 2: run");
    expect(await playground.link()).toMatch(/:outbox-no-dedup:2:t1t2$/);
    await playground.press("Reset");
    expect(await playground.link()).toMatch(/:outbox-no-dedup:1:$/);
  });

  test("finds a failure, and steps through it", async () => {
    const { page, playground } = await openAt("mark-first:1:");
    await playground.protocol.selectOption("outbox-dedup");
    await playground.press("Find a failure for me", "Step through: duplicate (1 fault");
    expect(await playground.group("The explorer").textContent()).toContain("up to 2 faults");
    expect(await playground.verdict()).toBe("N = 0 so far");
    const steps = await playground.group("The schedule").getByRole("listitem").count();
    for (let step = 0; step < steps; step++) await page.keyboard.press("Enter");
    expect(await playground.verdict()).toBe("N = 2 duplicate");
  });

  test("drops a verdict when its bounds are changed", async () => {
    const { playground } = await openAt("outbox-dedup:1:");
    const explorer = playground.group("The explorer");
    await explorer.getByText("Bounds of the search").click();
    await explorer.getByLabel("Most faults").selectOption("0");
    await playground.press("Find a failure for me");
    await explorer.getByText("holds within these bounds").waitFor();
    await explorer.getByLabel("Most faults").selectOption("1");
    expect(await explorer.textContent()).not.toContain("holds");
  });

  test("searches with one worker, and with every kind of fault", async () => {
    const { playground } = await openAt("commit-retried:1:");
    const explorer = playground.group("The explorer");
    await explorer.getByText("Bounds of the search").click();
    await explorer.getByLabel("Most workers").selectOption("1");
    await playground.press("Find a failure for me");
    await explorer.getByText(/1 intent, 1 worker, .*lost-commit-reply/).waitFor();
  });

  test("says that a broken property is not true", async () => {
    const { playground } = await openAt("queue-cancel:1:tC1tC2t1s1d1s1h2h1r2t1");
    const words = "not true: “a cancelled part is free”";
    expect(await playground.verdict()).toContain(words);
    await playground.group("Sequence diagram").getByText(words).waitFor();
    await playground.press("Find a failure for me", `Step through: ${words}`);
  });

  test("stays usable during a long search, which can be cancelled", async () => {
    const { playground } = await openAt("reconcile-dedup:8:");
    const explorer = playground.group("The explorer");
    await playground.press("Find a failure for me");
    await explorer.getByText(/^\d+ states$/).waitFor();
    await playground.press("Worker 1: run", "Cancel the search");
    await explorer.getByText("cancelled, so it has no verdict").waitFor();
    expect(await playground.link()).toMatch(/:8:t1$/);
  });

  test("describes every protocol that it offers, and starts it at a line of its code", async () => {
    const { playground } = await openAt("mark-first:1:");
    const options = playground.protocol.locator("optgroup > option");
    for (const text of await options.allTextContents()) expect(text).toMatch(/: \w/);
    const names = await options.evaluateAll((all) => all.map(({ value }) => value));
    expect(names).toEqual(expect.arrayContaining(["ledger-reconcile", "claim-forever"]));
    for (const name of names) {
      await playground.protocol.selectOption(name);
      const marked = playground.code.locator("[aria-current]");
      expect(await marked.first().textContent(), name).toContain("transaction(");
    }
  });

  test.for(["light", "dark"])("passes axe in mid-run, at 360 px in %s", async (colorScheme) => {
    const options = { colorScheme, viewport: { width: 360, height: 740 } };
    const { page, playground } = await openAt("outbox-dedup:2:t1s1h1p1t2s2eh2", options);
    await playground.press("Find a failure for me", "Undo");
    await playground.button("Step through").waitFor();
    await openDisclosures(page.locator("#fig-playground"));
    expect(await sidewaysScroll(page)).toEqual([]);
    expect(await axeViolations(page, "#fig-playground")).toEqual([]);
  });
}
