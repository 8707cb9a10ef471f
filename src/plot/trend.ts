import { quantilesOf } from "../describe/index.js";
import { evenSteps, extentOf } from "./axes.js";

/** With fewer points a trend is noise. */
const LEAST_FOR_TREND = 10;

/** Lines fitted to the nearest two thirds of the points, with tricube weights: Cleveland (1979), without his robust steps. */
export function trendOf(x: Float64Array, y: Float64Array): [number, number][] {
  if (x.length < LEAST_FOR_TREND) return [];
  return Array.from(evenSteps(extentOf(x), 30), (at) => {
    const distances = x.map((value) => Math.abs(value - at));
    const reach = 1.001 * quantilesOf(distances, [2 / 3])[0];
    let [total, sumU, sumY, sumUU, sumUY] = [0, 0, 0, 0, 0];
    for (let point = 0; point < x.length; point++) {
      const u = (x[point] - at) / reach || 0;
      if (Math.abs(u) >= 1) continue;
      const weight = (1 - Math.abs(u * u * u)) ** 3;
      total += weight;
      sumU += weight * u;
      sumY += weight * y[point];
      sumUU += weight * u * u;
      sumUY += weight * u * y[point];
    }
    const [meanU, meanY] = [sumU / total, sumY / total];
    const spread = sumUU / total - meanU ** 2;
    // Where the points are bunched at one fitted value, they give a level but no slope.
    const slope = spread > 0.01 ? (sumUY / total - meanU * meanY) / spread : 0;
    return [at, meanY - slope * meanU];
  });
}
