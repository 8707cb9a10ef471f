import {
  type AsyncSteps,
  countOf,
  EigengeneError,
  is,
  leaveOut,
  option,
  say,
  set,
  type Supervision,
} from "../../core/index.js";
import { SAMPLE_MOMENTS, type Spreads, spreadsOf } from "../passes/moments.js";
import { samplesIn } from "../samples.js";
import { type Context, fitToData, type OptionsOf, type SettingsOf, step } from "../step.js";
import { type GeneScore, scoreDispersions } from "../variable/dispersion.js";
import { scoreVariances } from "../variable/vst.js";
import { keptGenesOf } from "../view.js";
import { WITHIN_SAMPLES } from "./shared.js";

const USUAL_GENES = 2000;

const OPTIONS = {
  /**
   * How many variable genes to select. More keep subtler differences, and more noise. Above 6,000 the components take
   * far longer. Genes that tie with the last are selected too, and one that does not vary never is. By default, 2,000.
   */
  variableGenes: {
    rule: is.integer({ min: 1 }).optional(),
    takes: "number",
    help: "how many variable genes to select",
    usual: USUAL_GENES,
    label: "Variable genes",
  },
  /**
   * What ranks the genes: `"dispersion"` of the normalised counts, as scanpy's `"seurat"`, or Seurat's `"vst"`, which a
   * few extreme cells sway less. That needs counts, and pools all samples. By default, `"dispersion"`.
   */
  flavor: {
    rule: is.oneOf("dispersion", "vst").optional(),
    takes: "method",
    help: "what ranks the genes: dispersion as in scanpy, or vst as in Seurat",
    usual: "dispersion",
  },
  /** Selects only genes for which `log1p` of the mean normalised count is above this. By default there is no limit. */
  minMean: { rule: is.number().optional(), takes: "number", help: "select only genes whose log mean is above this" },
  /** Selects only genes for which `log1p` of the mean normalised count is below this. By default there is no limit. */
  maxMean: { rule: is.number().optional(), takes: "number", help: "select only genes whose log mean is below this" },
  /**
   * Selects the genes that score above this: all of them, unless `variableGenes` is given. By default there is no
   * limit.
   */
  minDispersion: {
    rule: is.number().optional(),
    takes: "number",
    help: "select all the genes whose normalised dispersion is above this",
  },
  /**
   * Whether genes are ranked by their pooled variance within samples, so that no batch effect selects one. By default
   * they are.
   */
  withinSamples: WITHIN_SAMPLES,
};

export interface SelectGenesOptions extends OptionsOf<typeof OPTIONS>, Supervision {}

export const SELECT_GENES = step({
  title: "Selecting genes",
  options: OPTIONS,
  needs: () => ["filter"],
  phases: { samples: [0, 1] },

  async *run(context, settings) {
    const view = context.view();
    const { variableGenes: given, minDispersion } = settings;
    const scores = yield* scoreGenes(context, settings);
    const reason = `the data has ${countOf(scores.length, "gene that varies", "genes that vary")} in its ${countOf(view.cells, "kept cell")}`;
    const usual = minDispersion === undefined ? USUAL_GENES : scores.length;
    const fitted = fitToData(context.caller, "variableGenes", { given, usual, most: scores.length }, reason);
    const genes = new Set(topGenes(scores, fitted.used.variableGenes));
    return {
      ...fitted,
      result: Array.from(genes, (gene) => view.geneNames[gene]),
      geneData: { highly_variable: keptGenesOf(view).map((gene) => genes.has(gene)) },
    };
  },
  fields: (variableGenes) => ({ variableGenes }),
});

/** The numbers of the genes that were selected, rising. */
export function variableGenesOf(context: Context): number[] {
  const selected = new Set(context.resultOf(SELECT_GENES));
  return context.view().geneNames.flatMap((name, gene) => (selected.has(name) ? gene : []));
}

/** Of the kept genes that vary and are within the limits. */
async function* scoreGenes(context: Context, settings: SettingsOf<typeof OPTIONS>): AsyncSteps<GeneScore[]> {
  const { flavor, minMean = -Infinity, maxMean = Infinity, minDispersion = -Infinity, withinSamples } = settings;
  const view = context.view();
  if (flavor === "vst" && view.logged) {
    const problem = say`${set("flavor", "vst")} only for counts, and these are logarithms.`;
    throw new EigengeneError("invalid-option", context.caller, problem, [leaveOut("flavor")]);
  }
  const genes = keptGenesOf(view);
  const spreads = yield* measureSpreads(context, withinSamples);
  const scores = flavor === "vst" ? yield* scoreVariances(context, view, genes) : scoreDispersions(genes, spreads);
  if (scores.length === 0 && withinSamples && samplesIn(view).length > 1) {
    throw new EigengeneError("degenerate-data", context.caller, "no gene varies among the cells of any one sample.", [
      say`${set("samplesBy", "none")} if each sample is a single cell`,
    ]);
  }
  const within = scores.filter(({ gene, score }) => {
    const logMean = Math.log1p(spreads.means[gene]);
    return logMean > minMean && logMean < maxMean && score > minDispersion;
  });
  if (within.length > 0 || scores.length === 0) return within;
  const problem = say`no gene is within ${option("minMean")}, ${option("maxMean")} and ${option("minDispersion")}.`;
  throw new EigengeneError("degenerate-data", context.caller, problem, ["loosen them"]);
}

async function* measureSpreads(context: Context, withinSamples: boolean): AsyncSteps<Spreads> {
  const view = context.view();
  const groups: Parameters<typeof spreadsOf>[0] = [];
  yield* context.eachSample(
    SAMPLE_MOMENTS,
    withinSamples ? view : { ...view, samples: undefined },
    () => undefined,
    (moments, { rows }) => groups.push({ cells: rows.length, moments }),
  );
  return spreadsOf(groups);
}

/** The `count` genes of highest score and any that tie with the last, in rising order of index. */
function topGenes(scores: GeneScore[], count: number): number[] {
  const cutoff = Float64Array.from(scores, ({ score }) => score).sort()[scores.length - count];
  return scores
    .filter(({ score }) => score >= cutoff)
    .map(({ gene }) => gene)
    .sort((a, b) => a - b);
}
