import { resetSVGDefIds } from "vega";
import { bytesPerMb, maxCellOutputMb } from "../../../notebook/limits.ts";
import { checkSpelling } from "./checks/spelling.ts";
import { fitChart } from "./layout/fit-chart.ts";
import { tooLargeAdvice } from "./layout/run-view.ts";
import { contrastWithCells } from "./text-contrast.ts";
import { markTooltips, withTooltips } from "./tooltips.ts";
import { showGaps } from "./vega/gaps.ts";
import type { Spec } from "./vega/spec.ts";

/**
 * Vega adds these roles even when labels are off. A screen reader would find images with no name.
 */
const unnamedRoles = / (role|aria-roledescription)="[^"]*"/g;

export async function drawChart(spec: Spec): Promise<string> {
  checkSpelling(spec);
  const { view, leastWidth } = await fitChart(spec);
  showGaps(view);
  contrastWithCells(view);
  markTooltips(view);
  resetSVGDefIds();
  const drawn = (await view.toSVG()).replace(/<[^>]+>/g, (element) =>
    roundCoordinates(element.replace(unnamedRoles, "")),
  );
  const style = leastWidth === undefined ? "" : ` style="--least-width:${leastWidth}px;"`;
  const svg = withTooltips(drawn).replace(/^<svg[^>]*/, `$&${style}`);
  if (Buffer.byteLength(svg) > maxCellOutputMb * bytesPerMb) {
    throw new Error(
      `Its drawing is larger than the limit of ${maxCellOutputMb} MB. ${tooLargeAdvice}`,
    );
  }
  return svg;
}

/** The last digits of a coordinate take room, and may differ between versions of V8. */
function roundCoordinates(element: string): string {
  return element.replace(/ (d|transform|[xy]\d?|width|height)="[^"]*"/g, (attribute) =>
    attribute.replace(/\d+\.\d{3,}(e-\d+)?/g, (number) =>
      String(Number(Number(number).toFixed(2))),
    ),
  );
}
