// Which of the objects in an R file to read.
import { choose, type Diagnostic, note, say } from "../../core/index.js";
import { chooseOne } from "../counts/names.js";
import type { Refusal } from "../source/file.js";
import { experimentObject, isExperiment } from "./experiment.js";
import { GENES } from "./layer.js";
import { dimensionNames, matrixOf } from "./matrix.js";
import type { CellObject } from "./object.js";
import type { Parsed } from "./parse.js";
import { isSeurat, seuratObject } from "./seurat.js";
import { classesOf, itemsOf, type RValue } from "./values.js";

export function chooseObject(
  caller: string,
  refusal: Refusal,
  parsed: Parsed,
  sample?: string,
): { object: CellObject; diagnostics: Diagnostic[] } {
  const saved = parsed.isWorkspace ? [...itemsOf(parsed.root)] : [["", parsed.root] as const];
  // `SplitObject` and `Read10X` give lists.
  const found = saved.flatMap(([name, value]) => {
    if (isReadable(value)) return [[name, value] as const];
    const items = [...itemsOf(value)].filter(([, item]) => isReadable(item));
    return items.map(([inner, item]) => [name ? `${name}/${inner}` : inner, item] as const);
  });
  if (found.length === 0) {
    const classes = [...new Set(saved.flatMap(([, value]) => classesOf(value).slice(0, 1)))];
    const held = classes.length > 0 ? say` It has the classes ${{ classes }}.` : "";
    throw refusal(
      say`holds no Seurat object, SingleCellExperiment or matrix with names for its rows and columns.${held}`,
      ["in R, save one of those with saveRDS"],
    );
  }

  const names = found.map(([name]) => name);
  const read = chooseOne(caller, "sample", sample, sample === undefined ? likeliest(found) : names);
  const others = sample === undefined ? names.filter((name) => name !== read) : [];
  const diagnostics =
    others.length > 0
      ? [
          note(
            "object-chosen",
            say`Read the object ${{ read }}, and not ${{ others }}.`,
            say`${choose("sample", others)} to read another`,
          ),
        ]
      : [];
  const [, value] = found[names.indexOf(read)];
  if (isSeurat(value)) return { object: seuratObject(value), diagnostics };
  return { object: isExperiment(value) ? experimentObject(value, parsed) : bareObject(value), diagnostics };
}

/** The names of the best kind of object that there is. Several of a kind may be samples, of which none stands for all. */
function likeliest(found: (readonly [name: string, value: RValue])[]): string[] {
  const analyses = found.filter(([, value]) => isSeurat(value) || isExperiment(value));
  const genes = found.filter(([name]) => name.endsWith(GENES));
  return (analyses.length > 0 ? analyses : genes.length > 0 ? genes : found).map(([name]) => name);
}

function isReadable(value: RValue): boolean {
  if (isSeurat(value) || isExperiment(value)) return true;
  const [features, cells] = matrixOf(value) ? dimensionNames(value) : [];
  return features !== undefined && cells !== undefined;
}

function bareObject(matrix: RValue): CellObject {
  const [features = [], cellNames = []] = dimensionNames(matrix);
  const assay = { features, featureData: {}, layers: new Map([["counts", [{ matrix }]]]) };
  return { cellNames, cellData: {}, assays: new Map([["RNA", assay]]), embeddings: new Map() };
}
