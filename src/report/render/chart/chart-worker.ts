import { parentPort } from "node:worker_threads";
import { messageOf } from "../../../common/errors.ts";
import { drawChart } from "./draw-chart.ts";
import type { Reply } from "./thread.ts";

const reply = (message: Reply): void => parentPort?.postMessage(message);

parentPort?.on("message", (spec) =>
  drawChart(spec).then(
    (svg) => reply({ svg }),
    (error) => reply({ error: messageOf(error) }),
  ),
);
