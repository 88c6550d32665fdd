// JavaScript, because the janitor's process uses it and has no TypeScript loader.
import { spawnSync } from "node:child_process";

/** How long a process that was asked to stop may clean up before it is killed. */
export const stopGraceMs = 2000;

/**
 * Signals a process and all that it started. Returns whether any was still there.
 * @param {number} pid
 * @param {NodeJS.Signals | 0} signal
 */
export function signalGroup(pid, signal) {
  try {
    if (process.platform !== "win32") return process.kill(-pid, signal);
    // Windows has no process groups, and no gentle way to end a process.
    if (signal) spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"], { windowsHide: true });
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
