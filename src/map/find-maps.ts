// Which of a file's matrices are maps of its cells. It may also hold antibodies' counts, scores or probabilities there.
import { is, isList, isMatrix, isRecord, type Matrix, readArgument, readOptions, type Rules } from "../core/index.js";

export interface FindMapsOptions {
  /** Whether components count too, such as PCA's. Their first two are a rough map that costs nothing. By default, no. */
  components?: boolean;
}

/** Words in the name of a matrix that was made to be looked at, the likeliest first. */
const MAP_WORDS = [
  /umap/i,
  /t[-_.]?sne/i,
  /spatial|coord|draw_graph|phate|pacmap|trimap|densmap|(^|[^a-z])(mde|fle|fa2?)($|[^a-z])/i,
];

const COMPONENT_WORDS = /umap|pca|harmony|diffmap|(^|[^a-z])(lsi|scvi|scanvi)($|[^a-z])/i;

/** These follow the maps that are known by name. */
const RANKS = { components: MAP_WORDS.length, plane: MAP_WORDS.length + 1, none: -1 };

/**
 * The names of the `embeddings` of a file or data set that are maps of its cells, the likeliest first. Those are
 * matrices of two or three columns with a name such as `X_umap` or `spatial`, and any other of two columns that does
 * not hold counts.
 *
 * @example
 * const plane = { rows: 2, cols: 2, data: Float64Array.of(0, 1, 4, 2) };
 * findMaps({ hashtags: plane, X_tsne: plane, X_umap: plane })
 */
export function findMaps(embeddings: Record<string, Matrix>, options?: FindMapsOptions): string[] {
  const caller = "findMaps";
  const matrices = readArgument(caller, "embeddings", embeddings, is.satisfying("matrices by name", areMatrices));
  const rules = { components: is.boolean().or(false) } satisfies Rules<FindMapsOptions>;
  const { components } = readOptions(caller, options, rules);
  return Object.entries(matrices)
    .map(([name, matrix]) => ({ name, rank: rankOf(name, matrix) }))
    .filter(({ rank }) => rank !== RANKS.none && (components || rank !== RANKS.components))
    .sort((a, b) => isSuperseded(a.name) - isSuperseded(b.name) || a.rank - b.rank)
    .map(({ name }) => name);
}

function rankOf(name: string, { cols, data }: Matrix): number {
  if (cols < 2 || !data.some(Number.isFinite)) return RANKS.none;
  const known = MAP_WORDS.findIndex((word) => word.test(name));
  if (known >= 0 && cols <= 3) return known;
  if (COMPONENT_WORDS.test(name)) return RANKS.components;
  return cols === 2 && data.some((value) => value < 0 || value % 1 > 0) ? RANKS.plane : RANKS.none;
}

/** The library gives this ending to a map that a newer one has taken the name of. */
function isSuperseded(name: string): number {
  return Number(name.endsWith("_source"));
}

function areMatrices(value: unknown): value is Record<string, Matrix> {
  return isRecord(value) && Object.values(value).every((one) => isMatrix(one) && isList(one.data));
}
