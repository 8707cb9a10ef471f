// The samples that are not independent, such as those of one subject. A model that has seen one recognises the others.
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  fact,
  type Labels,
  leaveOut,
  type Matrix,
  numberByAppearance,
  option,
  readFactor,
  say,
  set,
  type Shape,
  show,
  warning,
} from "../../core/index.js";
import { countGroups, isConstant, looksLikeSubjects, membersOf, MOST_NAMED_REPLICATES } from "../../describe/index.js";
import { requireOnePerSample } from "../common/training.js";
import { findNearDuplicates } from "./near-duplicates.js";

export interface GroupOptions {
  /**
   * A label for each sample, such as its subject. The samples of a group are held out together, and count as one. By
   * default, rows whose names or values show them to be replicates are grouped, with a warning. `false` says that all
   * are independent.
   */
  groups?: Labels | false;
}

export interface Replication {
  /** Each sample's group, numbered from 0 as they first appear. Absent where each sample stands alone. */
  groups?: Int32Array;
  diagnostics: Diagnostic[];
}

/** "P01_2", "P01-b", "P01.rep2", "P01 inj 2" and "P01b", but not "P012". */
const REPLICATE_NAME =
  /^(.{1,200}?)(?:[ ._-]?(?:(?:tech[ ._-]?)?rep(?:licate)?|tech|inj(?:ection)?|run)[ ._-]?|[ ._-][rt]?|(?<=\d)(?:r|(?=\D)))(\d{1,2}|[a-f])$/i;

/** Labels numbered from 0 in the order of their first appearance. */
function numberedLabels(labels: string[]): Int32Array {
  const numbers = new Map<string, number>();
  return Int32Array.from(labels, (label) => numbers.get(label) ?? numbers.set(label, numbers.size).size - 1);
}

function groupsByName(names: string[], classes?: Int32Array): Int32Array | undefined {
  const parts = names.map((name) => REPLICATE_NAME.exec(name) ?? [name, name, ""]);
  // Replicates are counted afresh for each subject. Endings that run on number the subjects themselves.
  if (new Set(parts.map(([, , ending]) => ending)).size > MOST_NAMED_REPLICATES + 1) return undefined;
  const groups = numberedLabels(parts.map(([, stem]) => stem));
  return looksLikeSubjects(groups, classes) ? groups : undefined;
}

function groupsByValue(caller: string, x: Matrix, classes?: Int32Array): Int32Array | undefined {
  // A small class that stands well apart is as close as replicates are.
  const members = classes ? membersOf(classes) : [];
  const holdsNoClass = (rows: number[]): boolean => !members.some((own) => own.every((row) => rows.includes(row)));
  const firsts = findNearDuplicates(caller, x, holdsNoClass);
  if (firsts) numberByAppearance(firsts);
  return firsts;
}

function foundWarning(groups: Int32Array, sign: string, { rowNames }: Shape): Diagnostic {
  const members = membersOf(groups);
  const example = Array.from(members.find(({ length }) => length > 1) ?? [], (row) => show(rowNames?.[row] ?? row));
  const subjects = fact("groups", members.length, countOf(members.length, "group"));
  const problem = say`Some rows are replicates by their ${sign}, such as ${example.join(", ")}. So the ${countOf(groups.length, "row")} count as ${subjects}.`;
  const remedies = [say`${set("groups")} to say which belong together`, say`${set("groups", false)} if none do`];
  return warning("grouped-replicates", problem, ...remedies);
}

/** The option `groups`, or without it what the rows of `x` show. `classes` are the codes of the classes, if any. */
export function readReplicates(caller: string, given: unknown, x: Shape | Matrix, classes?: Int32Array): Replication {
  if (given === false) return { diagnostics: [] };
  if (given === undefined) {
    const named = x.rowNames && groupsByName(x.rowNames, classes);
    const groups = named ?? ("data" in x ? groupsByValue(caller, x, classes) : undefined);
    return { groups, diagnostics: groups ? [foundWarning(groups, named ? "names" : "values", x)] : [] };
  }

  const groups = readFactor(caller, "groups", given).codes.slice();
  requireOnePerSample(caller, x, "groups", groups.length);
  const index = groups.indexOf(-1);
  if (index >= 0) {
    const problem = say`${option("groups")} has no label for sample ${show(x.rowNames?.[index] ?? index)}.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["give it one, of its own if it has no replicate"]);
  }
  const count = numberByAppearance(groups).length;
  const members = membersOf(groups);
  const areClasses = classes && count === countGroups(classes) && members.every((rows) => isConstant(rows, classes));
  if (count < 2 || areClasses) {
    const problem = say`${option("groups")} has one group${areClasses ? " for each class" : ""}, so nothing is replicated.`;
    const remedies = [say`${set("groups")} to the subjects that the samples come from`, leaveOut("groups")];
    throw new EigengeneError("degenerate-data", caller, problem, remedies);
  }
  return { groups: count < groups.length ? groups : undefined, diagnostics: [] };
}
