import type { ChartOutput } from "../../../notebook/outputs.ts";
import { type Thread, threadFor } from "../threads/thread.ts";

// Vega's date axes follow the process's time zone, which only the main thread can set.
process.env.TZ = "UTC";

export const charts: Thread<ChartOutput["spec"]> = threadFor("chart-worker.js");
