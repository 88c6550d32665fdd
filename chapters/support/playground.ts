import { ok } from "node:assert/strict";
import { readdirSync } from "node:fs";
import { file, region, widget } from "lost-reply/notebook";
import {
  diagram,
  playgroundListings,
  protocolNames,
  replay,
  scheduleWith,
  scorecardProtocols,
  story,
} from "lost-reply/simulator";
import { experiments } from "../experiments/index.ts";

const FIRST_PROTOCOL = "outbox-no-dedup";
const FOLDERS = [
  "../src/simulator/protocols",
  "../src/simulator/experiments/report-014",
  "experiments",
  "experiments/queue",
];

/** The playground, with the code of every protocol. Without JavaScript, a lost reply stands in. */
export async function showPlayground(caption: string): Promise<void> {
  const protocols = [...protocolNames, ...scorecardProtocols, ...experiments];
  const listings = playgroundListings(protocols, sourceRegions());
  for (const [name, { pass, record: _, ...handlers }] of Object.entries(listings.parts)) {
    ok(pass.length && Object.values(handlers).flat().length, `${name} lacks a source region.`);
  }
  const schedule = scheduleWith(FIRST_PROTOCOL, [{ action: "lost-reply", request: 1 }]);
  const { trace } = await replay(FIRST_PROTOCOL, schedule);
  widget("./playground.ts", {
    label: "fig-playground",
    caption,
    props: { protocol: FIRST_PROTOCOL, listings },
    fallback: diagram(trace),
    steps: story(trace),
  });
}

/** Each generator sits in a source region of its own name. */
function sourceRegions(): Record<string, string> {
  const paths = FOLDERS.flatMap((dir) => readdirSync(dir).map((name) => `${dir}/${name}`))
    .filter((path) => /(?<!\.test)\.ts$/.test(path))
    .sort();
  const sources: Record<string, string> = {};
  for (const path of paths) {
    for (const [, name = ""] of file(path).matchAll(/#region (\w+)/g)) {
      ok(!(name in sources), `Two regions are named ${name}.`);
      sources[name] = region(`${path}#${name}`);
    }
  }
  return sources;
}
