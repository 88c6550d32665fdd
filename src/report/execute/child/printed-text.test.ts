import { expect, test } from "vitest";
import { withoutTerminalNoise } from "./printed-text.ts";

test.each([
  ["\rdone 0%\rdone 50%\rdone 100%\nnext", "done 100%\nnext"],
  ["loading\rok", "okading"],
  ["loading\r\x1b[Kok", "ok"],
  ["loading\x1b[2K\x1b[1Gok", "ok"],
  ["\x1b[32mone\x1b[0m\r\ntwo\r\n", "one\ntwo\n"],
])("%j is left as %j", (printed, shown) => {
  expect(withoutTerminalNoise(printed)).toBe(shown);
});
