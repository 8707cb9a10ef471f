import { type Diagnosed, diagnosed, type Diagnostic, type Noted, noted, wordsOf } from "../../core/index.js";

/** The answer to a question about a study. `tidy` gives its `table`, a data frame, and `format` prints it. */
export interface CellTable<Frame = Record<string, ArrayLike<unknown>>> extends Diagnosed, Noted {
  kind: "cellTable";
  table: Frame;
}

export function cellTable<Frame>(table: Frame, diagnostics: Diagnostic[]): CellTable<Frame> {
  return { kind: "cellTable", table, ...noted(diagnostics), ...diagnosed(diagnostics) };
}

/** The first of those that say the same. */
export function withoutRepeats(diagnostics: Diagnostic[]): Diagnostic[] {
  const texts = diagnostics.map(({ problem }) => wordsOf(problem));
  return diagnostics.filter((_, at) => texts.indexOf(texts[at]) === at);
}
