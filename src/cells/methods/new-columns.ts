// Labels and scores join the source's annotations, so that no step discards them, and files and subsets carry them.
import { type Diagnostic, EigengeneError, type Factor, note, say } from "../../core/index.js";
import { CLUSTERS } from "./ask.js";
import type { Session } from "./session.js";

/** Refuses a name that says what the cells or the samples are, or that a step's result has. */
export function requireFreeNames(caller: string, { runner: { study } }: Session, names: string[]): void {
  const ofSteps = study.records.flatMap(({ named }) => Object.keys(named.cellData ?? {}));
  const taken = ["barcode", "sample", CLUSTERS, ...(study.source.sampleColumns ?? []), ...ofSteps];
  const name = names.find((name) => name.trim() === "" || name === "__proto__" || taken.includes(name));
  if (name === undefined) return;
  const reason = taken.includes(name) ? "the study needs it for another" : "no file could hold it";
  const problem = say`a new annotation cannot have the name ${{ name }}, since ${reason}.`;
  throw new EigengeneError("invalid-argument", caller, problem, ["choose another"]);
}

/** The columns have an entry for each kept cell. It tells of those that they replace. */
export function addColumns({ runner }: Session, columns: Record<string, Factor | Float64Array>): Diagnostic[] {
  const replaced = Object.keys(columns).filter((name) => Object.hasOwn(runner.study.source.cellData, name));
  for (const [name, column] of Object.entries(columns)) runner.study = runner.study.withColumn(name, column);
  return replaced.length > 0 ? [note("column-replaced", say`Replaced the earlier ${{ columns: replaced }}.`)] : [];
}
