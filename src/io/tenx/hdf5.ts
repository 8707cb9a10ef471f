// The HDF5 files that Cell Ranger writes. Version 2 has a group for each genome, and later ones the group "matrix".
import { choose, showList } from "../../core/index.js";
import { type Features, type GeneChoice, mayBeGene } from "../counts/genes.js";
import { chooseOne } from "../counts/names.js";
import { compressedMatrix } from "../store/matrix.js";
import type { StoreLayout } from "../store/read.js";
import { invalidStore, namesIn, readStrings, readStoredVector, requireNumbers, type Store } from "../store/store.js";

/** The layout of the file, if it is one of these. */
export async function tenxLayout(store: Store, { genome, featureType }: GeneChoice): Promise<StoreLayout | undefined> {
  if (await store.get("matrix/features")) {
    const features = await readFeatureGroup(store, "matrix/features");
    if (featureType === undefined) requireGenes(store, features);
    return groupLayout(store, "matrix", features);
  }

  const genomes: string[] = [];
  for (const name of await namesIn(store, "")) if (await store.get(`${name}/gene_names`)) genomes.push(name);
  if (genomes.length === 0) return undefined;
  const group = chooseOne(store.caller, "genome", genome, genomes);
  const ids = await readStrings(store, `${group}/genes`);
  const names = await readStrings(store, `${group}/gene_names`, ids.length);
  return groupLayout(store, group, { ids, names, genomes: ids.map(() => group) });
}

async function readFeatureGroup(store: Store, group: string): Promise<Features> {
  const ids = await readStrings(store, `${group}/id`);
  const optional = async (name: string): Promise<string[] | undefined> =>
    (await store.get(`${group}/${name}`)) && readStrings(store, `${group}/${name}`, ids.length);
  const types = await optional("feature_type");
  return { ids, names: (await optional("name")) ?? ids, types, genomes: await optional("genome") };
}

function requireGenes(store: Store, { types }: Features): void {
  if (!types?.length || types.some(mayBeGene)) return;
  const problem = `has no "Gene Expression" features, only ${showList([...new Set(types)])}`;
  throw invalidStore(
    store,
    problem,
    "pass the file of the gene expression library",
    choose("featureType", [...new Set(types), "all"]),
  );
}

/** The file calls its matrix features × barcodes and compresses the columns, so that each run is a cell. */
async function groupLayout(store: Store, group: string, features: Features): Promise<StoreLayout> {
  const [rows, cols] = requireNumbers(store, `${group}/shape`, await readStoredVector(store, `${group}/shape`, 2));
  return {
    cellNames: await readStrings(store, `${group}/barcodes`),
    cellData: {},
    layers: new Map([["X", async () => ({ matrix: compressedMatrix(store, group, "cells", cols, rows), features })]]),
  };
}
