// The colours of a map's points by their values.
import { rowsByCode } from "../../core/index.js";
import { extentOf } from "../axes.js";
import { ZERO_COLOR } from "../colors.js";
import { type Limits, type Ramp, rampFor } from "../ramp.js";

export interface Shading {
  ramp: Ramp;
  colorOf: (point: number) => string;
  /** The same points, with those that matter most on top. */
  inLayers: (points: Int32Array) => Int32Array;
}

/** Of amounts, such as a gene's, the zeros are grey, and would otherwise hide the few cells that express it. */
export function shadeValues(values: Float64Array, limits?: Limits, stops?: readonly string[]): Shading {
  const [least, most] = extentOf(values);
  const hasZeros = least === 0;
  const ramp = rampFor(values, limits ?? (hasZeros && most === 0 ? [0, 1] : undefined), stops);
  if (!hasZeros) return { ramp, colorOf: (point) => ramp.colorOf(values[point]), inLayers: (points) => points };

  const layerOf = (point: number): number =>
    Math.ceil((ramp.shades.length * Math.min(values[point], most)) / most) || 0;
  return {
    ramp: { ...ramp, shades: ramp.shades.with(0, ZERO_COLOR) },
    colorOf: (point) => (values[point] === 0 ? ZERO_COLOR : ramp.colorOf(values[point])),
    inLayers(points) {
      const layers = rowsByCode(points.map(layerOf), ramp.shades.length + 2);
      return Int32Array.from(layers.flatMap((layer) => Array.from(layer, (at) => points[at])));
    },
  };
}
