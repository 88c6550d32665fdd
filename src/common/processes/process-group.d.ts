// For a user's type checker, which does not read the JavaScript of an installed package.
export const stopGraceMs: number;
export function signalGroup(pid: number, signal: NodeJS.Signals | 0): boolean;
