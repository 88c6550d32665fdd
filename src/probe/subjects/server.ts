import { cannotMeasure } from "../cannot-measure.ts";
import { atLeastAMinute, endsWithin, type Limits, poll, seconds } from "../limits.ts";
import { isListening, portOf } from "../loopback.ts";
import { demand, type ServerFunction } from "../options.ts";
import { runCommand, runFunction } from "./command.ts";

/** A run starts the server dozens of times, so a late look at its port would add up. */
const ASK_EVERY_MS = 20;

/** The endpoint that `--server` starts. */
export class Server {
  readonly #program: string | ServerFunction;
  readonly #url: URL;
  readonly #limits: Limits;
  readonly #fail: (error: Error) => void;
  readonly #database: string | undefined;
  /** Whether the server may end by itself now. It is then started again. */
  mayCrash = false;
  #startAfterCrash: Promise<void> | undefined;
  #kill: (() => unknown) | undefined;

  /** `fail` is called if the server ends by itself. */
  constructor(
    program: string | ServerFunction,
    url: URL,
    limits: Limits,
    fail: (error: Error) => void,
    database?: string,
  ) {
    this.#program = program;
    this.#url = url;
    this.#limits = limits;
    this.#fail = fail;
    this.#database = database;
  }

  async start(): Promise<void> {
    demand(
      !(await isListening(this.#url)),
      "Something already listens at --url, so --server cannot. Stop it, or put {port} in --url.",
    );
    const limits = atLeastAMinute(this.#limits);
    const isUp =
      (await endsWithin(this.#launch(), limits)) &&
      (await poll(() => isListening(this.#url), limits, ASK_EVERY_MS));
    demand(isUp, `--server did not listen within ${seconds(limits)}. It gets its port in PORT.`);
  }

  async restart(): Promise<void> {
    await this.kill();
    const isDown = await poll(async () => !(await isListening(this.#url)), this.#limits);
    demand(
      isDown,
      "The endpoint still listens after --server was killed. Run it in the foreground.",
    );
    await this.start();
  }

  async restartingAfterCrash<T>(work: () => Promise<T>): Promise<T> {
    this.mayCrash = true;
    const result = await work();
    this.mayCrash = false;
    await this.#startAfterCrash;
    return result;
  }

  async kill(): Promise<void> {
    const kill = this.#kill;
    this.#kill = undefined;
    await kill?.();
  }

  async #launch(): Promise<void> {
    const [program, port] = [this.#program, portOf(this.#url)];
    if (typeof program !== "string") {
      const { isSuccess, how, output } = await runFunction(async () => {
        const kill = await program({ port, database: this.#database });
        demand(typeof kill === "function", "It must return a function that ends the server.");
        this.#kill = kill;
        if (this.#limits.signal.aborted) await this.kill();
      });
      if (!isSuccess) this.#fail(cannotMeasure(`--server ${how}.`, output));
      return;
    }
    const killer = new AbortController();
    const ended = runCommand(program, { PORT: String(port) }, killer.signal, this.#database)
      .then(({ how, output }) => {
        if (killer.signal.aborted || this.#limits.signal.aborted) return;
        const message = `--server ${how}. It must stay in the foreground until it is killed.`;
        if (!this.mayCrash) throw cannotMeasure(message, output);
        this.#startAfterCrash = this.start().catch(this.#fail);
      })
      .catch(this.#fail);
    this.#kill = () => {
      killer.abort();
      return ended;
    };
  }
}
