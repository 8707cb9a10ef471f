// From what a user passes to the store, the matrix or the table that it stands for.
import { type AsyncSteps, type Diagnostic, EigengeneError, say } from "../core/index.js";
import { chooseOne } from "./counts/names.js";
import {
  archivesAmong,
  type CountsCandidate,
  findCandidates,
  isStoreName,
  mayHoldCounts,
  rFilesAmong,
} from "./folder/candidates.js";
import { type SampleChoice, chooseCandidate, sampleNames } from "./folder/choose.js";
import { type MatrixFiles, requireCompanions } from "./folder/layouts.js";
import { searchServer, standsForMatrix, withCompanions } from "./folder/list.js";
import { noteOnUnopened, noteOnUnsearched, searchFolder } from "./folder/search.js";
import { openHdf5File, openZip } from "./open-file.js";
import { asRFile, R_ENDING, type RFile } from "./r/content.js";
import type { RSource } from "./r/layout.js";
import { readContent, readHead, type Reading } from "./source/content.js";
import { fileName, folderName, invalidFile, refusalOf, type SourceFile } from "./source/file.js";
import { type Format, formatOf, READABLE_KINDS, TABLE_NAME } from "./source/format.js";
import { filesInFolder, filesOf, isFolder, placeOf } from "./source/locate.js";
import { Server } from "./source/server.js";
import { filesInTar } from "./source/tar.js";
import type { Store } from "./store/store.js";
import { findZarrRoot, keysInFolder, keysOfFiles } from "./zarr/keys.js";
import { keysOnServer } from "./zarr/server.js";
import { openZarr } from "./zarr/store.js";

/** GEO's archive of a study may hold one for each sample. */
const MOST_NESTED_ARCHIVES = 2;

export type OpenedSource = ({ store: Store } | { matrix: MatrixFiles } | { table: SourceFile } | { saved: RSource }) & {
  /** The genome that is still to be picked from the features. */
  genome?: string;
  /** What was chosen for the user. */
  diagnostics: Diagnostic[];
};

/** A folder or an archive of several samples, none of which has been chosen. */
interface Several {
  samples: { sample: string; open(): AsyncSteps<OpenedSource> }[];
  diagnostics: Diagnostic[];
}

type OneOrSeveral = OpenedSource | Several;

interface SourceSearch extends Reading, SampleChoice {
  /** How many archives have been entered. */
  depth: number;
}

export async function* openOneSample(
  reading: Reading,
  source: unknown,
  choice: SampleChoice,
): AsyncSteps<OpenedSource> {
  return onlyOne(reading.caller, yield* openSamples(reading, source, choice));
}

function onlyOne(caller: string, found: OneOrSeveral): OpenedSource {
  const names = "samples" in found ? found.samples.map(({ sample }) => sample) : [""];
  chooseOne(caller, "sample", undefined, names);
  return found as OpenedSource;
}

export async function* openSamples(
  reading: Reading,
  source: unknown,
  { sample, genome }: SampleChoice,
): AsyncSteps<OneOrSeveral> {
  const { caller } = reading;
  const search = { ...reading, sample, genome, depth: 0 };
  const place = placeOf(source);
  const folder = typeof place === "string" && (await isFolder(caller, place)) ? place : undefined;
  const files = folder ? await filesInFolder(caller, folder) : filesOf(caller, source);

  const root = place instanceof URL ? undefined : findZarrRoot(files.map(({ name }) => name));
  if (root !== undefined) {
    const keys = place ? keysInFolder(caller, folder ?? (root || ".")) : keysOfFiles(caller, files, root);
    const beside = findCandidates(files.filter(({ name }) => !name.startsWith(root))).map(({ file }) => file.name);
    return { ...asOnlySample(search, await openZarr(caller, keys)), diagnostics: noteOnUnopened(beside) };
  }
  if (folder) {
    const searched = await searchFolder(caller, folder, files);
    const below = await noteOnUnsearched(caller, folder, searched);
    const opened = yield* openAmong(search, searched, folder);
    return { ...opened, diagnostics: [...opened.diagnostics, ...below] };
  }
  if (files.length !== 1) return yield* openAmong(search, files, "the source");

  const [file] = files;
  const isOnServer = place instanceof URL && place.protocol.startsWith("http");
  if (standsForMatrix(file.name)) {
    const found = isOnServer || typeof place === "string" ? await withCompanions(reading, file) : files;
    // With nothing beside it, the address itself is likely wrong, and reading it says so.
    if (isOnServer && found.length === 1) await formatOfFile(reading, file);
    if (findCandidates(found).length > 0) return yield* openAmong(search, found, folderName(file.name));
  }
  // Such a file is not opened here, since it may be a pipe.
  if (TABLE_NAME.test(file.name)) return { table: file, genome, diagnostics: [] };
  if (isStoreName(file.name) && findCandidates(files).length > 0) return yield* openAmong(search, files, file.name);
  return yield* isOnServer ? openOnServer(search, file, place) : openFile(search, file);
}

/** An address whose name says nothing may be that of a file or of a folder. */
async function* openOnServer(search: SourceSearch, file: SourceFile, url: URL): AsyncSteps<OneOrSeveral> {
  const format = await formatOfFile(search, file).catch((error: EigengeneError) => error);
  if (!(format instanceof Error) && format !== "text") return yield* openFile(search, file, format);
  const server = new Server(search, url);
  const keys = await keysOnServer(search.caller, server);
  if (keys) return asOnlySample(search, await openZarr(search.caller, keys));
  const files = await searchServer(server);
  if (files.length === 0 && !url.pathname.endsWith("/")) {
    if (format === "text") return yield* openFile(search, file, format);
    if (format.code === "invalid-file") throw format;
  }
  return yield* openAmong(search, files, file.name);
}

async function* openAmong(search: SourceSearch, files: SourceFile[], place: string): AsyncSteps<OneOrSeveral> {
  const { caller } = search;
  const candidates = findCandidates(files);
  if (candidates.length === 0) {
    const problem = say`found no matrix.mtx in ${fileName(place)}, and no .h5, .h5ad, .loom, .rds or Zarr store. ${READABLE_KINDS}`;
    const remedy = search.depth > 0 ? "if it holds a table or a Zarr store, unpack it" : "name a table by its file";
    const code = search.depth > 0 ? "invalid-file" : "file-access";
    throw new EigengeneError(code, caller, problem, [remedy]);
  }
  const isLoneArchive = candidates.length === 1 && archivesAmong([candidates[0].file]).length > 0;
  if (isLoneArchive) return yield* openFile(search, candidates[0].file);

  // Beside an aligner's matrix, an R file is somebody's analysis of it.
  const others = [...archivesAmong(files), ...(candidates.some(({ matrix }) => matrix) ? [] : rFilesAmong(files))];
  const unopened = others.filter((other) => !candidates.some(({ file }) => file === other));
  const passedOver = noteOnUnopened(unopened.map(({ name }) => name));
  const names = search.sample === undefined ? sampleNames(candidates) : [];
  if (names.length < 2) {
    const found = yield* openChosen(search, candidates);
    return { ...found, diagnostics: [...found.diagnostics, ...passedOver] };
  }
  const samples = names.map((sample) => ({
    sample,
    async *open(): AsyncSteps<OpenedSource> {
      return onlyOne(caller, yield* openChosen({ ...search, sample }, candidates));
    },
  }));
  return { samples, diagnostics: passedOver };
}

async function* openChosen(search: SourceSearch, candidates: CountsCandidate[]): AsyncSteps<OneOrSeveral> {
  const { caller } = search;
  const { chosen, addends, genome, diagnostics } = chooseCandidate(caller, candidates, search);
  if (chosen.matrix) return { matrix: { ...requireCompanions(caller, chosen.matrix), addends }, genome, diagnostics };
  const opened = yield* openFile({ ...search, sample: undefined, genome }, chosen.file);
  return { ...opened, diagnostics: [...diagnostics, ...opened.diagnostics] };
}

async function formatOfFile(reading: Reading, file: SourceFile): Promise<Format | RFile> {
  const head = await readHead(readContent(reading, file));
  const format = (await asRFile(reading, file, head)) ?? formatOf(head, refusalOf(reading.caller, file.name));
  // An archive whose first file is a workbook starts much as one does.
  return format === "workbook" && /\.zip$/i.test(file.name) ? "zip" : format;
}

async function* openFile(search: SourceSearch, file: SourceFile, format?: Format | RFile): AsyncSteps<OneOrSeveral> {
  const { caller } = search;
  format ??= await formatOfFile(search, file);
  if (typeof format === "object") {
    return { saved: { ...format, sample: search.sample }, genome: search.genome, diagnostics: [] };
  }
  if (format === "hdf5") return asOnlySample(search, yield* openHdf5File(search, file));
  if (format === "tar" || format === "zip") {
    if (search.depth === MOST_NESTED_ARCHIVES) throw invalidFile(caller, file, "is deep in archives.", "unpack them");
    const content = format === "tar" ? yield* filesInTar(search, file, mayHoldCounts) : yield* openZip(search, file);
    if (!Array.isArray(content)) return asOnlySample(search, content);
    return yield* openAmong({ ...search, depth: search.depth + 1 }, content, file.name);
  }
  if (R_ENDING.test(file.name)) throw invalidFile(caller, file, `does not start as R's files do. ${READABLE_KINDS}`);
  if (!isStoreName(file.name)) return { table: file, genome: search.genome, diagnostics: [] };
  throw invalidFile(caller, file, `is neither an HDF5 nor a zip file. ${READABLE_KINDS}`);
}

function asOnlySample({ caller, sample, genome }: SourceSearch, store: Store): OpenedSource {
  if (sample) store.close?.();
  chooseOne(caller, "sample", sample, [""]);
  return { store, genome, diagnostics: [] };
}
