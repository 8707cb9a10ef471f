// Logarithmic axes. A plot takes the logarithms of its values first, so that its bins, densities and lines are true there.
import type { ScaleOptions } from "@observablehq/plot";
import { EigengeneError, leaveOut, option, say, set } from "../core/index.js";
import { logTicks } from "./axes.js";
import type { Panel } from "./figure.js";
import type { LogAxes } from "./size.js";

/** Where the values of the argument `name` lie along their axis. */
export function placesOnAxis(caller: string, name: string, values: Float64Array, isLog = false): Float64Array {
  if (!isLog) return values;
  const index = values.findIndex((value) => value <= 0);
  if (index < 0) return values.map(Math.log);
  const problem = say`${option(name)}[${{ index }}] is ${values[index]}, which a logarithmic axis cannot show.`;
  throw new EigengeneError("invalid-argument", caller, problem, ["give positive values", leaveOut("log")]);
}

/** The place of an estimate or of an end of its interval, where 0 lies off the axis. */
export function logOfLimit(caller: string, value: number): number {
  if (!(value < 0)) return Math.log(value);
  const problem = say`an interval reaches ${{ value: Number(value.toPrecision(3)) }}, which a logarithmic axis cannot show.`;
  throw new EigengeneError("invalid-option", caller, problem, [set("log", false)]);
}

/** The room that a number needs along each axis, in pixels. */
const TICK_ROOM = { x: 70, y: 45 };

/** The panel with the numbers themselves along the axes that hold their logarithms. */
export function withLogTicks(panel: Panel, log: LogAxes | undefined): Panel {
  const axisOf = (axis: "x" | "y", length: number): ScaleOptions | undefined =>
    log?.includes(axis)
      ? { ...panel[axis], ...logTicks(panel[axis]?.domain as number[], length / TICK_ROOM[axis]) }
      : panel[axis];
  return { ...panel, x: axisOf("x", panel.width), y: axisOf("y", panel.height) };
}
