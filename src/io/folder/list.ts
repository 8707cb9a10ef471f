// The files that go with one file of a matrix, on disk or on a server, and those of a folder on a server.
import type { Reading } from "../source/content.js";
import { baseName, folderName, type SourceFile } from "../source/file.js";
import { filesInFolder } from "../source/locate.js";
import { Server } from "../source/server.js";
import { isMatrixName, LAYOUTS, fileNamesOf, prefixOf, TENX } from "./layouts.js";

/** Where a server, which cannot be asked for a list, may have a matrix below a folder. */
const USUAL_SUBFOLDERS = ["filtered_feature_bc_matrix/", "outs/filtered_feature_bc_matrix/"];

/** Whether a file stands for a matrix with its companions. */
export function standsForMatrix(name: string): boolean {
  return isMatrixName(name) || prefixOf(name, [...TENX.features, ...TENX.barcodes]) !== undefined;
}

/** One of the files of a matrix, with the others. */
export async function withCompanions(reading: Reading, file: SourceFile): Promise<SourceFile[]> {
  const isMatrix = isMatrixName(file.name);
  const names = LAYOUTS.flatMap((layout) => {
    const prefix = prefixOf(file.name, isMatrix ? layout.matrix : [...layout.features, ...layout.barcodes]);
    return prefix === undefined ? [] : [fileNamesOf(layout, prefix).filter((name) => !isMatrix || !isMatrixName(name))];
  });
  const given = isMatrix ? [file] : [];
  if (file.origin instanceof URL) {
    const server = new Server(reading, new URL(`./${file.origin.search}`, file.origin));
    // The prefix is a part of a URL, and the server encodes the names that it is given.
    const decoded = names.map((ofLayout) => ofLayout.map(decodePercents));
    return [...given, ...(await server.firstFound(decoded))];
  }
  const folder = folderName(file.name);
  const siblings = await filesInFolder(reading.caller, folder || ".");
  const wanted = new Set(names.flat().map((name) => name.toLowerCase()));
  const isMeant = (name: string): boolean => wanted.has(name.toLowerCase()) || name === baseName(file.name);
  return siblings.filter(({ name }) => isMeant(baseName(name)));
}

function decodePercents(text: string): string {
  return new URLSearchParams(`=${text.replaceAll("+", "%2B").replaceAll("&", "%26")}`).get("") ?? text;
}

/** The files of the first usual layout that a server has in a folder. */
export function searchServer(server: Server): Promise<SourceFile[]> {
  const below = USUAL_SUBFOLDERS.map((folder) => fileNamesOf(TENX, folder));
  const [tenx, ...others] = LAYOUTS.map((layout) => fileNamesOf(layout));
  return server.firstFound([tenx, ...below, ...others]);
}
