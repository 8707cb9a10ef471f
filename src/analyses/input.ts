// The user's files, read as a data frame or as a matrix.
import {
  EigengeneError,
  errorFrom,
  fact,
  factor,
  findMeasuredText,
  is,
  isRecord,
  leaveOut,
  note,
  option,
  readOptions,
  type Rules,
  say,
  similarLabels,
} from "../core/index.js";
import {
  type AnnotatedMatrix,
  type Columns,
  type ReadMatrixOptions,
  type ReadSamplesOptions,
  type ReadTableOptions,
  type SampleCounts,
  type Table,
  WITH_UNIT,
} from "../io/index.js";
import { type Analysis, mistake } from "./analysis.js";
import { type Annotated, swapping } from "./prepare/annotated.js";
import { FILE } from "./question.js";
import type { Script } from "./script.js";

/** The files of an analysis, and how to read them. */
export interface TableSource extends Pick<ReadSamplesOptions, "strand" | "threePrime"> {
  /** A path, or a file. Where a matrix is wanted, it may be a sheet that lists a file for each sample. */
  file: string | File;
  /** The files that a sheet lists, if `file` is that sheet and a `File` itself. */
  companions?: File[];
  /** For a sheet of salmon's or kallisto's files: the table by which transcripts are summed to genes. */
  tx2gene?: string | File;
  /** The reader's options for `file`. Each replaces one of its guesses. */
  reader?: ReadTableOptions & Pick<ReadMatrixOptions, "rowNames" | "keep" | "setAside">;
  /** A sample sheet. An error in reading it has the fact `inSampleSheet`, and its remedies are for `samplesReader`. */
  samples?: string | File;
  /** The reader's options for `samples`. */
  samplesReader?: ReadTableOptions;
  /** The samples to leave out, by name. */
  exclude?: string[];
  /**
   * Swaps the file's rows and columns. By default the observations are the rows, or the columns where a sample sheet
   * describes those. But `cluster` always takes the rows, and `de` takes the rows as genes.
   */
  transpose?: boolean;
}

const READER = is.satisfying("an object of options", isRecord).optional();

const SOURCE = {
  file: FILE,
  companions: is.arrayOf(is.satisfying("a File", (file): file is File => file instanceof File)).optional(),
  tx2gene: FILE.optional(),
  strand: is.oneOf("unstranded", "forward", "reverse").optional(),
  threePrime: is.boolean().optional(),
  reader: READER,
  samples: FILE.optional(),
  samplesReader: READER,
  exclude: is.arrayOf(is.string()).optional(),
  transpose: is.boolean().optional(),
} satisfies Rules<TableSource>;

export function readSource(caller: string, source: TableSource): TableSource {
  return readOptions(caller, source, SOURCE) as TableSource;
}

function isSaidToList({ companions, tx2gene, strand, threePrime }: TableSource): boolean {
  return Boolean(companions ?? tx2gene ?? strand ?? threePrime);
}

/** A row of totals is numbers, and says nothing of which way the table lies. */
export function hasLabels(colData: Columns): boolean {
  return Object.values(colData).some((column) => !(column instanceof Float64Array));
}

/** More labels than this are names, not groups. */
const MOST_LABELS = 50;

export class Input {
  /** Of the matrix, once it is read. `undefined` stands for false, so that the option is left out of the code. */
  transpose: true | undefined;
  hasSampleSheet: boolean;
  /** What was read, where the file turned out to be a sheet of the samples' own files. */
  listed?: SampleCounts;
  readonly excluded: string[];
  /** To be transposed or joined to a sample sheet, the file must be a matrix. */
  readonly isMatrix: boolean;
  private hasSheetOfRows = false;
  private readonly script: Script;
  private readonly source: TableSource;
  private readonly observationsIn: Analysis["observationsIn"];

  constructor(script: Script, source: TableSource, observationsIn?: Analysis["observationsIn"]) {
    const { transpose, samples, exclude, reader = {} } = source;
    this.script = script;
    this.source = source;
    this.observationsIn = observationsIn;
    this.transpose = transpose || undefined;
    this.excluded = exclude ?? [];
    this.hasSampleSheet = samples !== undefined;
    const signs = [this.transpose, samples, exclude, reader.rowNames, reader.keep, reader.setAside];
    this.isMatrix = signs.some((sign) => sign !== undefined) || isSaidToList(source);
  }

  /** A data frame, with a row for each observation. */
  async table(): Promise<Columns> {
    const { script, source } = this;
    if (!this.isMatrix) {
      const data = await script.define("data").readTable(source.file, { ...source.reader });
      return this.noteSpellings(await this.withoutUnits(data));
    }
    const x = await this.matrix();
    if (this.hasSampleSheet) this.turnToSamples(x);
    const { transpose } = this;
    const labels = (transpose ? x.colData : x.rowData) ?? {};
    if (this.hasSampleSheet && Object.keys(labels).length === 0) {
      const problem = say`${option("samples")} names the columns, not the rows.`;
      throw mistake(problem, swapping(transpose));
    }
    const values = await script.define("values").tidy(transpose ? await script.define("swapped").transpose(x) : x);
    return script.merge<Columns>("data", values, labels);
  }

  /**
   * The matrix as it lies in the file, with the sample sheet on whichever side it names. Of its `columns` of numbers,
   * those that are not named are left out, unless `isAlsoKept`. A sheet of the samples' files gives genes × samples.
   */
  async matrix(
    columns?: string[],
    isAlsoKept: (name: string) => boolean = () => false,
  ): Promise<AnnotatedMatrix | Annotated> {
    const { script } = this;
    const x = (await this.listsFiles()) ? await this.readListed() : await this.readMatrix(columns);
    script.note(...(x.diagnostics ?? []));

    const others = x.colNames?.filter((name) => isAlsoKept(name) && !columns?.includes(name)) ?? [];
    const chosen = columns ? await script.define("chosen").withColumns(x, [...columns, ...others]) : x;
    const kept = this.excluded.length > 0 ? await this.withoutExcluded(chosen) : chosen;
    if (this.source.samples === undefined) return kept;
    const described = await script.define("described").withSamples(kept, await this.sampleSheet());
    this.hasSheetOfRows = Object.keys(described.rowData).length > Object.keys(kept.rowData ?? {}).length;
    return described;
  }

  /** Takes the matrix's columns as the observations if it is they that are described or the rows are genes, unless the user has said. */
  turnToSamples({ colData = {} }: AnnotatedMatrix | Annotated, areRowsGenes = false): void {
    if (this.source.transpose !== undefined || this.hasSheetOfRows) return;
    const isDescribed = this.hasSampleSheet ? Object.keys(colData).length > 0 : hasLabels(colData);
    if (isDescribed || areRowsGenes) this.transpose = true;
  }

  private withoutExcluded(x: AnnotatedMatrix | Annotated): Promise<Annotated> {
    this.script.note(note("excluded", say`Left out, as asked: ${{ samples: this.excluded }}.`));
    return this.script.define("retained").withoutSamples(x, this.excluded);
  }

  private async listsFiles(): Promise<boolean> {
    if (isSaidToList(this.source)) return true;
    const { rowNames, keep, setAside, ...reader } = this.source.reader ?? {};
    // These say that it is a matrix, which may have a column "path" like any other.
    if ((rowNames ?? keep ?? setAside) !== undefined) return false;
    return (await this.script.aside.findSampleSheets(this.source.file, reader)).length > 0;
  }

  private async readListed(): Promise<SampleCounts> {
    const { script, source } = this;
    const { file, companions, tx2gene, strand, threePrime } = source;
    const { rowNames, keep, setAside, ...reader } = source.reader ?? {};
    const [stray] = Object.entries({ rowNames, keep, setAside }).find(([, value]) => value !== undefined) ?? [];
    if (stray) throw mistake("the file is a sheet of the samples' own files, not a matrix.", leaveOut(stray));

    // On disk the sheet finds its files by itself.
    const all = companions ? script.spellAs([file, ...companions], file) : file;
    this.listed = await script.define("file").readSamples(all, { ...reader, tx2gene, strand, threePrime });
    this.hasSampleSheet = true;
    // A sheet leaves no doubt which are the samples.
    this.transpose = (this.observationsIn !== "columns" && source.transpose !== false) || undefined;
    this.noteSpellings(this.listed.colData);
    return this.listed;
  }

  private async readMatrix(columns?: string[]): Promise<AnnotatedMatrix> {
    const { script } = this;
    const { file, reader = {} } = this.source;
    const { keep = [], setAside = [] } = reader;
    const x = await script.define("file").readMatrix(file, reader);
    // To ask for a column of numbers is to say that it is a measurement.
    const overruled = columns?.filter((name) => x.rowData?.[name] instanceof Float64Array && !setAside.includes(name));
    if (!overruled?.length) return x;
    return script.define("fuller").readMatrix(file, { ...reader, keep: [...keep, ...overruled] });
  }

  /** The table read again, if any of its columns are measurements that carry their unit, such as "99%". */
  private async withoutUnits(data: Table): Promise<Table> {
    const { file, reader = {} } = this.source;
    const measured = Object.entries(data).flatMap(([column, values]) => {
      if (!Array.isArray(values) || Object.hasOwn(reader.columnTypes ?? {}, column)) return [];
      const first = (values as unknown[]).find((value) => value !== null);
      const found = WITH_UNIT.test(String(first)) ? findMeasuredText(column, factor(values)) : undefined;
      return found && !found.isMark && !found.mayBeGroups ? { column, text: found.text } : [];
    });
    if (measured.length === 0) return data;
    const asNumbers = Object.fromEntries(measured.map(({ column }) => [column, "number" as const]));
    const options = { ...reader, columnTypes: { ...reader.columnTypes, ...asNumbers } };
    try {
      await this.script.aside.readTable(file, options);
    } catch (error) {
      // Its units differ, so it stays text, and an analysis that uses it says so.
      if (error instanceof EigengeneError && error.code === "invalid-file") return data;
      throw error;
    }
    for (const { column, text } of measured) {
      const problem = say`The column ${{ column }} is read as numbers, without the unit of ${{ text }}.`;
      this.script.note(note("dropped-unit", problem));
    }
    return this.script.define("numbers").readTable(file, options);
  }

  private async sampleSheet(): Promise<Table> {
    const { samples = "", samplesReader = {} } = this.source;
    try {
      return this.noteSpellings(await this.script.define("samples").readTable(samples, samplesReader));
    } catch (error) {
      if (!(error instanceof EigengeneError)) throw error;
      const problem = say`${error.diagnostic.problem}${fact("inSampleSheet", true, "")}`;
      throw errorFrom({ ...error.diagnostic, problem }, { cause: error.cause });
    }
  }

  private noteSpellings(data: Table): Table {
    for (const [column, values] of Object.entries(data)) {
      const labels = Array.isArray(values)
        ? [...new Set<unknown>(values)].filter((label) => typeof label === "string")
        : [];
      if (labels.length > MOST_LABELS) continue;
      // The analysis may not use this column.
      for (const doubt of similarLabels(column, labels)) this.script.note({ ...doubt, severity: "note" });
    }
    return data;
  }
}
