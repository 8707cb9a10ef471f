// The analysis of a study that is too large for one heap. The components are fitted to all cells, and a sketch is chosen in
// them. The usual steps then see only the sketch, until the last one hands their results on to all cells.
import { countOf, indicesBelow, type Matrix, note, numberBySize, say, type Supervision } from "../../core/index.js";
import type { StreamedMatrix } from "../../io/index.js";
import type { Projection } from "../components/passes.js";
import { contextOf } from "../context.js";
import type { HarmonyModel } from "../harmony/harmony.js";
import type { Runner } from "../runner.js";
import { type Context, type Options, type Step, step } from "../step.js";
import { type CellClusters, clusterFactor, toClusters } from "../steps/cluster.js";
import { factsOf, STEP_LIST } from "../steps/index.js";
import { type Batch, batchesOf, type CellIntegration, INTEGRATE, INTEGRATED, integrate } from "../steps/integrate.js";
import { fitComponents, type FittedComponents, PCA } from "../steps/pca.js";
import { qualityColumns } from "../steps/quality.js";
import { SEED } from "../steps/shared.js";
import type { StepRecord, Study } from "../study.js";
import type { Filtered } from "../verdicts.js";
import { keepRows } from "../view.js";
import { chooseSketch } from "./choose.js";
import { type Coordinates, type Correction, streamed } from "./coordinates.js";
import { type Placed, projectOntoSketch, type SketchedCells } from "./project.js";

export const SKETCH_TITLES = { sketch: "Choosing a sketch", project: "Projecting all cells" };

/** The result of a study's step `sketch`. Those of its `pca` and `integrate` then have the scores of these rows alone. */
interface Sketch {
  rows: Int32Array;
  projection: Projection;
  correction?: Correction;
}

/** It works out no scores. */
const AXES = step<typeof PCA.options, FittedComponents>({
  ...PCA,
  phases: { regression: [0, 0.2], covariance: [0.2, 0.9], components: [0.9, 1] },
  run: fitComponents,
  fields: undefined,
});

/** It keeps Harmony's model, by which the other cells are corrected. */
const INTEGRATE_SKETCH = step<typeof INTEGRATE.options, CellIntegration & { model?: HarmonyModel }>({
  ...INTEGRATE,
  *run(context, settings) {
    const { outcome, model } = yield* integrate(context, settings);
    return { ...outcome, result: { ...outcome.result, model } };
  },
});

/** Without samples, all cells are one batch. */
function batchesIn(context: Context, integrateBy?: string): Batch[] {
  const { samples, cells } = context.view();
  if (samples || integrateBy !== undefined) return batchesOf(context, integrateBy);
  return [{ name: "", rows: indicesBelow(cells) }];
}

const SKETCH_OPTIONS = { integrateBy: INTEGRATE.options.integrateBy, seed: SEED };

function sketchStep(projection: Projection, size: number): Step<typeof SKETCH_OPTIONS, Int32Array> {
  return {
    title: SKETCH_TITLES.sketch,
    options: SKETCH_OPTIONS,
    needs: () => [],
    phases: { pilot: [0, 0.2], neighbors: [0.2, 0.3], regions: [0.3, 0.8], scores: [0.8, 1] },
    async *run(context, { integrateBy, seed }) {
      const batches = batchesIn(context, integrateBy).map(({ rows }) => rows);
      const { rows, scores } = yield* chooseSketch(context, projection, batches, { size, seed });
      const embeddings = { X_pca: { ...scores, colNames: projection.weights.colNames } };
      return { result: rows, view: keepRows(context.view(), rows), embeddings };
    },
  };
}

function projectStep(coordinates: Coordinates, sketch: SketchedCells): Step<{ seed: typeof SEED }, Placed> {
  return {
    title: SKETCH_TITLES.project,
    options: { seed: SEED },
    needs: () => [],
    phases: { kmeans: [0, 0.03], places: [0.03, 1] },
    async *run(context, { seed }) {
      return { result: yield* projectOntoSketch(context, coordinates, sketch, seed) };
    },
  };
}

/** Takes a filtered study as far as its clusters and the steps of its `maps`. */
export async function analyseOnSketch(
  caller: string,
  runner: Runner,
  { size, maps }: { size: number; maps: string[] },
  supervision: Supervision,
): Promise<void> {
  const perform = <Table extends Options, Result>(name: string, step: Step<Table, Result>): Promise<Result> =>
    runner.perform(caller, name, step as unknown as Step, supervision) as Promise<Result>;
  runner.study = withoutCopies(runner.study);
  await runner.need(caller, "selectGenes", supervision);
  const { projection, ...axes } = await perform("pca", AXES);
  const all = runner.study;
  const ofAll = contextOf(all, caller, false);
  const rows = await perform("sketch", sketchStep(projection, size));

  const basis = (all.defaults.basis as string | undefined) ?? factsOf(all).usualBasis;
  const integrated = basis === INTEGRATED ? await perform("integrate", INTEGRATE_SKETCH) : undefined;
  for (const name of ["cluster", ...maps]) await runner.need(caller, name, supervision);
  const sketched = runner.study;
  const ofSketch = contextOf(sketched, caller, false);

  const correction = integrated && { model: integrated.model, batchOfCell: batchCodes(ofAll, integrated, all) };
  const isOwn = basis === INTEGRATED || basis === "X_pca";
  const projecting = projectStep(isOwn ? { projection, correction } : { points: ofAll.embedding(basis) }, {
    rows,
    points: ofSketch.embedding(basis),
    cluster: (sketched.resultOf("cluster") as CellClusters).cluster,
    maps: maps.map((name) => (sketched.resultOf(name) as { embedding: Matrix }).embedding),
  });
  runner.study = all;
  const placed = await perform("project", projecting);

  const results = {
    pca: { ...axes, scores: ofSketch.embedding("X_pca") },
    integrate: integrated && { scores: integrated.scores, batches: integrated.batches },
  };
  const records = sketched.records.map((record): StepRecord => {
    if (record.step !== "pca" && all.records.includes(record)) return record;
    const changes =
      record.step === "sketch"
        ? sketchRecord({ rows, projection, correction }, size, all.view.cells)
        : handedOn(record, results, placed, maps);
    return { ...record, view: all.view, narrows: false, named: {}, ...changes };
  });
  runner.study = all.holding(records.toSorted((a, b) => Number(a.step === "sketch") - Number(b.step === "sketch")));
}

/** No step will be taken back, so the metrics of the kept cells need to be held only once. */
function withoutCopies(study: Study): Study {
  const filtered = study.resultOf("filter") as Filtered;
  const changes: Record<string, Partial<StepRecord>> = {
    quality: { view: study.view, named: { cellData: qualityColumns(filtered.qc) } },
    filter: { result: filtered },
  };
  return study.holding(study.records.map((record) => ({ ...record, ...changes[record.step] })));
}

function batchCodes(context: Context, { batches }: CellIntegration, { defaults, view }: Study): Int32Array {
  const codes = new Int32Array(view.cells);
  for (const { name, rows } of batchesOf(context, defaults.integrateBy as string | undefined)) {
    const code = batches.indexOf(name);
    for (const row of rows) codes[row] = code;
  }
  return codes;
}

function sketchRecord(sketch: Sketch, sketchCells: number, cells: number): Partial<StepRecord> {
  const sketched = new Array<boolean>(cells).fill(false);
  for (const row of sketch.rows) sketched[row] = true;
  const problem = say`Neighbours, integration, clusters and maps are of a sketch of ${countOf(sketch.rows.length, "cell")}, in which rare ones are kept. The others were projected onto it. Quality, genes, components and markers use all ${countOf(cells, "cell")}.`;
  const diagnostics = [note("sketched", problem)];
  return { result: sketch, settings: { sketchCells }, named: { cellData: { sketched } }, diagnostics };
}

/** What becomes of a step that was taken on the sketch. */
function handedOn(
  { step, result, named }: StepRecord,
  results: Record<string, unknown>,
  placed: Placed,
  maps: string[],
): Partial<StepRecord> {
  if (step === "cluster") {
    const clusters = { ...(result as CellClusters), ...toClusters(numberBySize(placed.cluster)) };
    const [method] = Object.keys(named.cellData ?? {});
    return { result: clusters, named: { cellData: { [method]: clusterFactor(clusters) } } };
  }
  if (!maps.includes(step)) return { result: results[step] ?? result };
  const embedding = placed.maps[maps.indexOf(step)];
  const name = STEP_LIST.find(([own]) => own === step)?.[1].embedding as string;
  return { result: { ...(result as object), embedding }, named: { embeddings: { [name]: embedding } } };
}

/** For a study that was analysed on a sketch: its rows, and the components of all cells by the names of their embeddings. */
export function sketchOf(
  caller: string,
  study: Study,
): { rows: Int32Array; components: Record<string, StreamedMatrix> } | undefined {
  const sketch = study.resultOf("sketch") as Sketch | undefined;
  if (!sketch) return undefined;
  const { rows, projection, correction } = sketch;
  const corrected = correction && { [INTEGRATED]: streamed(caller, study.view, projection, correction) };
  return { rows, components: { X_pca: streamed(caller, study.view, projection), ...corrected } };
}
