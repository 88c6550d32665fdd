import { expect, test } from "vitest";
import { internalLinks, openDisclosures } from "./checks.ts";
import { goToHash, playgroundIn } from "./playground-page.ts";

export function playgroundLinksSuite(open, report) {
  test("a run is restored from its link in a new page", async () => {
    const { page } = await open(report.url);
    const first = playgroundIn(page);
    await first.protocol.selectOption("keep-60s-retry-120s");
    await first.press("Sender: run", "Let 30 s pass", "Sender: send", "Delay request 1");
    expect(page.url()).toBe(await first.link());

    const second = playgroundIn((await open(page.url())).page);
    for (const name of ["Sequence diagram", "The schedule", "Ordinary steps"]) {
      expect(await second.group(name).innerHTML()).toBe(await first.group(name).innerHTML());
    }
    expect(await second.hasFocus()).toBe(true);
    await expect.poll(second.isAtTop, { timeout: 30_000 }).toBe(true);
  });

  test("every link in the report is restored", async () => {
    const { page, errors } = await open(report.url);
    const playground = playgroundIn(page);
    const links = (await internalLinks(page)).filter((href) => href.startsWith("#fig-playground:"));
    expect(links).not.toEqual([]);
    for (const href of links) {
      await goToHash(page, href);
      expect(await playground.problem(), href).toBe("");
      expect(await playground.link()).toBe(report.url + href);
    }
    expect(errors).toEqual([]);
  });

  test("a link brings the reader to the playground, also on a second click", async () => {
    const { page } = await open(report.url);
    const playground = playgroundIn(page);
    await openDisclosures(page);
    const link = page.locator('a[href^="#fig-playground:"]', { hasText: "duplicate" }).first();
    for (const _ of ["first", "second"]) {
      await link.click();
      await expect.poll(playground.isAtTop, { timeout: 30_000 }).toBe(true);
      await expect.poll(playground.hasFocus, { timeout: 30_000 }).toBe(true);
      expect(await playground.verdict()).toBe("N = 2 duplicate");
    }
  });

  test("a run survives a reload after a click in the contents", async () => {
    const { page } = await open(`${report.url}#fig-playground:1:outbox-dedup:1:t1s1`);
    const playground = playgroundIn(page);
    await playground.press("Warehouse: run");
    const link = await playground.link();
    await page.locator("nav .sidebar").getByRole("link", { name: "Glossary" }).click();
    const address = page.url();
    await page.reload();
    expect(await playground.link()).toBe(link);
    expect([page.url(), await playground.hasFocus()]).toEqual([address, false]);
  });

  test("each challenge has a link that sets it up", async () => {
    const { page } = await open(report.url);
    expect(await page.getByRole("link", { name: "Set up challenge" }).count()).toBe(4);
    await page.getByRole("link", { name: "Set up challenge 2" }).click();
    await expect.poll(playgroundIn(page).link).toMatch(/:outbox-dedup:2:$/);
  });

  test("a bad link is explained as text, and leaves the run as it was", async () => {
    const good = `${report.url}#fig-playground:1:outbox-dedup:1:t1`;
    const { page, errors } = await open(good);
    const playground = playgroundIn(page);
    for (const [rest, message] of [
      ["1:outbox-dedup:1:t1r1", "Step 2 of the schedule (reply of request 1) does not fit"],
      ["1:%3Cb%3Ebold%3C%2Fb%3E:1:t1", 'There is no protocol "<b>bold</b>".'],
      ["3:outbox-dedup", "needs a newer edition"],
      ["nonsense", "It is damaged."],
    ]) {
      await goToHash(page, `#fig-playground:${rest}`);
      expect(await playground.problem()).toContain(message);
      expect(await playground.link()).toBe(good);
    }
    expect(errors).toEqual([]);
  });
}
