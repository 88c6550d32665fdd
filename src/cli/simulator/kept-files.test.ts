import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchDir } from "../../simulator/testing/host.ts";
import { runCommand } from "../testing/command.ts";

const contentsOf = (dir) => readdirSync(dir).map((name) => [name, readFileSync(join(dir, name))]);

test("run replaces only the files that it wrote, and only while they are unchanged", async () => {
  const dir = scratchDir();
  const cli = (name) => join(dir, "runs", "cli", name);
  const run = async () => {
    const { stdout } = await runCommand(["run", "mark-first"], dir);
    return stdout.match(/(?<=^Files: .*mark-first-).*/gm);
  };
  const elsewhere = scratchDir();
  mkdirSync(cli("mark-first-0"), { recursive: true });
  for (const folder of [cli("mark-first-0"), elsewhere]) {
    writeFileSync(join(folder, "schedule.json"), "mine");
  }
  symlinkSync(elsewhere, cli("mark-first-1"));
  writeFileSync(cli("mark-first-2"), "a file");
  expect(await run()).toEqual(["0_2", "1_2", "2_2", "3", "4"]);

  writeFileSync(cli("mark-first-3/trace.json"), "edited");
  const edited = contentsOf(cli("mark-first-3"));
  expect(await run()).toEqual(["0_2", "1_2", "2_2", "3_2", "4"]);
  expect(contentsOf(cli("mark-first-3"))).toEqual(edited);
  for (const folder of [cli("mark-first-0"), elsewhere]) {
    expect(contentsOf(folder)).toEqual([["schedule.json", Buffer.from("mine")]]);
  }
});
