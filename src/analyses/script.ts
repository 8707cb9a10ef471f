// Makes an analysis's calls, and writes down each. So the code that is shown is the code that ran.
import {
  type Diagnostic,
  is,
  isList,
  isRecord,
  readArgument,
  readOptions,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../core/index.js";
import type { FormatOptions } from "../generic/index.js";
import type * as Io from "../io.js";
import type * as Plots from "../plot/index.js";
import type { EigengeneWorker } from "../worker/index.js";

/** The functions of `eigengene` and `eigengene/io`: a worker, or the modules' own. Each call is awaited. */
export type Library = EigengeneWorker | Record<string, unknown>;

/** The module `eigengene/plot`, as `import * as plots` gives it. */
export type PlotModule = Readonly<typeof Plots>;

/** One call of one plot. What only this figure needs is computed first, through `script`. */
export type Drawing = (plots: PlotModule, script: Script) => Plots.Figure | Promise<Plots.Figure>;

export interface DrawOptions {
  /** The figure's size and colours. The code leaves them out, since they only fit the figure to a page. */
  size?: Plots.FigureOptions;
  /** Stops what is computed for this figure alone. */
  signal?: AbortSignal;
}

export interface Drawn {
  figure: Plots.Figure;
  /** The calls that were made, as a module that ends with the variable `figure`. */
  code: string;
}

/** The functions of `eigengene/io`, and whether each is asynchronous. */
const OF_IO: Record<keyof typeof Io, boolean> = {
  arrangeRows: false,
  findSampleSheets: true,
  prepareClasses: false,
  prepareExpression: false,
  prepareObservations: false,
  prepareOutcome: false,
  prepareRanks: false,
  readAnnotations: true,
  readCounts: true,
  readGeneSets: true,
  readMatrix: true,
  readSamples: true,
  readSheetNames: true,
  readTable: true,
  stackColumns: false,
  usualGroups: false,
  withBaselines: false,
  withColumns: false,
  withoutSamples: false,
  withSamples: false,
  writeH5ad: true,
  writeTable: true,
};

/** As in `x.rowData.region`. */
const DEEPEST_PART = 2;

const IDENTIFIER = /^[a-z]\w*$/i;

export class Script {
  /** For the options of a function that reports its progress. The code leaves it out. */
  readonly onProgress: Supervision["onProgress"];
  /** What was chosen for the user, so far. */
  readonly notes: Diagnostic[] = [];
  /** For a call that only informs a note or a title. The code leaves it out. */
  readonly aside = listener<EigengeneWorker>((name, parameters) => this.call(name, parameters));
  private readonly library: Library;
  private readonly signal?: AbortSignal;
  /** The expression for each value that a call gave, and for its parts. */
  private known = new Map<unknown, string>();
  /** The entry point of each function that was called. */
  private imports = new Map<string, string>();
  private lines: string[] = [];

  constructor(caller: string, library: Library, options?: Supervision) {
    const { signal, onProgress } = readOptions(caller, options, SUPERVISION_OPTIONS);
    this.library = readArgument(caller, "library", library, is.satisfying("a worker", isLibrary));
    this.signal = signal;
    this.onProgress = onProgress;
  }

  /** `script.define("fit").lm(formula, data)` runs `const fit = lm(formula, data)`. */
  define(variable: string): EigengeneWorker {
    return listener(async (name, parameters) => {
      const waiting = OF_IO[name as keyof typeof Io] ? "await " : "";
      this.lines.push(`const ${variable} = ${waiting}${this.spellCall(name, parameters)};`);
      return this.remember(variable, await this.call(name, parameters));
    });
  }

  /** Defines a variable as the fields of several objects together. */
  merge<Whole extends object>(variable: string, first: Whole, ...others: Partial<Whole>[]): Whole {
    const spelled = [first, ...others].map((part) =>
      this.known.has(part) ? `...${this.known.get(part)}` : this.spellFields(part),
    );
    this.lines.push(`const ${variable} = { ${spelled.filter(Boolean).join(", ")} };`);
    return this.remember(
      variable,
      others.reduce<Whole>((all, part) => ({ ...all, ...part }), { ...first }),
    );
  }

  /** Makes the code show another value in this one's place. */
  spellAs<Value>(value: Value, other: unknown): Value {
    this.known.set(value, this.spell(other));
    return value;
  }

  note(...notes: Diagnostic[]): void {
    this.notes.push(...notes);
  }

  /** Makes the code print a value, and gives a function for the same text without its warnings, which a front end words. */
  print(value: unknown): (style?: FormatOptions) => Promise<string> {
    this.lines.push(`console.log(${this.spellCall("format", [value])});`);
    const quiet = isPlain(value) && "warnings" in value ? { ...value, warnings: [] } : value;
    return (style = {}) => this.aside.format(quiet, style);
  }

  /** A figure, and the code that ends with it. */
  async draw(drawing: Drawing, plots: PlotModule, { size, signal }: DrawOptions = {}): Promise<Drawn> {
    const branch = new Script("draw", this.library, { signal });
    [branch.known, branch.imports, branch.lines] = [new Map(this.known), new Map(this.imports), [...this.lines]];
    const recorded = listener<PlotModule>((name, parameters) => {
      branch.lines.push(`const figure = ${branch.spellCall(name, parameters, "eigengene/plot")};`);
      return Reflect.apply(Reflect.get(plots, name), undefined, branch.withOptions(parameters, size));
    });
    return { figure: await drawing(recorded, branch), code: branch.code() };
  }

  /** All the calls so far, as a module. */
  code(): string {
    const imports = [...new Set(this.imports.values())].sort().map((entryPoint) => {
      const names = [...this.imports.keys()].filter((name) => this.imports.get(name) === entryPoint);
      return `import { ${names.sort().join(", ")} } from "${entryPoint}";`;
    });
    return [...imports, "", ...this.lines].join("\n");
  }

  private async call(name: string, parameters: unknown[]): Promise<unknown> {
    const { library, signal } = this;
    return await Reflect.apply(
      Reflect.get(library, name),
      undefined,
      this.withOptions(parameters, signal && { signal }),
    );
  }

  /** The parameters, with `more` among their options or after them. */
  private withOptions(parameters: unknown[], more: object = {}): unknown[] {
    if (Object.keys(more).length === 0) return parameters;
    const last = parameters.at(-1);
    // A record by the names of columns may have a "signal" of its own.
    const hasOptions = isPlain(last) && parameters.length > 1 && !this.known.has(last) && !("signal" in last);
    return hasOptions ? parameters.with(-1, { ...last, ...more }) : [...parameters, more];
  }

  private spellCall(name: string, parameters: unknown[], entryPoint = "eigengene"): string {
    this.imports.set(name, Object.hasOwn(OF_IO, name) ? "eigengene/io" : entryPoint);
    return `${name}(${this.spellParameters(parameters)})`;
  }

  private spellParameters(parameters: unknown[]): string {
    const spelled = parameters.map((parameter) => this.spell(parameter));
    while (["{}", "undefined"].includes(spelled.at(-1) ?? "")) spelled.pop();
    return spelled.join(", ");
  }

  /** JSON's quotes are JavaScript's, so no name from a file can become code. */
  private spell(value: unknown): string {
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value !== "object" || value === null) return String(value);
    if (value instanceof File) return this.spell(value.name);
    const known = this.known.get(value);
    if (known) return known;
    if (isList(value)) return `[${Array.from(value, (entry) => this.spell(entry)).join(", ")}]`;
    const fields = this.spellFields(value);
    return fields ? `{ ${fields} }` : "{}";
  }

  private spellFields(record: object): string {
    const given = Object.entries(record).filter(([, value]) => value !== undefined && typeof value !== "function");
    const fields = given.map(([key, value]) => {
      const spelled = this.spell(value);
      // In brackets even "__proto__" is an ordinary key.
      if (!IDENTIFIER.test(key)) return `[${this.spell(key)}]: ${spelled}`;
      return spelled === key ? key : `${key}: ${spelled}`;
    });
    return fields.join(", ");
  }

  private remember<Value>(expression: string, value: Value, depth = 0): Value {
    if (typeof value !== "object" || this.known.has(value)) return value;
    this.known.set(value, expression);
    if (isPlain(value) && depth < DEEPEST_PART) {
      for (const [key, part] of Object.entries(value)) this.remember(member(expression, key), part, depth + 1);
    }
    return value;
  }
}

function isLibrary(value: unknown): value is Library {
  return isRecord(value) && typeof value.readTable === "function" && typeof value.format === "function";
}

function member(path: string, key: string): string {
  return IDENTIFIER.test(key) ? `${path}.${key}` : `${path}[${JSON.stringify(key)}]`;
}

function isPlain(value: unknown): value is object {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** An object that has every function, and tells of each call. */
function listener<Functions extends object>(onCall: (name: string, parameters: unknown[]) => unknown): Functions {
  return new Proxy({} as Functions, {
    get:
      (_, name: string) =>
      (...parameters: unknown[]) =>
        onCall(name, parameters),
  });
}
