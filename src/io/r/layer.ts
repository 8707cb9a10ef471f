// One matrix of cells × features from the parts of a layer, with the antibodies and the like that lie beside it.
import { countOf, type Diagnostic, fact, indicesBelow, isFactor, type LabelList, note, say } from "../../core/index.js";
import { type Scope, withScopeAsync } from "../../engine/index.js";
import { featuresOf } from "../anndata/layout.js";
import { type Columns, findText } from "../counts/annotations.js";
import type { Features } from "../counts/genes.js";
import { reserveEntries } from "../entries.js";
import type { Refusal } from "../source/file.js";
import type { Shelf } from "../spill/shelf.js";
import type { EntryBatch } from "../store/matrix.js";
import type { StoreLayer } from "../store/read.js";
import type { Cursor } from "./cursor.js";
import { type EntryPiece, entryPieces } from "./entries.js";
import { countEntries, matrixOf, type RMatrix } from "./matrix.js";
import { type Assay, type LayerPart, indicesAmong } from "./object.js";
import { classesOf } from "./values.js";
import { PIECE_LENGTH } from "./vectors.js";

export const GENES = "Gene Expression";

/** What it takes to read a matrix of the file. */
export interface Access {
  caller: string;
  refusal: Refusal;
  /** Words any failure as one of this file. */
  explain(error: unknown): Error;
  cursor: Cursor;
  shelf: Shelf;
}

/** An assay, the layer to read of it, and the type of its features. */
export interface Member {
  assay: Assay;
  parts: LayerPart[];
  type: string;
}

/** A part, with the cell of each column and the feature of each row, or -1. */
interface PlacedPart {
  matrix: RMatrix;
  cells: Int32Array;
  features: Int32Array;
}

type TypedFeatures = Required<Pick<Features, "ids" | "names" | "types">>;

/** `members` starts with the assay that was asked for. */
export function joinedLayer(access: Access, path: string, cellNames: string[], members: Member[]): StoreLayer {
  let features: TypedFeatures = { ids: [], names: [], types: [] };
  const placed = members.map(({ assay, parts, type }) => {
    const first = features.ids.length;
    const own = assayFeatures(assay, type);
    features = {
      ids: features.ids.concat(own.ids),
      names: features.names.concat(own.names),
      types: features.types.concat(own.types),
    };
    return parts.map((part) => placePart(access.refusal, path, part, cellNames, assay.features, first));
  });
  const [{ assay }] = members;
  const total = placed[0].reduce((sum, { matrix }) => sum + countEntries(matrix), 0);
  return {
    matrix: {
      path,
      cells: cellNames.length,
      features: features.ids.length,
      isSparse: placed[0].every(({ matrix }) => matrix.sparse),
      countEntries: async () => total,
      batches: (geneOfFeature) => {
        const wanted = placed.flat().filter(({ features }) => features.some((row) => geneOfFeature[row] >= 0));
        return withScopeAsync(access.caller, (scope) => layerBatches(scope, access, path, wanted));
      },
    },
    features: { ...features, isCurated: true },
    featureData: padColumns(assay.featureData, features.ids.length),
    diagnostics: checkCover(access.refusal, path, placed[0], cellNames.length),
  };
}

/** The features of the other assays have missing values. */
function padColumns(columns: Columns, length: number): Columns {
  function pad(column: LabelList): LabelList {
    if (isFactor(column)) return { ...column, codes: Int32Array.from({ length }, (_, row) => column.codes[row] ?? -1) };
    if (column instanceof Float64Array) return Float64Array.from({ length }, (_, row) => column[row] ?? NaN);
    return Array.from({ length }, (_, row) => column[row] ?? null);
  }
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, pad(column)]));
}

function assayFeatures({ features, featureData }: Assay, type: string): TypedFeatures {
  const { ids, names, types } = featuresOf(features, featureData);
  // DropletUtils keeps Cell Ranger's columns as ID, Symbol and Type.
  const stated = types ?? findText(featureData, "type");
  return {
    names,
    ids: findText(featureData, "ensembl", "id")?.map((id, row) => id || ids[row]) ?? ids,
    types: stated?.includes(GENES) ? stated : features.map(() => type),
  };
}

function placePart(
  refusal: Refusal,
  path: string,
  part: LayerPart,
  cells: string[],
  features: string[],
  first: number,
): PlacedPart {
  const matrix = matrixOf(part.matrix);
  if (!matrix) {
    const [kind = "unknown"] = classesOf(part.matrix);
    const problem = say`keeps ${{ layer: path }} in a matrix of the class ${{ kind }}, which cannot be read. Its values may be in other files.`;
    throw refusal(problem, ['in R, convert it with as(x, "dgCMatrix"), and save the object again']);
  }
  const [rows, cols] = [(part.features ?? features).length, (part.cells ?? cells).length];
  if (matrix.rows !== rows || matrix.cols !== cols) {
    throw new Error(`${path} is ${matrix.rows} × ${matrix.cols}, but has names for ${rows} × ${cols}`);
  }
  const places = part.features ? indicesAmong(part.features, features) : indicesBelow(rows);
  if (places.includes(-1)) throw new Error(`${path} has features that its assay lacks`);
  return {
    matrix,
    // Version 2 keeps the counts of the cells that it has filtered out.
    cells: part.cells ? indicesAmong(part.cells, cells) : indicesBelow(cols),
    features: places.map((row) => first + row),
  };
}

/** Refuses parts that would count something twice, and tells of what none of them has. */
function checkCover(refusal: Refusal, layer: string, parts: PlacedPart[], cells: number): Diagnostic[] {
  const owners = new Array<PlacedPart | undefined>(cells).fill(undefined);
  for (const part of parts) {
    const own = new Set(part.features);
    for (const other of new Set(Array.from(part.cells, (cell) => owners[cell]))) {
      if (!other?.features.some((feature) => own.has(feature))) continue;
      throw refusal(say`has the same cells and genes in several layers of ${{ layer }}.`, [
        "in R, keep only one of them",
      ]);
    }
    for (const cell of part.cells) if (cell >= 0) owners[cell] = part;
  }
  const diagnostics: Diagnostic[] = [];
  const lacking = owners.filter((owner) => !owner).length;
  if (lacking > 0) {
    const problem = say`${{ layer }} lacks ${fact("count", lacking, countOf(lacking, "cell"))} of the object, whose values are read as 0.`;
    diagnostics.push(note("cells-without-counts", problem));
  }
  if (parts.length > 1) {
    const genes = new Set(parts.flatMap(({ features }) => [...features])).size;
    const gaps = parts.some(({ features }) => features.length < genes)
      ? " A gene that one lacks is 0 in its cells."
      : "";
    diagnostics.push(
      note(
        "layers-joined",
        say`Joined ${fact("count", parts.length, countOf(parts.length, "layer"))} of ${{ layer }}.${gaps}`,
      ),
    );
  }
  return diagnostics;
}

async function* layerBatches(
  scope: Scope,
  access: Access,
  layer: string,
  parts: PlacedPart[],
): AsyncGenerator<EntryBatch, void, void> {
  const total = parts.reduce((sum, { matrix }) => sum + countEntries(matrix), 0);
  const entries = reserveEntries(scope, Math.min(2 * PIECE_LENGTH, total));
  let [done, count] = [0, 0];
  function add({ rows, cols, values }: EntryPiece, { cells, features }: PlacedPart): void {
    const [toCells, toFeatures, toValues] = [entries.rows.view, entries.cols.view, entries.values.view];
    let end = count;
    for (let at = 0; at < values.length; at++) {
      if (values[at] === 0 || cells[cols[at]] < 0) continue;
      if (!Number.isFinite(values[at])) {
        throw access.refusal(say`has a missing or infinite value in ${{ layer }}.`, [
          "in R, replace it or leave its cell out",
        ]);
      }
      toCells[end] = cells[cols[at]];
      toFeatures[end] = features[rows[at]];
      toValues[end++] = values[at];
    }
    count = end;
    done += values.length;
  }

  try {
    for (const part of parts) {
      for await (const piece of entryPieces(part.matrix, access.cursor, access.shelf)) {
        if ("values" in piece) add(piece, part);
        // An empty batch lets the caller report progress and hear an abort.
        const isDue = count >= PIECE_LENGTH || done === total;
        yield { entries: { ...entries, count: isDue ? count : 0 }, share: done / total };
        if (isDue) count = 0;
      }
    }
  } catch (error) {
    throw access.explain(error);
  } finally {
    await access.cursor.close();
  }
}
