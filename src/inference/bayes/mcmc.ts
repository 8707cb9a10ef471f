import {
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  is,
  isVector,
  type Matrix,
  type MatrixLike,
  type Numbers,
  option,
  type ProgressListener,
  readArgument,
  readFiniteMatrix,
  readOptions,
  requireSameLength,
  type Rules,
  runSteps,
  say,
  show,
  showPosition,
  warning,
  withNames,
  zeros,
} from "../../core/index.js";
import { columnOf, meanOf, quantilesOf, rowsOf, sdOf } from "../../describe/index.js";
import { confLevelRule } from "../common/options.js";
import type { Interval } from "../common/result.js";
import type { Target } from "./chain.js";
import type { CredibleLevelOption } from "./conjugate.js";
import { mixingOf } from "./diagnostics.js";
import { runChains } from "./run-chains.js";

/**
 * The log of the density, up to a constant. It is `-Infinity` outside the support; `NaN` counts as that, with a
 * warning.
 */
export type LogDensity = (parameters: number[]) => number;

export interface McmcOptions extends CredibleLevelOption {
  /**
   * How many chains, which run one after another. By default 4, or one for each row of `start`. More are likelier to
   * show that they have not mixed.
   */
  chains?: number;
  /** The draws that are kept from each chain. By default 1,000. Four times as many halve the error of the summaries. */
  draws?: number;
  /**
   * The draws before those, in which each chain learns the scales and correlations. By default 1,000. Raise it for many
   * parameters or a distant start.
   */
  warmup?: number;
  /** A name for each parameter. By default, any names of the columns of `start`. */
  names?: readonly string[];
  /** Picks the random draws. By default 1, so that results repeat. */
  seed?: number;
  onProgress?: ProgressListener;
}

/** Each summary holds one value for each parameter. */
export interface McmcResult extends Diagnosed {
  kind: "mcmc";
  /** A row for each draw, chain after chain, and a column for each parameter. */
  draws: Matrix;
  chains: number;
  warmup: number;
  mean: Float64Array;
  sd: Float64Array;
  credibleInterval: Interval[];
  level: number;
  /** Rank-normalised split R-hat. Above 1.01, the chains disagree. */
  rHat: Float64Array;
  /** How many independent draws would tell as much about the middle of the distribution. */
  effectiveSize: Float64Array;
  /** The effective size for the 5% and 95% quantiles. */
  tailEffectiveSize: Float64Array;
}

const MCMC_OPTIONS = {
  chains: is.integer({ min: 1, max: 1000 }).optional(),
  draws: is.integer({ min: 4, max: 1e7 }).or(1000),
  warmup: is.integer({ min: 0, max: 1e7 }).or(1000),
  names: is.arrayOf(is.string()).optional(),
  level: confLevelRule(),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<McmcOptions>;

const DEFAULT_CHAINS = 4;

/** A draw takes time in the square of this, and several calls of the density for each. */
const MOST_PARAMETERS = 1000;

/** Vehtari and others' limits for draws that can be trusted. */
const LARGEST_R_HAT = 1.01;
const LEAST_EFFECTIVE_SIZE_PER_CHAIN = 100;

/**
 * Draws from a distribution that is known only by its log density, with no gradient and nothing to tune, in the place
 * of R's `mcmc::metrop`. It warns of an R-hat above 1.01, and of an effective size under 100 for each chain. A density
 * that does not fall off along some parameter is an error.
 *
 * @param start A value for each parameter, near which the chains set out from scattered points, or a row of them for
 *   each chain. The density must be finite there.
 *
 * @example
 * mcmc(([p]) => (p > 0 && p < 1 ? 14 * Math.log(p) + 6 * Math.log(1 - p) : -Infinity), [0.5]).mean
 */
export function mcmc(logDensity: LogDensity, start: Numbers | MatrixLike, options?: McmcOptions): McmcResult {
  const settings = readOptions("mcmc", options, MCMC_OPTIONS);
  readArgument("mcmc", "logDensity", logDensity, is.callback());
  const given = readFiniteMatrix("mcmc", "start", start);
  const starts = isVector(start) ? [given.data] : rowsOf(given);
  const { chains = starts.length > 1 ? starts.length : DEFAULT_CHAINS, names = given.colNames } = settings;
  if (starts.length > 1) requireSameLength("mcmc", { start: starts, chains: { length: chains } });
  if (names) requireSameLength("mcmc", { start: starts[0], names });
  if (starts[0].length > MOST_PARAMETERS) {
    const problem = say`${option("start")} has ${starts[0].length} parameters.`;
    throw new EigengeneError("limit-exceeded", "mcmc", problem, [say`use at most ${{ limit: MOST_PARAMETERS }}`]);
  }

  let undefinedAt: string | undefined;
  const target = checkedTarget(logDensity, (position) => (undefinedAt ??= showPoint(position)));
  const outside = starts.find((point) => target(point) === -Infinity);
  if (outside) {
    const problem = say`${option("logDensity")} is ${undefinedAt ? "NaN" : "-Infinity"} at the start, ${showPoint(outside)}.`;
    throw new EigengeneError("invalid-argument", "mcmc", problem, ["start where it is finite"]);
  }

  const draws = withNames(zeros("mcmc", chains * settings.draws, starts[0].length), { colNames: names });
  runSteps(runChains(target, starts, draws, settings), settings.onProgress);
  const summary = summarize(draws, chains, settings.level);
  const warnings = mixingWarnings(summary, chains, names);
  if (undefinedAt) {
    const problem = say`${option("logDensity")} was NaN at points such as ${undefinedAt}, which were taken to be impossible.`;
    warnings.push(warning("undefined-density", problem));
  }
  return {
    kind: "mcmc",
    draws,
    chains,
    warmup: settings.warmup,
    ...summary,
    level: settings.level,
    ...diagnosed(warnings),
  };
}

function showPoint(position: Float64Array): string {
  const shown = Array.from(position.subarray(0, 6), (value) => Number(value.toPrecision(6)));
  return `[${shown.join(", ")}${position.length > shown.length ? ", …" : ""}]`;
}

function checkedTarget(logDensity: LogDensity, onNaN: (position: Float64Array) => void): Target {
  return (position) => {
    // A copy, which the caller may keep or change. A plain loop makes it several times faster than Array.from.
    const parameters: number[] = [];
    for (let i = 0; i < position.length; i++) parameters.push(position[i]);
    const value: unknown = logDensity(parameters);
    if (typeof value !== "number" || value === Infinity) {
      const problem = say`${option("logDensity")} returned ${show(value)} at ${showPoint(position)}. It must return a finite number, or -Infinity.`;
      throw new EigengeneError("invalid-argument", "mcmc", problem);
    }
    if (!Number.isNaN(value)) return value;
    onNaN(position);
    return -Infinity;
  };
}

type Summary = Pick<McmcResult, "mean" | "sd" | "credibleInterval" | "rHat" | "effectiveSize" | "tailEffectiveSize">;

function summarize(draws: Matrix, chains: number, level: number): Summary {
  const parameters = Array.from({ length: draws.cols }, (_, col) => {
    const values = columnOf(draws, col);
    const interval = quantilesOf(values, [(1 - level) / 2, (1 + level) / 2]) as Interval;
    return { mean: meanOf(values), sd: sdOf(values), interval, ...mixingOf(values, chains) };
  });
  const gather = (field: Exclude<keyof Summary, "credibleInterval">): Float64Array =>
    Float64Array.from(parameters, (parameter) => parameter[field]);
  return {
    mean: gather("mean"),
    sd: gather("sd"),
    credibleInterval: parameters.map(({ interval }) => interval),
    rHat: gather("rHat"),
    effectiveSize: gather("effectiveSize"),
    tailEffectiveSize: gather("tailEffectiveSize"),
  };
}

function mixingWarnings(
  { rHat, effectiveSize, tailEffectiveSize }: Summary,
  chains: number,
  names?: string[],
): Diagnostic[] {
  const name = (index: number): string => showPosition("parameter", index, names);
  const warnings: Diagnostic[] = [];
  const worst = Math.max(...rHat);
  if (worst > LARGEST_R_HAT) {
    const finding = `R-hat is ${worst.toFixed(3)} for ${name(rHat.indexOf(worst))}, above ${LARGEST_R_HAT}`;
    const remedy = say`raise ${option("draws")} and ${option("warmup")}, and look for several modes`;
    warnings.push(warning("not-mixed", `The chains have not mixed: ${finding}.`, remedy));
  }
  const sizes = effectiveSize.map((size, index) => Math.min(size, tailEffectiveSize[index]));
  const least = Math.min(...sizes);
  const wanted = LEAST_EFFECTIVE_SIZE_PER_CHAIN * chains;
  if (least < wanted) {
    const problem = `The effective size is only ${Math.round(least)} for ${name(sizes.indexOf(least))}, under ${wanted}.`;
    warnings.push(warning("few-effective-draws", problem, say`raise ${option("draws")}`));
  }
  return warnings;
}
