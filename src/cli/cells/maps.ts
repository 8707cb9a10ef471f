// The maps on which a command shows a study.
import { type CellDataSet, type KeptCells, keptCellsOf } from "../../cells/index.js";
import type { Matrix, Supervision } from "../../core/index.js";
import { findMaps } from "../../map/index.js";

export interface TitledMap {
  title: string;
  points: Matrix;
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
  const maps = findMaps(embeddings).map((name) => ({ title: TITLES.get(name) ?? name, points: embeddings[name] }));
  return { ...kept, maps };
}
