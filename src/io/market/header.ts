// The lines that open a Matrix Market file: the banner, any comments, and the size.
import { type EigengeneError, show } from "../../core/index.js";
import { NEWLINE } from "../source/lines.js";

const FORMATS = ["coordinate", "array"] as const;
const FIELDS = ["integer", "unsigned-integer", "real", "double", "pattern"] as const;
const SYMMETRIES = ["general", "symmetric", "skew-symmetric", "hermitian"] as const;

interface Banner {
  format: (typeof FORMATS)[number];
  field: (typeof FIELDS)[number];
  symmetry: (typeof SYMMETRIES)[number];
}

export interface MarketHeader extends Banner {
  rows: number;
  cols: number;
  /** How many entries the file lists. */
  entries: number;
}

/** Makes the error for a problem on a line, counted from 1. */
export type LineFault = (line: number, problem: string) => EigengeneError;

/** Reads a header from as many chunks as it takes. */
export class HeaderReader {
  private readonly fault: LineFault;
  private banner: Banner | undefined;
  header: MarketHeader | undefined;
  /** How many lines have been read. */
  lines = 0;

  constructor(fault: LineFault) {
    this.fault = fault;
  }

  /** Reads lines until the header is complete, and returns how many bytes they had. */
  take(chunk: Uint8Array): number {
    const decoder = new TextDecoder();
    let start = 0;
    while (!this.header && start < chunk.length) {
      const end = chunk.indexOf(NEWLINE, start) + 1;
      const line = decoder.decode(chunk.slice(start, end)).trim();
      start = end;
      this.lines++;
      if (line === "") continue;
      if (!this.banner) this.banner = this.readBanner(line);
      else if (!line.startsWith("%")) this.header = this.readSize(line, this.banner);
    }
    return start;
  }

  private readBanner(line: string): Banner {
    if (line.includes("\r")) throw this.fault(this.lines, "its lines end in CR alone. Save it with LF or CRLF.");
    const words = line.toLowerCase().split(/\s+/);
    if (!/^%%?matrixmarket$/.test(words[0]) || words[1] !== "matrix") {
      throw this.fault(this.lines, `a Matrix Market file starts with "%%MatrixMarket matrix", not ${show(line)}.`);
    }
    const choose = <Word extends string>(what: string, word: string | undefined, known: readonly Word[]): Word => {
      const chosen = known.find((candidate) => candidate === word);
      if (chosen) return chosen;
      throw this.fault(
        this.lines,
        `the ${what} is ${word ? show(word) : "missing"}, but must be one of ${known.join(", ")}.`,
      );
    };
    const format = choose("format", words[2], FORMATS);
    const fields = FIELDS.filter((field) => field !== "pattern" || format === "coordinate");
    return { format, field: choose("field", words[3], fields), symmetry: choose("symmetry", words[4], SYMMETRIES) };
  }

  private readSize(line: string, banner: Banner): MarketHeader {
    const { format, symmetry } = banner;
    const wanted = format === "array" ? ["rows", "columns"] : ["rows", "columns", "entries"];
    const sizes = line.split(/\s+/).map(Number);
    const [rows, cols, listed] = sizes;
    const isSize = (size: number): boolean => Number.isSafeInteger(size) && size >= 0;
    if (sizes.length !== wanted.length || !sizes.every(isSize) || Math.max(rows, cols) >= 2 ** 31) {
      throw this.fault(this.lines, `expected the size (${wanted.join(", ")}), but found ${show(line)}.`);
    }
    if (symmetry !== "general" && rows !== cols) {
      throw this.fault(this.lines, `a ${symmetry} matrix must be square, but this one is ${rows} × ${cols}.`);
    }
    const triangle = (rows * (symmetry === "skew-symmetric" ? rows - 1 : rows + 1)) / 2;
    const inArray = symmetry === "general" ? rows * cols : triangle;
    return { ...banner, rows, cols, entries: format === "array" ? inArray : listed };
  }
}
