import { drawChart } from "./chart/draw-chart.ts";
import { serve } from "./thread.ts";

serve(drawChart);
