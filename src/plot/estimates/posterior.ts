import { areaY, line, ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { countOf, EigengeneError, is, relyingOn, say, set } from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { betaDensity, gammaDensity, normalDensity } from "../../distributions/index.js";
import type { McmcResult, Posterior } from "../../inference/index.js";
import { domainOf, evenSteps, extentOf, numberAxes, showInterval, showLevel } from "../axes.js";
import { ACCENT_COLOR, groupColor, MAIN_COLOR } from "../colors.js";
import { DASHED, histogramPanel } from "../distribution/bars.js";
import { draw, drawPanels, type Panel } from "../figure.js";
import { groupLegend, type LegendEntry } from "../header.js";
import { requireKind } from "../input.js";
import { shortLabel } from "../labels.js";
import { axesRules, type FigureOptions, figureRules, readFigure, SIDE } from "../size.js";

export interface PlotPosteriorOptions extends FigureOptions {
  /** For a conjugate posterior: the name of the horizontal axis. By default, that of the parameter. */
  xLabel?: string;
  /** For a conjugate posterior: the name of the vertical axis. By default "Density". */
  yLabel?: string;
  /** For draws: the parameters to show, by index. By default all. */
  parameters?: number[];
}

/**
 * A posterior with its credible interval shaded, over a proper prior and the likelihood, scaled to an area of 1. For
 * the draws of `mcmc`: each parameter's chains, thinned to 500 draws, and a histogram of all of them.
 *
 * @example
 * plotPosterior(posteriorBeta(14, 20, { shape1: 2, shape2: 2 }))
 */
export function plotPosterior(result: Posterior | McmcResult, options?: PlotPosteriorOptions): Figure {
  return relyingOn("plotPosterior", result, () => {
    requireKind(
      "plotPosterior",
      result,
      ["posterior", "mcmc"],
      "posteriorBeta, posteriorGamma, posteriorNormal or mcmc",
    );
    return result.kind === "mcmc" ? drawChains(result, options) : drawCurves(result, options);
  });
}

type Curve = (at: number) => number;

interface Family {
  parameter: string;
  support: [number, number];
  posterior: Curve;
  /** Scaled to an area of 1, which makes it the posterior under a flat prior. */
  likelihood: Curve;
  /** Absent where the prior is improper, and so has no density. */
  prior?: { density: Curve; mean: number; sd: number };
}

function familyOf(result: Posterior): Family {
  if (result.family === "beta") {
    const { shape1, shape2 } = result.prior;
    // The whole of the unit interval is worth showing, unless the posterior is lost in it.
    const prior = { density: (at: number) => betaDensity(at, shape1, shape2), mean: 0.5, sd: 0.5 };
    const posterior: Curve = (at) => betaDensity(at, result.shape1, result.shape2);
    const likelihood: Curve = (at) => betaDensity(at, result.shape1 - shape1 + 1, result.shape2 - shape2 + 1);
    return { parameter: "Probability of success", support: [0, 1], posterior, likelihood, prior };
  }
  if (result.family === "gamma") {
    const curve =
      (shape: number, rate: number): Curve =>
      (at) =>
        rate * gammaDensity(at * rate, shape);
    const { shape, rate } = result.prior;
    const prior =
      rate > 0 ? { density: curve(shape, rate), mean: shape / rate, sd: Math.sqrt(shape) / rate } : undefined;
    const [posterior, likelihood] = [
      curve(result.shape, result.rate),
      curve(result.shape - shape + 1, result.rate - rate),
    ];
    return { parameter: "Mean count", support: [0, Infinity], posterior, likelihood, prior };
  }
  const curve =
    (mean: number, sd: number): Curve =>
    (at) =>
      normalDensity((at - mean) / sd) / sd;
  const { mean, sd } = result.prior;
  const prior = sd < Infinity ? { density: curve(mean, sd), mean, sd } : undefined;
  // The data have the share of the posterior's precision that the prior has not.
  const share = 1 - (result.sd / sd) ** 2;
  const likelihood = curve(mean + (result.mean - mean) / share, result.sd / Math.sqrt(share));
  return {
    parameter: "Mean",
    support: [-Infinity, Infinity],
    posterior: curve(result.mean, result.sd),
    likelihood,
    prior,
  };
}

/** In standard deviations of the posterior: how far the axis goes at least, and at most for the sake of the prior. */
const [LEAST_REACH, MOST_REACH] = [4.5, 16];

function drawCurves(result: Posterior, options: unknown): Figure {
  const { parameter, support, posterior, likelihood, prior } = familyOf(result);
  const { look, ...settings } = readFigure("plotPosterior", options, axesRules(parameter, "Density", 520, 320));
  const { mean, sd, credibleInterval, level } = result;
  const ends = [-1, 1].map((side, end) => {
    const forPrior = prior ? side * (prior.mean - mean) + 3 * prior.sd : 0;
    const reach = Math.max(
      LEAST_REACH * sd,
      side * (credibleInterval[end] - mean),
      Math.min(forPrior, MOST_REACH * sd),
    );
    return Math.max(support[0], Math.min(support[1], mean + side * reach));
  });
  const trace = (curve: Curve, range: readonly number[]): number[][] =>
    Array.from(evenSteps(range, 300), (at) => [at, curve(at)]);
  const curves = [trace(posterior, ends), prior ? trace(prior.density, ends) : []];
  // Under an improper prior it would only hide the posterior.
  const evidence = prior && result.n > 0 ? trace(likelihood, ends) : [];
  // A density may be infinite at the edge of its support, and a prior's spike there must not flatten the posterior.
  const [peak, priorPeak] = curves.map((points) => extentOf(points.map(([, height]) => height))[1]);
  const top = 1.04 * Math.max(peak, Math.min(priorPeak, 1.5 * peak));
  const capped = (points: number[][]): number[][] => points.map(([at, height]) => [at, Math.min(height, top)]);
  const interval = `${showLevel(level)} credible interval ${showInterval(credibleInterval)}`;

  return draw("plotPosterior", {
    ariaLabel: `Prior and posterior of ${settings.xLabel}`,
    look,
    legend: [
      prior ? { label: "Prior", color: ACCENT_COLOR, shape: "dashed" } : { label: "Improper prior" },
      ...(evidence.length > 0 ? [{ label: "Likelihood", color: LIKELIHOOD_COLOR, shape: "line" } as const] : []),
      { label: "Posterior", color: MAIN_COLOR, shape: "line" },
      { label: interval, color: SHADE, shape: "square" },
    ],
    ...numberAxes(settings, [ends[0], ends[1]], [0, top]),
    marks: [
      areaY(capped(trace(posterior, credibleInterval)), { x: "0", y1: 0, y2: "1", fill: SHADE }),
      line(capped(curves[1]), { ...DASHED, className: "prior" }),
      line(capped(evidence), { stroke: LIKELIHOOD_COLOR, className: "likelihood" }),
      line(capped(curves[0]), { stroke: MAIN_COLOR, strokeWidth: 2.2, className: "posterior" }),
    ],
  });
}

const LIKELIHOOD_COLOR = "#117733";
const SHADE = "#c7d6e6";

const MOST_PARAMETERS = 24;

/** Longer chains are thinned, since a trace has only so many pixels. */
const MOST_TRACED = 500;

function drawChains({ draws, chains, credibleInterval, level, rHat }: McmcResult, options: unknown): Figure {
  const { look, width, height, parameters } = readFigure("plotPosterior", options, {
    ...figureRules(760, 170),
    height: SIDE.optional(),
    parameters: is.arrayOf(is.integer({ min: 0, below: draws.cols })).or([...rHat.keys()]),
  });
  if (parameters.length === 0 || parameters.length > MOST_PARAMETERS) {
    const problem = say`it draws from 1 to ${{ limit: MOST_PARAMETERS }} parameters, but got ${countOf(parameters.length, "parameter")}.`;
    const remedies = [say`${set("parameters", [0, 1])} or the like, to choose some`];
    throw new EigengeneError("limit-exceeded", "plotPosterior", problem, remedies);
  }
  const length = draws.rows / chains;
  const traced = Array.from(evenSteps([0, length - 1], Math.min(length, MOST_TRACED)), Math.round);
  const size = { width: width / 2, height: height === undefined ? 170 : height / parameters.length };

  const rows = parameters.map((parameter): Panel[] => {
    const name = shortLabel(draws.colNames?.[parameter] ?? `Parameter ${parameter}`);
    const values = columnOf(draws, parameter);
    const traces = Array.from({ length: chains }, (_, chain) => {
      const points = traced.map((step) => [step, values[chain * length + step]]);
      return line(points, { stroke: groupColor(chain), strokeWidth: 0.8, strokeOpacity: 0.75, className: "chain" });
    });
    const names = { xLabel: `Draw (R-hat ${rHat[parameter].toFixed(2)})`, yLabel: name };
    const limits = ruleX(credibleInterval[parameter], DASHED);
    return [
      { ...numberAxes({ ...size, ...names }, [0, length], domainOf("plotPosterior", values)), marks: traces },
      histogramPanel("plotPosterior", values, { ...size, xLabel: name, yLabel: "Draws", density: true }, limits),
    ].map((panel) => ({ ...panel, marginTop: 14 }));
  });
  const legend: LegendEntry[] = [
    ...groupLegend(
      Array.from({ length: chains }, (_, chain) => `Chain ${chain}`),
      "line",
    ),
    { label: `${showLevel(level)} credible interval`, color: ACCENT_COLOR, shape: "dashed" },
  ];
  return drawPanels(
    "plotPosterior",
    { ariaLabel: "Chains and histograms of the posterior's draws", look, legend },
    rows,
  );
}
