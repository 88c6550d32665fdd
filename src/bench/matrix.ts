// Prints the seconds that a process which has just loaded the explorer takes for the whole matrix.
import { explore, faultNames, protocolNames } from "../simulator/portable.ts";

const columns = [
  ...faultNames
    .filter((fault) => fault !== "lease-expiry" && fault !== "pause")
    .map((fault) => ({ faults: [fault], workers: 1 })),
  { faults: [], workers: 2 },
];
const start = performance.now();
for (const protocol of protocolNames) {
  for (const bounds of columns) await explore(protocol, bounds);
}
console.log((performance.now() - start) / 1000);
