// The maps on which a command shows a study.
import { type CellDataSet, type KeptCells, keptCellsOf } from "../../cells/index.js";
import { countOf, type Diagnostic, indicesBelow, type Matrix, note, say, type Supervision } from "../../core/index.js";
import { findMaps } from "../../map/index.js";
import { isPlaced } from "../../site/index.js";

export interface TitledMap {
  title: string;
  points: Matrix;
  /** The cells that have a place on it. */
  placed: Int32Array;
  diagnostics: Diagnostic[];
}

const TITLES = new Map([
  ["X_umap", "UMAP"],
  ["X_tsne", "t-SNE"],
]);

/** The likeliest map is first. A source without any gets a UMAP, and clusters to colour that by. */
export async function withMaps(
  caller: string,
  study: CellDataSet,
  supervision: Supervision,
): Promise<KeptCells & { maps: TitledMap[] }> {
  let kept = await keptCellsOf(caller, study, supervision);
  if (findMaps(kept.embeddings).length === 0) {
    if (!Object.hasOwn(kept.columns, "cluster")) await study.cluster(supervision);
    await study.umap(supervision);
    kept = await keptCellsOf(caller, study, supervision);
  }
  const { embeddings } = kept;
  return { ...kept, maps: findMaps(embeddings).map((name) => titled(name, embeddings[name])) };
}

function titled(name: string, points: Matrix): TitledMap {
  const { rows } = points;
  const title = TITLES.get(name) ?? name;
  const placed = indicesBelow(rows).filter((cell) => isPlaced(points, cell));
  const problem = say`The map ${{ title }} leaves out ${countOf(rows - placed.length, "cell")} without coordinates.`;
  return { title, points, placed, diagnostics: placed.length < rows ? [note("cells-off-map", problem)] : [] };
}
