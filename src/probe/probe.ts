import assert from "node:assert";
import { setMaxListeners } from "node:events";
import { UsageError } from "../common/errors.ts";
import { LOOPBACK } from "../common/loopback.ts";
import { logAndExplain } from "./cannot-measure.ts";
import { startGateway } from "./client/gateway.ts";
import { Intents } from "./client/intents.ts";
import type { Client } from "./client/round.ts";
import { standIn } from "./client/stand-in.ts";
import type { Deliver } from "./client/traffic.ts";
import { clientTrials } from "./client/trials.ts";
import { isWrite } from "./client/writes.ts";
import { Counter } from "./counter.ts";
import { openDatabase } from "./database/open.ts";
import type { DatabaseSteps } from "./database/steps.ts";
import { mcpSender } from "./endpoint/mcp.ts";
import { requestMaker } from "./endpoint/requests.ts";
import { endpointTrials } from "./endpoint/trials.ts";
import { type Request, send } from "./http.ts";
import type { Limits } from "./limits.ts";
import { freePort, loopbackUrl, portOf } from "./loopback.ts";
import { checkOptions, demand, type ProbeOptions, timeoutOf } from "./options.ts";
import { type ProbeResult, type TrialResult, verdictOf } from "./result.ts";
import { chooseTrials, runTrials } from "./run-trials.ts";
import { readCount } from "./subjects/count.ts";
import { Server } from "./subjects/server.ts";

/**
 * Tests an HTTP endpoint or client on this machine with the report's faults, and counts the effects.
 * It rejects with a `UsageError` if the effects cannot be measured.
 */
export async function probe(options: ProbeOptions): Promise<ProbeResult> {
  checkOptions(options);
  const address = await addressOf(options);
  const ending = new AbortController();
  const signal = AbortSignal.any([ending.signal, ...(options.signal ? [options.signal] : [])]);
  setMaxListeners(0, signal);
  const limits = { signal, timeoutMs: timeoutOf(options) * 1000 };
  const fail = (error: unknown): void => ending.abort(error);
  const url = loopbackUrl(address);
  const { count, client } = options;
  let server: Server | undefined;
  try {
    const database = await openDatabase(options, signal);
    // With --client, the database is the client's. Another command gets it only by asking for it.
    const realFor = (command: unknown): string | undefined =>
      client && typeof command === "string" && !command.includes("{database}")
        ? undefined
        : options.database;
    const serverDatabase = client ? realFor(options.server) : database?.relay.url;
    server = options.server
      ? new Server(options.server, url, limits, fail, serverDatabase)
      : undefined;
    const counter = count
      ? new Counter(() => readCount(count, portOf(url), limits, realFor(count)), limits)
      : undefined;
    const given = { ...options, database: database?.relay.url };
    const run: Run = { options: given, address, url, limits, fail, server, counter, database };
    const trials = await (client ? probeClient(run, client) : probeEndpoint(run));
    return { subject: client ? "client" : "endpoint", verdict: verdictOf(trials), trials };
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(logAndExplain(error, options.log)) : error;
  } finally {
    ending.abort();
    await server?.kill();
  }
}

interface Run {
  readonly options: ProbeOptions;
  /** `url` as text, in which `{key}` still stands. */
  readonly address: string;
  readonly url: URL;
  readonly limits: Limits;
  readonly fail: (error: unknown) => void;
  readonly server?: Server;
  readonly counter?: Counter;
  readonly database?: DatabaseSteps;
}

async function addressOf({ url = `http://${LOOPBACK}`, server }: ProbeOptions): Promise<string> {
  if (!url.includes("{port}")) return url;
  demand(server, "{port} in --url needs --server, which is given that port.");
  return url.replaceAll("{port}", String(await freePort()));
}

async function probeEndpoint(run: Run): Promise<TrialResult[]> {
  const { options, address, limits, server, counter, database } = run;
  assert(counter, "checkOptions lets no --url through without --count.");
  const makeRequest = requestMaker(address, options);
  const trials = chooseTrials(endpointTrials, options, counter);
  await server?.start();
  await counter.start();
  const sender = options.mcp
    ? mcpSender(options.mcp, limits)
    : (request: Request) => send(request, limits);
  return runTrials(
    trials,
    { makeRequest, send: sender, counter, server, database, limits },
    options,
  );
}

async function probeClient(
  run: Run,
  program: NonNullable<ProbeOptions["client"]>,
): Promise<TrialResult[]> {
  const { options, url, limits, fail, server, counter, database } = run;
  const trials = chooseTrials(clientTrials, options, counter);
  await server?.start();
  await counter?.start();
  const deliver: Deliver = (request, onPart) => {
    const start = performance.now();
    const exchange = send(request, limits, onPart);
    const note = (): void => counter?.noteRequest(performance.now() - start);
    if (isWrite(request)) exchange.answer.then(note, () => {});
    return exchange;
  };
  const endpoint = counter ? { deliver, counter } : standIn(limits, options.reply);
  const gateway = await startGateway(url, fail);
  let step: [number, number] = [0, 0];
  const onProgress = (title: string, ...next: typeof step): void => {
    step = next;
    options.onProgress?.(title, ...step);
  };
  const client: Client = {
    program,
    gateway,
    ...endpoint,
    limits,
    intents: new Intents(),
    patience: limits,
    database,
    showWait: (words) => onProgress(words, ...step),
    usual: { writes: 0, successes: 0, ms: 0 },
  };
  return runTrials(trials, client, { ...options, onProgress }).finally(gateway.close);
}
