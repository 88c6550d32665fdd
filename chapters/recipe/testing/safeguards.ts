import { expect, test } from "vitest";
import { shop } from "./install.ts";

/** Each safeguard has a story. It must end well as the recipe stands, and badly after the damage. */
export function testSafeguards(safeguards) {
  test.each(Object.entries(safeguards))(
    "%s",
    async (_name, { damage, story, endings }) => {
      const sound = await story(await shop());
      const damaged = await story(await shop(damage));
      expect([sound, damaged]).toEqual(endings);
    },
  );
}
