import { cannotMeasure } from "../cannot-measure.ts";
import { atLeastAMinute, endsWithin, type Limits, poll, seconds } from "../limits.ts";
import { isListening, portOf } from "../loopback.ts";
import { demand, type ServerFunction } from "../options.ts";
import { runCommand, runFunction } from "./command.ts";

/** The endpoint that `--server` starts. */
export class Server {
  readonly #program: string | ServerFunction;
  readonly #url: URL;
  readonly #limits: Limits;
  readonly #fail: (error: Error) => void;
  #kill: (() => unknown) | undefined;

  /** `fail` is called if the server ends by itself. */
  constructor(
    program: string | ServerFunction,
    url: URL,
    limits: Limits,
    fail: (error: Error) => void,
  ) {
    this.#program = program;
    this.#url = url;
    this.#limits = limits;
    this.#fail = fail;
  }

  async start(): Promise<void> {
    demand(
      !(await isListening(this.#url)),
      "Something already listens at --url, so --server cannot. Stop it, or put {port} in --url.",
    );
    const limits = atLeastAMinute(this.#limits);
    const isUp =
      (await endsWithin(this.#launch(), limits)) &&
      (await poll(() => isListening(this.#url), limits));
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

  async kill(): Promise<void> {
    const kill = this.#kill;
    this.#kill = undefined;
    await kill?.();
  }

  async #launch(): Promise<void> {
    const [program, port] = [this.#program, portOf(this.#url)];
    if (typeof program !== "string") {
      const { isSuccess, how, output } = await runFunction(async () => {
        const kill = await program({ port });
        demand(typeof kill === "function", "It must return a function that ends the server.");
        this.#kill = kill;
        if (this.#limits.signal.aborted) await this.kill();
      });
      if (!isSuccess) this.#fail(cannotMeasure(`--server ${how}.`, output));
      return;
    }
    const killer = new AbortController();
    const ended = runCommand(program, { PORT: String(port) }, killer.signal).then((ending) => {
      if (killer.signal.aborted || this.#limits.signal.aborted) return;
      const message = `--server ${ending.how}. It must stay in the foreground until it is killed.`;
      this.#fail(cannotMeasure(message, ending.output));
    });
    this.#kill = () => {
      killer.abort();
      return ended;
    };
  }
}
