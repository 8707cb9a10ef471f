// From a source or from counts in memory to a study, whose values have been checked.
import {
  type AsyncSteps,
  choose,
  type Diagnostic,
  EigengeneError,
  is,
  leaveOut,
  note,
  option,
  say,
  set,
  type Steps,
  warning,
  type Words,
} from "../core/index.js";
import {
  type CountBlock,
  type CountSet,
  hasSamples,
  listNames,
  loadSamples,
  narrowStudy,
  type PackedCounts,
  READ_COUNTS_OPTIONS,
  type ReadCountsOptions,
  SPILL_OPTIONS,
  type SpillOptions,
  STUDY_OPTIONS,
  type StudyOptions,
  type StudyRequest,
  unpackBlock,
  withStoredAntibodies,
} from "../io/index.js";
import { logBaseOf } from "./log-base.js";
import type { Executor } from "./passes/pass.js";
import type { Phases } from "./progress.js";
import { type CellRecipe, defaultsOf } from "./recipes.js";
import { restoreStudy, startAfresh } from "./saved/restore.js";
import { type DescribedOption, type Given, overlaid } from "./step.js";
import { Study } from "./study.js";
import { viewOf } from "./view.js";

export interface OpenCellsOptions extends ReadCountsOptions, StudyOptions, SpillOptions {
  /**
   * `"scanpy"` takes the steps of scanpy's tutorial and no others, to compare with its results. It fits no limits,
   * looks for no doublets, heeds no samples, and leaves Leiden's clusters as they are. An option that is given stands
   * over either recipe. By default `"default"`, or the recipe of a saved study.
   */
  recipe?: CellRecipe;
  /**
   * What the values are. Values that are not whole numbers are refused unless this is given, so that nothing is
   * normalised twice. `"logNormalized"` values are logarithms of 1 + x, and are not normalised again. Negative values
   * are always refused.
   */
  input?: "counts" | "logNormalized";
  /**
   * The base of `"logNormalized"` values. Results are in natural logarithms whatever it is. By default, what an AnnData
   * file states in `uns.log1p.base`; or else the one of e, 2 and 10 in which most cells' two lowest values are as 1 to
   * 2; or else e.
   */
  logBase?: number;
}

export const OPEN_RULES = {
  recipe: is.oneOf("default", "scanpy").optional(),
  input: is.oneOf("counts", "logNormalized").optional(),
  logBase: is.number({ above: 1 }).optional(),
  ...READ_COUNTS_OPTIONS,
  ...STUDY_OPTIONS,
  ...SPILL_OPTIONS,
};

/** What a command or a form says of them. */
export const OPEN_HELP: Record<
  Exclude<keyof OpenCellsOptions, "onProgress" | "signal">,
  Omit<DescribedOption<unknown>, "rule">
> = {
  recipe: {
    takes: "name",
    help: "default, or scanpy for the steps of its tutorial and no others",
    usual: "default, or that of a saved study",
  },
  samplesBy: {
    takes: "column",
    help: "the annotation that tells the samples of one file apart, or none",
    usual: "one titled such as sample",
  },
  where: { takes: "conditions", help: "take only the cells with this label" },
  layer: { takes: "name", help: "which matrix to read: X, raw or a layer", usual: "the one that holds counts" },
  sample: { takes: "prefix", help: "which sample to read alone, where the source holds several" },
  genome: { takes: "name", help: "which genome to read, where the source holds several" },
  featureType: { takes: "name", help: "which features to read: a type, or all", usual: "the genes" },
  cellsIn: { takes: "axis", help: "rows or columns: where a table has its cells, if its names do not tell" },
  keep: { takes: "list", help: "a table's rows or columns that are counts, though they look like totals or ids" },
  setAside: { takes: "list", help: "a table's rows or columns of numbers that are not counts" },
  input: { takes: "kind", help: "counts or logNormalized; needed where the values are not whole numbers" },
  logBase: { takes: "number", help: "the base of log-normalised values", usual: "as the file or the values tell" },
  spillAfter: {
    takes: "size",
    help: "how much memory the counts may take before they go to a temporary file",
    usual: "256M",
  },
  spillFolder: { takes: "folder", help: "where to put that file", usual: "the system's temporary folder" },
};

export const OPEN_PHASES = { read: [0, 0.95], pack: [0.95, 0.99], check: [0.99, 1] } satisfies Phases;

/** Beyond this, float64 cannot tell a whole number from any other. */
const LARGEST_COUNT = 2 ** 53;

/** `log2` of the largest count. The logarithm of a normalised count is far below it, and raw counts seldom are. */
const LARGEST_LOGARITHM = 53;

export interface OpenRequest extends StudyRequest, Pick<OpenCellsOptions, "logBase" | "recipe"> {
  /** Whether the steps of a saved study are to stand. */
  resume?: boolean;
}

/** `options` are those that the user has given for the steps, which stand over the recipe's. */
export async function* openStudy(
  caller: string,
  source: unknown,
  request: OpenRequest,
  executor: Executor,
  options: Given = {},
): AsyncSteps<Study> {
  if (request.logBase !== undefined && request.input !== "logNormalized") {
    const remedies = [set("input", "logNormalized"), leaveOut("logBase")];
    throw new EigengeneError("invalid-option", caller, say`${option("logBase")} is for logarithms.`, remedies);
  }
  function* inspect(packed: PackedCounts): Steps<void> {
    // A record says what the values are.
    if (!packed.record) yield* checkCounts(caller, packed, request.input);
  }
  const loaded = yield* loadSamples(caller, source, { ...request, inspect, withRecord: true });
  const { record, ...read } = withStoredAntibodies(loaded, request.shelf);
  const restored = record && restoreStudy(read, record, executor, request);
  const saved = restored instanceof Study ? restored : undefined;
  const savedInput = saved && (saved.whole.logged ? "logNormalized" : "counts");
  const input = request.input ?? savedInput;
  if (record) yield* checkCounts(caller, { ...read, blocks: read.parts[0].blocks }, input);

  const savedBase = saved?.whole.logged ? (saved.whole.logBase ?? Math.E) : undefined;
  const logBase = request.logBase ?? savedBase;
  const hasSameValues = input === savedInput && logBase === savedBase;
  const hasSameSamples = saved && (request.samplesBy === undefined || hasSamples(saved.source, request.samplesBy));
  if (saved && request.resume && hasSameValues && hasSameSamples && !request.where) return saved;

  const start = saved
    ? startAfresh(caller, saved, request)
    : startOf(caller, read, request, restored as Diagnostic | undefined);
  const logged = input === "logNormalized";
  const checked = input ? checkMixture(caller, start.source, logged) : start.source;
  const counts = logged && !hasSameValues ? withLogBase(caller, checked, logBase) : checked;
  const defaults = overlaid(start.defaults, options);
  return new Study({ source: counts, whole: viewOf(counts, logged), executor, defaults });
}

/** For any source but a saved study. `refusal` says why its record is of no use. */
function startOf(
  caller: string,
  read: CountSet,
  request: OpenRequest,
  refusal?: Diagnostic,
): Pick<Study, "source" | "defaults"> {
  const { recipe = "default" } = request;
  const told = refusal ? { ...read, diagnostics: [...(read.diagnostics ?? []), refusal] } : read;
  const source = narrowStudy(caller, told, { ...request, guessesSamples: recipe !== "scanpy" });
  return { source, defaults: defaultsOf(recipe) };
}

type Checked = Omit<PackedCounts, "cellNames"> & Pick<CountSet, "cellNames">;

function* checkCounts(caller: string, packed: Checked, input: OpenCellsOptions["input"]): Steps<void> {
  const { blocks, cellNames, geneNames } = packed;
  if (cellNames.length === 0 || geneNames.length === 0) {
    const problem = say`the counts are empty (${{ cells: cellNames.length }} cells × ${{ genes: geneNames.length }} genes).`;
    throw new EigengeneError("degenerate-data", caller, problem, ["check the source"]);
  }
  for (const [index, block] of blocks.entries()) {
    if (block.unusual || input === "logNormalized") requireValues(caller, packed, block, input);
    yield { step: "check", done: index + 1, total: blocks.length };
  }
}

/** One `input` holds for all the files. Estimated counts may be fractions, but logarithms are never all whole. */
function checkMixture(caller: string, counts: CountSet, logged: boolean): CountSet {
  const { parts, samples, diagnostics = [] } = counts;
  const whole = parts.filter(({ blocks }) => !blocks.some(({ unusual }) => unusual));
  if (whole.length === 0 || whole.length === parts.length) return counts;
  const names = new Set(whole.map(({ firstCell }) => samples?.levels[samples.codes[firstCell]]));
  const which = samples ? say`${{ samples: [...names] }}` : "some samples";
  if (logged) {
    const problem = say`the values are whole numbers in ${which}, so those are counts, and only the others are logarithms.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["use the counts of all"]);
  }
  const problem = say`The values are whole numbers only in ${which}, so the others may have been normalised and these not.`;
  return { ...counts, diagnostics: [...diagnostics, warning("values-mixed", problem, "use the counts of all")] };
}

function withLogBase(caller: string, counts: CountSet, given?: number): CountSet {
  const { diagnostics = [] } = counts;
  const logBase = given ?? counts.logBase ?? baseShown(caller, counts) ?? Math.E;
  if (logBase === Math.E) return { ...counts, logBase: undefined };
  const problem = say`The values are logarithms to the base ${{ logBase }}, and were converted to natural ones.`;
  return { ...counts, logBase, diagnostics: [...diagnostics, note("log-base", problem)] };
}

/** Each file was normalised by itself, and perhaps by another tool. */
function baseShown(caller: string, { parts, geneNames, samples }: CountSet): number | undefined {
  const shown = parts.flatMap(({ blocks, firstCell }) => {
    const base = logBaseOf(unpackBlock(caller, blocks[0], geneNames.length));
    return base === undefined ? [] : { base, sample: samples?.levels[samples.codes[firstCell]] ?? "" };
  });
  const other = shown.find(({ base }) => base !== shown[0].base);
  if (!other) return shown[0]?.base;
  const problem = say`the values of the samples ${{ samples: [shown[0].sample, other.sample] }} are logarithms to different bases.`;
  throw new EigengeneError("invalid-argument", caller, problem, ["use their counts"]);
}

/** What is wrong with a value, and the remedy. */
function faultOf(value: number, input: OpenCellsOptions["input"]): [string, Words] | undefined {
  if (!Number.isFinite(value)) return ["Every value must be finite.", "fill it in or drop the cell"];
  if (value < 0) return ["Neither counts nor their log1p can be negative.", "use the data from before it was scaled"];
  if (input === "logNormalized") {
    return value > LARGEST_LOGARITHM ? ["That is too large for a logarithm.", choose("input", ["counts"])] : undefined;
  }
  if (value > LARGEST_COUNT) return ["That is too large for a count.", "check the source"];
  if (input === "counts" || Number.isInteger(value)) return undefined;
  const inputs = value > LARGEST_LOGARITHM ? ["counts"] : ["logNormalized", "counts"];
  return ["Counts are whole numbers.", say`${choose("input", inputs)} to say what these are`];
}

function requireValues(caller: string, names: Checked, block: CountBlock, input: OpenCellsOptions["input"]): void {
  const { rowPointers, colIndices, values } = unpackBlock(caller, block, names.geneNames.length);
  // Scaled values are not whole either, but it is their sign that tells what to do.
  const firstNegative = values.findIndex((value) => value < 0);
  for (let at = Math.max(0, firstNegative); at < values.length; at++) {
    const value = values[at];
    const [fault, remedy] = faultOf(value, input) ?? [];
    if (!fault || !remedy) continue;
    const cell = listNames(names.cellNames)[block.firstCell + rowPointers.findIndex((pointer) => pointer > at) - 1];
    const problem = say`cell ${{ cell }} has ${{ value }} for gene ${{ gene: names.geneNames[colIndices[at]] }}. ${fault}`;
    // A file whose X has been normalised or scaled often has what came before under another name.
    const layers = names.layers?.filter((name) => name !== names.layer) ?? [];
    const another = say`${choose("layer", layers)} to read another matrix than ${{ layer: names.layer }}`;
    const code = Number.isFinite(value) ? "invalid-argument" : "non-finite";
    throw new EigengeneError(code, caller, problem, layers.length > 0 ? [remedy, another] : [remedy]);
  }
}
