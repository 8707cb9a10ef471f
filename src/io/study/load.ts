// From any source of a study to one set of counts.
import { type AsyncSteps, is, isRecord, mapAsyncProgress, type Rules, type Steps } from "../../core/index.js";
import { pickAnnotations } from "../counts/annotations.js";
import type { PackedCounts } from "../counts/block.js";
import { packNames } from "../counts/cell-names.js";
import { chooseOne } from "../counts/names.js";
import type { Request } from "../counts/request.js";
import { type CellSource, isInMemory, loadCounts } from "../load-counts.js";
import { openSamples } from "../open-source.js";
import { readOpened } from "../read-source.js";
import { forSample } from "../samples/sheet.js";
import { isFolder, placeOf } from "../source/locate.js";
import { antibodyType, withAntibodies } from "./antibodies.js";
import { rowsWhere, type Where, withSampleColumn } from "./columns.js";
import { joinReadSamples, type ReadSample } from "./join.js";
import { type Listing, listSamples } from "./listed.js";
import { type CountSet, pickCells, setOf } from "./set.js";

/** A sample, its counts, and anything else that describes it, such as its donor and its condition. */
export interface SampleEntry {
  sample: string;
  source: CellSource;
  [column: string]: unknown;
}

/** The counts of one sample, a sample sheet, a folder of samples, or a list of them. */
export type StudySource = CellSource | SampleEntry[];

export interface StudyOptions {
  /**
   * The annotation that tells the samples of one file apart, or `"none"` to treat its cells as one sample. By default
   * it is one with a title such as `sample` or `orig.ident`, if that gives every cell a sample and the samples have 20
   * cells on average.
   */
  samplesBy?: string;
  /**
   * Takes only the cells that have these labels, such as `{ type: "T" }` or `{ type: ["T", "NK"] }`. A label that no
   * cell has is an error. By default, all cells.
   */
  where?: Where;
}

function isWhere(value: unknown): value is Where {
  const isLabel = (label: unknown): boolean => ["string", "number", "boolean"].includes(typeof label);
  return isRecord(value) && Object.values(value).every((labels) => [labels].flat().every(isLabel));
}

export const WHERE = is.satisfying('labels by annotation, such as { type: "T" }', isWhere);

export const STUDY_OPTIONS = {
  samplesBy: is.string().optional(),
  where: WHERE.optional(),
} satisfies Rules<StudyOptions>;

export interface StudyRequest extends Request, StudyOptions {
  /** Whether a column that is titled as samples are is taken for that. */
  guessesSamples?: boolean;
  /** Sees each sample once it is read, and may refuse it by throwing. */
  inspect?(counts: PackedCounts): Steps<void>;
  /** Has a sample read by another process, with `readOneSample`, and gives the wait for that. */
  readElsewhere?(caller: string, place: SamplePlace, request: Request): AsyncSteps<PackedCounts>;
  /** Stands between the caller and the whole reading, which it may know the outcome of. */
  remember?(read: () => AsyncSteps<CountSet>): AsyncSteps<CountSet>;
}

/** A path or an address. Where that is of a folder of several samples, `sample` names the one. */
export interface SamplePlace {
  source: string;
  sample?: string;
}

export async function* readOneSample(
  caller: string,
  { source, sample }: SamplePlace,
  request: Request,
): AsyncSteps<PackedCounts> {
  if (sample === undefined) return yield* loadCounts(caller, source, request);
  const reading = { caller, signal: request.signal };
  const opened = yield* openSamples(reading, source, request);
  const samples = "samples" in opened ? opened.samples : [];
  const name = chooseOne(
    caller,
    "sample",
    sample,
    samples.map((one) => one.sample),
  );
  return yield* readOpened(reading, yield* samples.filter((one) => one.sample === name)[0].open(), request);
}

interface Reader {
  sample: string;
  read(): AsyncSteps<PackedCounts>;
}

export async function* loadStudy(caller: string, source: unknown, request: StudyRequest): AsyncSteps<CountSet> {
  return narrowStudy(caller, yield* loadSamples(caller, source, request), request);
}

/** The cells that are wanted, with their samples. */
export function narrowStudy(
  caller: string,
  all: CountSet,
  request: StudyOptions & Pick<StudyRequest, "guessesSamples">,
): CountSet {
  const { where, samplesBy, guessesSamples } = request;
  const wanted = where ? pickCells(all, rowsWhere(caller, all.cellData, all.cellNames.length, where)) : all;
  return withSampleColumn(caller, wanted, samplesBy, guessesSamples);
}

export async function* loadSamples(caller: string, source: unknown, request: StudyRequest): AsyncSteps<CountSet> {
  const read = (): AsyncSteps<CountSet> => loadFeatures(caller, source, request);
  const genes = yield* request.remember?.(read) ?? read();
  const featureType = antibodyType(genes);
  if (!featureType) return genes;
  const again = { ...request, featureType, inspect: undefined, admit: undefined, withEmbeddings: false };
  return withAntibodies(genes, (asker, signal) => loadFeatures(asker, source, { ...again, signal }));
}

async function* loadFeatures(caller: string, source: unknown, request: StudyRequest): AsyncSteps<CountSet> {
  async function* inspected(reading: AsyncSteps<PackedCounts>): AsyncSteps<PackedCounts> {
    const counts = yield* reading;
    if (request.inspect) yield* request.inspect(counts);
    return counts;
  }
  if (isInMemory(source)) return setOf(yield* inspected(loadCounts(caller, source, request)));

  const reading = { caller, signal: request.signal };
  const each = { ...request, withEmbeddings: false, withRecord: false, sample: undefined };
  const listing = yield* listSamples(reading, source);
  if (listing) {
    const { samples, described } = onlySample(caller, listing, request.sample);
    const readers = samples.map(({ sample, source }) => {
      const place = placeOf(source);
      const started = place && request.readElsewhere?.(caller, { source: String(place) }, each);
      return { sample, read: () => inspected(started || loadCounts(caller, source, each)) };
    });
    return joinReadSamples(caller, yield* readEach(readers), described);
  }
  const opened = yield* openSamples(reading, source, request);
  if (!("samples" in opened)) return setOf(yield* inspected(readOpened(reading, opened, request)));
  // Any other source of several is an archive, which each worker would have to unpack.
  const folder = request.readElsewhere && typeof source === "string" && (await isFolder(caller, source)) && source;
  const readers = opened.samples.map(({ sample, open }) => {
    const started = folder && request.readElsewhere?.(caller, { source: folder, sample }, each);
    async function* read(): AsyncSteps<PackedCounts> {
      return yield* inspected(started || readOpened(reading, yield* open(), each));
    }
    return { sample, read };
  });
  const joined = joinReadSamples(caller, yield* readEach(readers));
  return { ...joined, diagnostics: [...opened.diagnostics, ...(joined.diagnostics ?? [])] };
}

function onlySample(caller: string, listing: Listing, wanted?: string): Listing {
  if (wanted === undefined) return listing;
  const names = listing.samples.map(({ sample }) => sample);
  const row = names.indexOf(chooseOne(caller, "sample", wanted, names));
  return { samples: [listing.samples[row]], described: pickAnnotations(listing.described, [row]) };
}

/** Its progress is one "read" from the first sample to the last. */
async function* readEach(readers: Reader[]): AsyncSteps<ReadSample[]> {
  const read: ReadSample[] = [];
  for (const [index, reader] of readers.entries()) {
    let share = 0;
    try {
      const counts = yield* mapAsyncProgress(reader.read(), ({ step, done, total }) => {
        if (step === "read") share = done / total;
        return { step: "read", done: index + share, total: readers.length };
      });
      read.push({ ...counts, sample: reader.sample, cellNames: packNames(counts.cellNames) });
    } catch (error) {
      throw forSample(error, reader.sample);
    }
  }
  return read;
}
