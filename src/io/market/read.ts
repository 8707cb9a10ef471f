// Boisvert, Pozo and Remington (1996), "The Matrix Market exchange formats: initial design".
import { type AsyncSteps, countOf, type EigengeneError, say } from "../../core/index.js";
import { type Scope, withScopeAsync } from "../../engine/index.js";
import { type Entries, type EntrySink, transposeEntries } from "../entries.js";
import { COPY_AGAIN, invalidFile, type SourceFile } from "../source/file.js";
import type { Reading } from "../source/content.js";
import { readLineChunks } from "../source/lines.js";
import { type LineFault, HeaderReader, type MarketHeader } from "./header.js";
import { parseChunk } from "./parse.js";

/** A result in the making, and the sink that fills it. */
interface EntryTarget<Result> {
  result: Result;
  sink: EntrySink;
}

/** Streams a Matrix Market file of any format and symmetry, as plain entries, to the target that `open` makes. */
export async function* readMarket<Result>(
  reading: Reading,
  file: SourceFile,
  open: (header: MarketHeader) => EntryTarget<Result>,
): AsyncSteps<Result> {
  const { caller } = reading;
  const fault: LineFault = (line, problem) =>
    invalidFile(caller, file, say`is not valid at line ${{ line }}: ${problem}`);
  const head = new HeaderReader(fault);
  let target: EntryTarget<Result> | undefined;
  let bodyLines = 0;
  let done = 0;
  const faultInChunk: LineFault = (line, problem) => fault(head.lines + bodyLines + line, problem);
  const faultInBody = (problem: string): EigengeneError => invalidFile(caller, file, problem);

  yield* withScopeAsync(caller, async function* (scope) {
    for await (const chunk of readLineChunks(scope, reading, file)) {
      const body = chunk.part(head.take(chunk.view));
      const { header } = head;
      if (header) {
        const { sink } = (target ??= completing(header, open(header), faultInBody));
        scope.nested((temporary) => {
          const { entries, lines } = parseChunk(temporary, body, header, faultInChunk);
          bodyLines += lines;
          done += entries.count;
          if (done > header.entries) {
            const problem = say`has more than the ${countOf(header.entries, "entry", "entries")} that line ${{ line: head.lines }} declares.`;
            throw invalidFile(caller, file, problem, "correct that line", "export the file again");
          }
          sink(temporary, entries);
        });
      }
      yield { step: "read", done, total: header?.entries || 1 };
    }
  });

  if (!head.header || !target) {
    throw invalidFile(caller, file, `${head.lines ? "ends before the size of its matrix" : "is empty"}.`, COPY_AGAIN);
  }
  if (done < head.header.entries) {
    const share = `${done.toLocaleString("en-US")} of its ${countOf(head.header.entries, "entry", "entries")}`;
    const problem = say`is truncated: it ends at line ${{ line: head.lines + bodyLines }}, after ${share}.`;
    throw invalidFile(caller, file, problem, COPY_AGAIN);
  }
  return target.result;
}

/** A target for entries as they are listed. It fills in what the file leaves out: an array's indices, and a triangle. */
function completing<Result>(
  { format, symmetry, rows }: MarketHeader,
  { result, sink }: EntryTarget<Result>,
  fault: (problem: string) => EigengeneError,
): EntryTarget<Result> {
  const firstRow = (col: number): number => (symmetry === "general" ? 0 : col + Number(symmetry === "skew-symmetric"));
  let row = firstRow(0);
  let col = 0;
  const sides = new Set<number>();
  const complete: EntrySink = (scope, entries) => {
    if (format === "array") {
      const [rowIndices, colIndices] = [entries.rows.view, entries.cols.view];
      for (let entry = 0; entry < entries.count; entry++) {
        rowIndices[entry] = row;
        colIndices[entry] = col;
        if (++row === rows) row = firstRow(++col);
      }
    }
    sink(scope, entries);
    if (symmetry === "general") return;

    const [rowIndices, colIndices] = [entries.rows.view, entries.cols.view];
    for (let entry = 0; entry < entries.count; entry++) sides.add(Math.sign(rowIndices[entry] - colIndices[entry]));
    if (sides.has(1) && sides.has(-1)) {
      const remedy = 'If it lists the whole matrix, change that word to "general".';
      throw fault(`is declared ${symmetry}, but has entries on both sides of the diagonal. ${remedy}`);
    }
    sink(scope, mirror(scope, entries, symmetry === "skew-symmetric" ? -1 : 1));
  };
  return { result, sink: complete };
}

/** The entries' images across the diagonal. Those on it become zeros, so that they do not count twice. */
function mirror(scope: Scope, entries: Entries, sign: number): Entries {
  const [rows, cols] = [entries.rows.view, entries.cols.view];
  const values = entries.values.view.map((value, entry) => (rows[entry] === cols[entry] ? 0 : sign * value));
  return { ...transposeEntries(entries), values: scope.upload(Float64Array, values) };
}
