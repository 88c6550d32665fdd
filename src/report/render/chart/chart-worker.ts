import { parentPort } from "node:worker_threads";
import { drawChart } from "./draw-chart.ts";

// An error ends this thread, and reaches the parent as its "error" event.
parentPort?.on("message", async (spec) => parentPort?.postMessage(await drawChart(spec)));
