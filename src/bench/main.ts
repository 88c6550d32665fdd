// npm run bench [-- --pairs 7 --only watch]
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, totalmem } from "node:os";
import { parseArgs } from "node:util";
import { type Comparison, comparisons } from "./comparisons.ts";
import { bin, median, type Sample } from "./measure.ts";
import { probeRuns, probeSeconds } from "./probes.ts";

const { values: flags } = parseArgs({
  options: { pairs: { type: "string", default: "7" }, only: { type: "string", default: "" } },
});
const chosen = comparisons.filter(({ name }) => name.includes(flags.only));
const probes = Object.entries(probeRuns).filter(([name]) => name.includes(flags.only));
if (!/^[1-9]\d*$/.test(flags.pairs) || chosen.length + probes.length === 0) {
  console.error("--pairs takes a whole number from 1, and --only a part of a row's name.");
  process.exit(2);
}

// With it, every start of Node reads all root certificates, and figures would not hold elsewhere.
delete process.env.NODE_EXTRA_CA_CERTS;
// The first command after an edit to src/ compiles the package, which is no part of any row.
execFileSync(process.execPath, [bin, "--version"]);

type Pair = readonly [work: Sample, against: Sample];

/** Back to back and in alternating order, so that a busy moment falls on both alike. */
async function runPairs({ work, against, startUp }: Comparison): Promise<Pair[]> {
  const pairs: Pair[] = [];
  const starts: number[] = [];
  for (let index = 0; index < Number(flags.pairs); index++) {
    if (index % 2 === 0) pairs.push([await work(), await against()]);
    else {
      const other = await against();
      pairs.push([await work(), other]);
    }
    starts.push((await startUp?.())?.seconds ?? 0);
  }
  // Noise can make a short run faster than the start-up, which must not give a negative ratio.
  const net = (sample: Sample): Sample => ({
    ...sample,
    seconds: Math.max(sample.seconds - median(starts), 0.001),
  });
  return pairs.map(([first, second]) => [net(first), net(second)]);
}

function judge(
  { name, times, scales, megabytes }: Comparison,
  pairs: Pair[],
): { cells: string[]; met: boolean } {
  const middle = (pick: (pair: Pair) => number): number => median(pairs.map(pick));
  const time = middle(([work, against]) => work.seconds / against.seconds);
  const memory = middle(([work, against]) => Number(work.megabytes) / Number(against.megabytes));
  const peak = Math.max(...pairs.map(([work]) => work.megabytes ?? 0));
  const met = time <= times && (!scales || memory <= times) && peak <= (megabytes ?? peak);
  const cells = [
    name,
    middle(([work]) => work.seconds).toFixed(2),
    middle(([, against]) => against.seconds).toFixed(2),
    `${time.toFixed(2)}×`,
    peak === 0 ? "" : `${peak.toFixed(0)} MB${scales ? `, ${memory.toFixed(2)}×` : ""}`,
    `${times}×${megabytes ? `, ${megabytes} MB` : ""}${met ? "" : ": **missed**"}`,
  ];
  return { cells, met };
}

const gibibytes = (totalmem() / 2 ** 30).toFixed(0);
console.log(
  `${availableParallelism()} × ${cpus()[0]?.model}, ${gibibytes} GiB, ${process.platform}-${process.arch}, ` +
    `Node ${process.versions.node}. Medians of ${flags.pairs} pairs.\n`,
);
console.log(
  "| Work | Seconds | Against | Ratio | Largest process | Target |\n|---|--:|--:|--:|--:|--:|",
);
for (const comparison of chosen) {
  const { cells, met } = judge(comparison, await runPairs(comparison));
  console.log(`| ${cells.join(" | ")} |`);
  if (!met) process.exitCode = 1;
}
for (const [name, run] of probes) {
  const { seconds } = await run();
  const mark = seconds <= probeSeconds ? "" : ": **missed**";
  console.log(`| ${name} | ${seconds.toFixed(0)} | | | | ${probeSeconds} s${mark} |`);
  if (mark) process.exitCode = 1;
}
