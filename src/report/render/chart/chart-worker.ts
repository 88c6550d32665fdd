import { serve } from "../threads/thread.ts";
import { drawChart } from "./draw-chart.ts";

serve(drawChart);
