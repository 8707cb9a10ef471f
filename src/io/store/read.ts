// From any format that is kept in a store to blocks of cells.
import { type AsyncSteps, choose, countOf, type Diagnostic, note, say } from "../../core/index.js";
import { withScope } from "../../engine/index.js";
import { type Annotations, annotationsOfGenes, type Columns } from "../counts/annotations.js";
import { type CountBlock, type PackedCounts, USUAL_ENTRY_BYTES } from "../counts/block.js";
import { type Features, selectGenes } from "../counts/genes.js";
import { Packer } from "../counts/packer.js";
import type { Request } from "../counts/request.js";
import { requireTotals } from "./absent.js";
import type { StoredMatrix } from "./matrix.js";
import { invalidStore, type Origin } from "./store.js";
import { refusalOf } from "../source/file.js";

/** A matrix, and what its columns are. */
export interface StoreLayer {
  matrix: StoredMatrix;
  features: Features;
  featureData?: Columns;
  diagnostics?: Diagnostic[];
}

/** Where a format keeps things. */
export interface StoreLayout {
  cellNames: string[];
  cellData: Columns;
  /** How to open each matrix, by the name that the option `layer` gives it. The main one is "X". */
  layers: Map<string, () => Promise<StoreLayer>>;
  /** The layers to read by default, for a format that says which is which. */
  usual?: { counts: string; logarithms: string };
  /** The base that the file states for its logarithms. */
  logBase?: number;
  /** `passOver` hears of each one's size, and says whether to leave it unread. */
  readEmbeddings?(passOver?: (name: string, values: number) => boolean): AsyncSteps<Annotations["embeddings"]>;
  /** For a saved study: the counts, which have their embeddings, with its record or with why that is of no use. */
  addRecord?(counts: PackedCounts): AsyncSteps<PackedCounts>;
}

/** The components of more cells than one heap can cluster are those of a sketched study, whose record does without them. */
const MOST_SAVED_VALUES = 2 ** 28;

/** Where counts are looked for, in order. */
const USUAL_LAYERS = ["X", "counts", "raw"];

export async function* readLayout(store: Origin, layout: StoreLayout, request: Request): AsyncSteps<PackedCounts> {
  const { cellNames, cellData } = layout;
  const candidates = candidateLayers(store, layout, request);
  // The first comes round again, to be taken as it is, if none holds whole numbers.
  const attempts = candidates.length > 1 ? [...candidates, candidates[0]] : candidates;
  for (let attempt = 0; ; attempt++) {
    const [layer, open] = attempts[attempt];
    const { matrix, features, featureData = {}, diagnostics = [] } = await open();
    if (matrix.cells !== cellNames.length || matrix.features !== features.ids.length) {
      const named = `${countOf(cellNames.length, "cell")} and ${countOf(features.ids.length, "gene")}`;
      throw invalidStore(store, `names ${named}, but its ${matrix.path} has ${matrix.cells} and ${matrix.features}`);
    }
    const { geneOfFeature, ...genes } = selectGenes(store.caller, features, request);
    const entries = await matrix.countEntries();
    request.admit?.(matrix.cells, entries);
    if (matrix.isSparse) request.shelf.expect(USUAL_ENTRY_BYTES * entries);
    const packer = new Packer(store.caller, matrix.cells, geneOfFeature, request.shelf);
    const blocks = yield* packMatrix(store.caller, matrix, geneOfFeature, packer, attempt < attempts.length - 1);
    if (!blocks) continue;
    requireTotals(store, matrix.path, blocks, genes.geneIds.length, cellData);

    const addRecord = request.withRecord ? layout.addRecord : undefined;
    function passOver(name: string, values: number): boolean {
      if (!addRecord || !(values > MOST_SAVED_VALUES)) return false;
      const problem = say`The embedding ${{ name }} is too large to be held, and was left in the file.`;
      genes.diagnostics.push(note("embedding-too-large", problem));
      return true;
    }
    const embeddings =
      (request.withEmbeddings || addRecord) && layout.readEmbeddings ? yield* layout.readEmbeddings(passOver) : {};
    const annotations = { cellData, geneData: annotationsOfGenes(featureData, geneOfFeature), embeddings };
    const stated = layout.logBase !== undefined && blocks.some(({ unusual }) => unusual) && { logBase: layout.logBase };
    genes.diagnostics.unshift(...diagnostics);
    const counts = { cellNames, ...genes, ...annotations, ...stated, layer, layers: [...layout.layers.keys()], blocks };
    if (!addRecord) return counts;
    return { ...(yield* addRecord(counts)), ...(!request.withEmbeddings && { embeddings: {} }) };
  }
}

function candidateLayers(
  store: Origin,
  { layers, usual }: StoreLayout,
  { layer, input }: Request,
): [string, () => Promise<StoreLayer>][] {
  const names = [...layers.keys()];
  if (names.length === 0) throw invalidStore(store, "holds no matrix", "save it with its X");
  // Values that are said to be logarithms are not to be swapped for the counts beside them.
  const unasked = input === "logNormalized" ? [usual?.logarithms ?? "X"] : usual ? [usual.counts] : USUAL_LAYERS;
  const wanted = layer === undefined ? unasked : [layer];
  const found = wanted.flatMap((name) => [...layers].filter(([found]) => found === name));
  if (found.length > 0) return found;
  const problem = say`has no layer ${{ layer: wanted[0] }}.`;
  throw refusalOf(store.caller, store.name)(problem, [choose("layer", names)], "invalid-option");
}

/** With `onlyWhole`, it gives up at the first value that is not a whole number. */
async function* packMatrix(
  caller: string,
  matrix: StoredMatrix,
  geneOfFeature: Int32Array,
  packer: Packer,
  onlyWhole: boolean,
): AsyncSteps<CountBlock[] | undefined> {
  for await (const { entries, share } of matrix.batches(geneOfFeature)) {
    if (onlyWhole && !areWhole(entries.values.part(0, entries.count).view)) return undefined;
    if (entries.count > 0) withScope(caller, (scope) => packer.add(scope, entries));
    yield { step: "read", done: Math.floor(share * matrix.cells), total: matrix.cells };
  }
  return yield* packer.finish();
}

function areWhole(values: Float64Array): boolean {
  for (let at = 0; at < values.length; at++) if (values[at] < 0 || !Number.isInteger(values[at])) return false;
  return true;
}
