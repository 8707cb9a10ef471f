// What the values are, and which method suits them.
import {
  choose,
  type Diagnostic,
  EigengeneError,
  fact,
  leaveOut,
  type Matrix,
  note,
  option,
  say,
  set,
  showCell,
} from "../../core/index.js";
import { judgeValues, VALUE_KINDS, type ValueKind } from "../../describe/index.js";
import type { ExpressionMethod, ExpressionSettings } from "./options.js";

export interface ValuesAndMethod {
  /** Absent where they are tested as they are, with no question asked. */
  values?: ValueKind;
  method: ExpressionMethod;
}

type Given = Partial<Pick<ExpressionSettings, "values" | "method" | "dispersion" | "offset">>;

/** `x` has a row for each sample. What the data decided is added to `notes`. */
export function chooseScale(caller: string, x: Matrix, given: Given, notes: Diagnostic[]): ValuesAndMethod {
  const forCounts = (["dispersion", "offset"] as const).find((name) => given[name] !== undefined);
  const wanted = given.method ?? (forCounts && "negativeBinomial");
  if (forCounts && wanted !== "negativeBinomial") {
    const remedies = [leaveOut(forCounts), set("method", "negativeBinomial")];
    throw new EigengeneError("invalid-option", caller, say`${option(forCounts)} is for counts.`, remedies);
  }
  if (wanted === "negativeBinomial" && (given.values ?? "counts") !== "counts") {
    const problem = `the negative binomial method is for counts, not ${given.values}.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut(forCounts ?? "method"), leaveOut("values")]);
  }
  let { values } = given;
  if (wanted === "negativeBinomial") values = "counts";
  else if (wanted !== "lm") values ??= judge(caller, x, wanted, notes);
  if (values === "counts" || values === "intensities") requireAmounts(caller, x, values);
  return { values, method: wanted ?? (values === "counts" ? "negativeBinomial" : "moderated") };
}

function judge(caller: string, x: Matrix, method: ExpressionMethod | undefined, notes: Diagnostic[]): ValueKind {
  const { kind, reason } = judgeValues(x);
  if (kind) {
    const problem = say`The values are taken for ${fact("values", kind, kind)}, since ${reason}.`;
    notes.push(note(`taken-as-${kind}`, problem, say`${set("values")} to say otherwise`));
    return kind;
  }
  // To ask for the moderated t is a hint, which settles a doubt.
  if (method) return "logarithms";
  const problem = `the values do not show whether they are on a log scale: ${reason}.`;
  throw new EigengeneError("invalid-argument", caller, problem, [choose("values", VALUE_KINDS)]);
}

function requireAmounts(caller: string, x: Matrix, values: "counts" | "intensities"): void {
  const { cols, data } = x;
  const largest = values === "counts" ? Number.MAX_SAFE_INTEGER : Infinity;
  for (let at = 0; at < data.length; at++) {
    if (!(data[at] < 0 || data[at] > largest)) continue;
    const rule = values === "counts" ? "A count is from 0 to 2^53." : "An intensity is not negative.";
    const problem = say`${option("x")} has ${{ value: data[at] }} at ${showCell(x, Math.floor(at / cols), at % cols)}. ${rule}`;
    throw new EigengeneError("invalid-argument", caller, problem, [
      values === "counts" ? "give raw counts" : "make it 0, for not detected",
      say`for logs ${set("values", "logarithms")}`,
    ]);
  }
}
