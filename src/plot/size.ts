// Apart from figure.ts, so that the public types do not import Plot's, which need @types/d3.
import { is, type Rule } from "../core/index.js";

export interface FigureOptions {
  /** In CSS pixels, from 160 to 2,000. A figure shrinks to fit a narrower container. */
  width?: number;
  height?: number;
}

const SIDE = is.number({ min: 160, max: 2000 });

/** The rules for `FigureOptions`, with a plot's own default size. */
export function figureRules(width: number, height: number): Record<keyof FigureOptions, Rule<number>> {
  return { width: SIDE.or(width), height: SIDE.or(height) };
}
