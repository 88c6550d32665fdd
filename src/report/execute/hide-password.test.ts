import { expect, test } from "vitest";
import { hidePassword } from "./hide-password.ts";

test.each([
  "postgres://me:hunter2@db/x",
  "postgres://me:hunter2@db/x?application_name=me@corp",
  "postgres://db:5432/x?user=me@corp&password=hunter%32",
])("the password of %s is hidden", (url) => {
  expect(hidePassword("refused hunter2", url)).toBe("refused ***");
});
