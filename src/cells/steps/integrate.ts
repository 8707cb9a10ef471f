// Takes the differences between samples out of the principal components. No count is changed.
import {
  countOf,
  EigengeneError,
  is,
  leaveOut,
  type Matrix,
  option,
  readFactor,
  rowsByCode,
  say,
  set,
  type Steps,
  type Supervision,
} from "../../core/index.js";
import { harmonyBytes, type HarmonyModel, harmonySteps } from "../harmony/harmony.js";
import { type Context, type Given, type OptionsOf, type StepOutcome, type SettingsOf, step } from "../step.js";
import { samplesIn } from "../samples.js";
import type { View } from "../view.js";
import { SEED } from "./shared.js";

export interface CellIntegration {
  /** Cells × corrected components. It is the embedding `X_pca_harmony`. */
  scores: Matrix;
  /** The samples, or the labels of `integrateBy`. */
  batches: string[];
}

/** As scanpy's users know it. */
export const INTEGRATED = "X_pca_harmony";

/** Each takes about 40 kB, and a product of its own in every round. */
const MOST_BATCHES = 5000;

/** Whether cells are compared in the corrected components, unless the user says otherwise. */
export function isIntegrated({ integrate, integrateBy }: Given, { samples }: View): boolean {
  return Boolean(integrate ?? (integrateBy !== undefined || (samples?.levels.length ?? 1) > 1));
}

const OPTIONS = {
  /**
   * Whether neighbours, clusters and maps work in the corrected components. Turn it off where the samples are different
   * types, as sorted populations are. By default they do, where there are several samples.
   */
  integrate: {
    rule: is.boolean().optional(),
    takes: "switch",
    help: "take the differences between samples out of the components",
    usual: "where there are several",
  },
  /**
   * The annotation whose differences are taken out, such as a batch or a donor. A coarser one keeps the differences
   * between the samples within it. By default, the samples.
   */
  integrateBy: {
    rule: is.string().optional(),
    takes: "column",
    help: "the annotation whose differences are taken out",
    usual: "the samples",
  },
  /** Harmony's θ. More mixes the samples further, at the risk of joining types that differ little. By default, 2. */
  diversity: {
    rule: is.number({ min: 0, max: 20 }).or(2),
    takes: "number",
    help: "how strongly the samples are drawn together",
  },
  /**
   * Another seed gives other soft clusters to start from. The same one gives the same bits, on any number of threads.
   * By default, 1.
   */
  seed: SEED,
};

export interface IntegrateOptions extends OptionsOf<typeof OPTIONS>, Supervision {}

type Settings = SettingsOf<typeof OPTIONS>;

export const INTEGRATE = step({
  title: "Integrating samples",
  embedding: INTEGRATED,
  isOnDemand: true,
  options: OPTIONS,
  needs: () => ["pca"],
  phases: { harmony: [0, 1] },
  memory: harmonyBytes,

  *run(context, settings) {
    return (yield* integrate(context, settings)).outcome;
  },
  check(context, { integrate: isAsked, integrateBy }) {
    if (isAsked ?? integrateBy !== undefined) batchesOf(context, integrateBy);
  },
  fields: (integration) => ({ integration }),
});

export function* integrate(
  context: Context,
  { integrateBy, diversity, seed }: Settings,
): Steps<{ outcome: StepOutcome<Settings, CellIntegration>; model?: HarmonyModel }> {
  const batches = batchesOf(context, integrateBy);
  const rows = batches.map((batch) => batch.rows);
  const { scores, model } = yield* harmonySteps(context.caller, context.embedding("X_pca"), rows, { diversity, seed });
  const result = { scores, batches: batches.map(({ name }) => name) };
  return { outcome: { result, used: { integrate: true }, embeddings: { [INTEGRATED]: scores } }, model };
}

export interface Batch {
  name: string;
  rows: Int32Array;
}

export function batchesOf({ caller, view, column }: Context, by: string | undefined): Batch[] {
  if (by === undefined) {
    if (view().samples) return samplesIn(view());
    throw new EigengeneError("invalid-option", caller, "the source has no samples to integrate.", [
      "give a sample sheet",
      say`${set("samplesBy")} to the annotation that tells them apart`,
    ]);
  }
  const { levels, codes } = readFactor(caller, by, column(by, leaveOut("integrateBy")));
  const lacking = codes.filter((code) => code < 0).length;
  if (lacking === 0 && levels.length <= MOST_BATCHES) {
    const batches = rowsByCode(codes, levels.length).map((rows, code) => ({ name: levels[code], rows }));
    return batches.filter(({ rows }) => rows.length > 0);
  }
  const fault = lacking > 0 ? `is missing for ${countOf(lacking, "cell")}` : `has ${countOf(levels.length, "value")}`;
  const problem = say`${option("integrateBy")} is ${{ column: by }}, which ${fault}.`;
  throw new EigengeneError("invalid-option", caller, problem, ["name one that puts every cell in a batch"]);
}
