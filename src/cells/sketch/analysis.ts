// The analysis of a study that is too large for one heap. The components are fitted to all cells, and a sketch is chosen in
// them. The usual steps then see only the sketch, until the last one hands their results on to all cells.
import { countOf, indicesBelow, note, numberBySize, say, type Supervision } from "../../core/index.js";
import type { StreamedMatrix } from "../../io/index.js";
import type { Projection } from "../components/passes.js";
import { contextOf } from "../context.js";
import type { HarmonyModel } from "../harmony/harmony.js";
import type { Filtered } from "../quality/result.js";
import type { StepRunner } from "../runner.js";
import { type Context, type Options, type Step, step } from "../step.js";
import { type CellClusters, CLUSTER, clusterFactor, toClusters } from "../steps/cluster.js";
import { factsOf, STEP_LIST } from "../steps/index.js";
import { type Batch, batchesOf, type CellIntegration, INTEGRATE, INTEGRATED, integrate } from "../steps/integrate.js";
import { fitComponents, type FittedComponents, PCA } from "../steps/pca.js";
import { qualityColumns } from "../steps/quality.js";
import { SEED } from "../steps/shared.js";
import type { StepRecord, Study } from "../study.js";
import { keepCellsAt } from "../view.js";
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

/** Stands in for `pca`, and works out no scores. */
const AXES = step<typeof PCA.options, FittedComponents>({
  ...PCA,
  phases: { regression: [0, 0.2], covariance: [0.2, 0.9], components: [0.9, 1] },
  run: fitComponents,
  fields: undefined,
});

/** Stands in for `integrate`, and keeps Harmony's model, by which the other cells are corrected. */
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
      return { result: rows, view: keepCellsAt(context.view(), rows), embeddings };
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

/** What is to change in the records of a study, by step. */
type Amendments = Record<string, Partial<StepRecord> | undefined>;

/** Takes a filtered study as far as its clusters and its `maps`. Any later step sees all the cells again. */
export async function analyseOnSketch(
  caller: string,
  runner: StepRunner,
  { size, maps }: { size: number; maps: typeof STEP_LIST },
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

  const basis = basisOfProjection(all);
  const integrated = basis === INTEGRATED ? await perform("integrate", INTEGRATE_SKETCH) : undefined;
  await runner.need(caller, "cluster", supervision);
  for (const [name] of maps) await runner.need(caller, name, supervision);
  const sketched = runner.study;
  const ofSketch = contextOf(sketched, caller, false);

  const correction = integrated && { model: integrated.model, batchOfCell: batchCodes(ofAll, integrated, all) };
  const isComputed = basis === INTEGRATED || basis === "X_pca";
  const projecting = projectStep(isComputed ? { projection, correction } : { points: ofAll.embedding(basis) }, {
    rows,
    points: ofSketch.embedding(basis),
    cluster: ofSketch.resultOf(CLUSTER).cluster,
    maps: maps.map(([, { embedding }]) => ofSketch.embedding(embedding as string)),
  });
  runner.study = all;
  const placed = await perform("project", projecting);

  runner.study = widened(sketched, all, {
    // These two stood in for the table's steps, and get the form of those.
    pca: { result: { ...axes, scores: ofSketch.embedding("X_pca") } },
    integrate: integrated && { result: { scores: integrated.scores, batches: integrated.batches } },
    ...placedResults(sketched, placed, maps),
    sketch: sketchRecord({ rows, projection, correction }, size, all.view.cells),
  });
}

/**
 * The embedding in which every cell finds its nearest in the sketch. That is the one that was clustered, unless it is made by
 * a step that cannot place the other cells. The components then serve.
 */
function basisOfProjection(study: Study): string {
  const { usualBasis } = factsOf(study);
  const basis = (study.defaults.basis as string | undefined) ?? usualBasis;
  const maker = STEP_LIST.find(([, { embedding, isMap }]) => !isMap && embedding === basis)?.[0];
  if (maker === undefined || maker === "pca" || maker === "integrate") return basis;
  return usualBasis === INTEGRATED ? INTEGRATED : "X_pca";
}

/** The study of `all` cells, with the steps that were taken on its sketch. They keep their results but for the amendments. */
function widened(sketched: Study, all: Study, amendments: Amendments): Study {
  const records = sketched.records.map((record) => {
    const ofAllCells = !all.records.includes(record) && { view: all.view, narrows: false, named: {} };
    return { ...record, ...ofAllCells, ...amendments[record.step] };
  });
  // The mark of the sketch is the last column.
  return all.holding(records.toSorted((a, b) => Number(a.step === "sketch") - Number(b.step === "sketch")));
}

/** No step will be taken back, so the metrics of the kept cells need to be held only once. */
function withoutCopies(study: Study): Study {
  const filtered = study.resultOf("filter") as Filtered;
  const amendments: Amendments = {
    quality: { view: study.view, named: { cellData: qualityColumns(filtered.qc) } },
    filter: { result: filtered },
  };
  return study.holding(study.records.map((record) => ({ ...record, ...amendments[record.step] })));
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

/** The clusters and the maps, with every cell in them. */
function placedResults(sketched: Study, placed: Placed, maps: typeof STEP_LIST): Amendments {
  const { result, named } = sketched.recordOf("cluster") as StepRecord;
  const clusters = { ...(result as CellClusters), ...toClusters(numberBySize(placed.cluster)) };
  const [method] = Object.keys(named.cellData ?? {});
  const amendments: Amendments = {
    cluster: { result: clusters, named: { cellData: { [method]: clusterFactor(clusters) } } },
  };
  for (const [at, [name, step]] of maps.entries()) {
    const embedding = placed.maps[at];
    const embeddings = { [step.embedding as string]: embedding };
    amendments[name] = { result: { ...(sketched.resultOf(name) as object), embedding }, named: { embeddings } };
  }
  return amendments;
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
