import { parentPort } from "node:worker_threads";
import { messageOf } from "../../../common/errors.ts";
import { drawChart } from "./draw-chart.ts";

parentPort?.on("message", async (spec) => {
  const answer = await drawChart(spec).catch((error) => new Error(messageOf(error)));
  parentPort?.postMessage(answer);
});
