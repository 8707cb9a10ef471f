// An R file as a layout. One pass takes its names and annotations, and finds its matrices; reading one is a second.
import { type AsyncSteps, type Diagnostic, type Matrix, type Steps, zeros } from "../../core/index.js";
import type { Annotations } from "../counts/annotations.js";
import type { Request } from "../counts/request.js";
import { ByteStream } from "../source/byte-stream.js";
import type { Reading } from "../source/content.js";
import { damagedFile, refusalOf } from "../source/file.js";
import type { StoreLayout } from "../store/read.js";
import { chooseObject } from "./choose.js";
import { readUnpacked, type RFile } from "./content.js";
import { Cursor } from "./cursor.js";
import { type Access, GENES, joinedLayer, type Member } from "./layer.js";
import { dimensionNames, matrixOf } from "./matrix.js";
import { type Assay, type CellObject, indicesAmong } from "./object.js";
import { parseR, type Treatment, type Treatments } from "./parse.js";
import { keptNumbers, withNaN } from "./values.js";

const SLOTS: Record<Treatment, string> = {
  keep:
    "p cells features meta.data meta.features hvg.info ident active.ident cell.embeddings colData int_colData " +
    "elementMetadata reducedDims dimnames Dimnames names levels row.names",
  locate: "assays",
  drop:
    "scale.data graphs neighbors snn images commands tools misc calc.params cluster.tree jackstraw feature.loadings " +
    "feature.loadings.projected gene.loadings gene.loadings.full SCTModel.list fragments annotation motifs metadata " +
    "unlistData rotation",
};

/** The types of features, as Cell Ranger has them, by the names that people give to assays. */
const ASSAY_TYPES: [RegExp, string][] = [
  [/^(ADT|CITE|prot(ein)?|antibody)/i, "Antibody Capture"],
  [/^(HTO|CMO|hash|multiplexing)/i, "Multiplexing Capture"],
  [/^(CRISPR|GDO)/i, "CRISPR Guide Capture"],
  [/^(ATAC|peaks)/i, "Peaks"],
];

/** Seurat's and Bioconductor's names for logarithms. */
const LOG_LAYERS = ["data", "logcounts"];

export interface RSource extends RFile {
  /** The object to read. */
  sample?: string;
}

export async function* rLayout(
  reading: Reading,
  source: RSource,
  { shelf, layer, withEmbeddings }: Request,
): AsyncSteps<StoreLayout & { diagnostics: Diagnostic[] }> {
  const { caller } = reading;
  const refusal = refusalOf(caller, source.file.name);
  const explain = (error: unknown): Error => damagedFile(caller, source.file, "R file", error);
  function explained<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw explain(error);
    }
  }

  const chunks = readUnpacked(reading, source);
  try {
    const input = new ByteStream(chunks);
    const parsed = yield* input.run(parseR(input, treatmentsOf(withEmbeddings), refusal));
    // The checksum comes last.
    await input.fill(input.available + 1);
    const { object, diagnostics } = chooseObject(caller, refusal, parsed, source.sample);
    const access: Access = { caller, refusal, explain, shelf, cursor: new Cursor(reading, source) };
    const { cellNames, cellData } = object;
    const layers: StoreLayout["layers"] = new Map();
    for (const [name, members] of readableLayers(object, layer)) {
      layers.set(name, async () => explained(() => joinedLayer(access, name, cellNames, members)));
    }
    const [counts] = layers.keys();
    const usual = { counts, logarithms: LOG_LAYERS.find((name) => layers.has(name)) ?? counts };
    async function* readEmbeddings(): AsyncSteps<Annotations["embeddings"]> {
      try {
        return yield* embeddingsOf(caller, object);
      } catch (error) {
        throw explain(error);
      }
    }
    return { cellNames, cellData, layers, usual, readEmbeddings, diagnostics };
  } catch (error) {
    throw explain(error);
  } finally {
    await chunks.return(undefined);
  }
}

function treatmentsOf(withEmbeddings = false): Treatments {
  const treatments = new Map<string, Treatment>();
  for (const treatment of ["keep", "locate", "drop"] as const) {
    for (const name of SLOTS[treatment].split(" ")) treatments.set(name, treatment);
  }
  return withEmbeddings ? treatments : treatments.set("cell.embeddings", "drop");
}

function featureTypeOf(assay: string): string {
  return ASSAY_TYPES.find(([pattern]) => pattern.test(assay))?.[1] ?? GENES;
}

/** The counts come first. */
function layerNames({ layers }: Assay): string[] {
  return [...layers.keys()].sort((a, b) => Number(b === "counts") - Number(a === "counts"));
}

/** The main assay's layers go by their own names, and another's as in "ADT/data". An assay that is `asked` for is its first. */
function readableLayers({ assays }: CellObject, asked?: string): Map<string, Member[]> {
  const [main] = assays.keys();
  const member = (name: string, layer: string): Member[] => {
    const assay = assays.get(name) as Assay;
    const parts = assay.layers.get(layer);
    return parts ? [{ assay, parts, type: featureTypeOf(name) }] : [];
  };
  const beside = [...assays.keys()].filter((name) => name !== main && featureTypeOf(name) !== GENES);
  const layers = new Map<string, Member[]>();
  for (const [name, assay] of assays) {
    for (const [at, layer] of layerNames(assay).entries()) {
      const others = name === main ? beside.flatMap((other) => member(other, layer)) : [];
      const members = [
        ...member(name, layer),
        ...others.filter(({ parts }) => parts.every(({ matrix }) => matrixOf(matrix))),
      ];
      layers.set(name === main ? layer : `${name}/${layer}`, members);
      if (asked === `${name}/${layer}` || (asked === name && at === 0)) layers.set(asked, members);
    }
  }
  return layers;
}

/** Named as in AnnData. A cell that an embedding lacks has NaN. */
function* embeddingsOf(caller: string, { embeddings, cellNames }: CellObject): Steps<Annotations["embeddings"]> {
  const found: [string, Matrix][] = [];
  for (const [name, value] of embeddings) {
    const matrix = matrixOf(value);
    if (!matrix || matrix.sparse || matrix.rows === 0) continue;
    const { rows, cols } = matrix;
    const [rowNames, colNames] = dimensionNames(value);
    // Bioconductor goes by position, whatever names a matrix has kept.
    const named = rowNames?.length === rows ? indicesAmong(rowNames, cellNames) : undefined;
    const cells = rows === cellNames.length && named?.includes(-1) ? undefined : named;
    if (!cells && rows !== cellNames.length) throw new Error(`the embedding ${name} has ${rows} rows`);
    const embedding = zeros(caller, cellNames.length, cols);
    embedding.data.fill(NaN);
    let at = 0;
    for (const vector of matrix.values) {
      for (const coordinate of withNaN(keptNumbers(vector) ?? new Float64Array())) {
        const cell = cells ? cells[at % rows] : at % rows;
        if (cell >= 0) embedding.data[cell * cols + Math.floor(at / rows)] = coordinate;
        at++;
      }
    }
    const usual = name.startsWith("X_") ? name : `X_${name.toLowerCase()}`;
    const key = found.some(([taken]) => taken === usual) ? name : usual;
    found.push([key, colNames?.length === cols ? { ...embedding, colNames } : embedding]);
    yield { step: "annotate", done: found.length, total: embeddings.size };
  }
  return Object.fromEntries(found);
}
