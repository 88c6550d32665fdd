import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export const bin = fileURLToPath(new URL("../bin.js", import.meta.url));

/** Starts the real command. `ended` resolves to its exit code and output. */
export function startCommand(args, cwd, env = {}) {
  const child = spawn(process.execPath, [bin, ...args], { cwd, env: { ...process.env, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].on("data", (chunk) => {
      output[name] += chunk;
    });
  }
  return { child, ended: once(child, "close").then(([code]) => ({ code, ...output })) };
}

export function runCommand(args, cwd, env = {}) {
  return startCommand(args, cwd, env).ended;
}
