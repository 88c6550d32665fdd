import { fstatSync, writeFileSync } from "node:fs";

/** Makes a command fail if its output is lost, as on a full disk. Node would say nothing. */
export function failOnLostOutput(): void {
  const { stdout, stderr } = process;
  if (fstatSync(stdout.fd).isFile()) {
    // Node does not notice when only part of a write succeeds. This writes the rest, or fails.
    stdout._write = (chunk: Buffer, _encoding, done) => {
      try {
        writeFileSync(stdout.fd, chunk);
      } catch (error) {
        return done(error as Error);
      }
      done();
    };
  }
  let hasFailed = false;
  stdout.on("error", (error: NodeJS.ErrnoException) => {
    // The next program has closed the pipe, as in "lost-reply verify | head". That is not a
    // failure.
    if (error.code === "EPIPE" || hasFailed) return;
    hasFailed = true;
    console.error(`Cannot write the output, so it is incomplete: ${error.message}`);
  });
  stderr.on("error", () => {});
  // At the very end, because a command sets its own exit code after it has printed.
  process.on("exit", () => {
    if (hasFailed) process.exitCode = 2;
  });
}

const clearLine = "\r\x1b[K";

/** One line that is rewritten on a terminal; a line per chapter anywhere else. */
export function showProgress(name: string, done: number, total: number): void {
  const line = `[${done}/${total}] ${name}`;
  process.stderr.write(process.stderr.isTTY ? clearLine + line : `${line}\n`);
}

export function endProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(clearLine);
}
