// The one place that decides which rows and columns of numbers are measurements, for matrices and counts alike.
import {
  type Diagnostic,
  didYouMean,
  fact,
  indicesBelow,
  is,
  note,
  option,
  type Rules,
  say,
  set,
} from "../../../core/index.js";
import type { Refusal } from "../../source/file.js";
import type { NumberGrid } from "./grid.js";
import { findNamed } from "./named.js";
import { findCodes, findCounters, findOutsized, findSerials, findStrangers } from "./patterns.js";
import { type Finding, sidesOf, type Detector, type GridSide } from "./sides.js";
import { findSummary } from "./summaries.js";

/** Each overrules the reader on some rows or columns of a table, by name. */
export interface MeasurementOptions {
  /**
   * The names of a table's rows or columns that are measurements, though they look like totals, identifiers or the
   * like. A row without a name goes by its number among the rows of numbers, as in `"row 13"`. By default, none.
   */
  keep?: readonly string[];
  /**
   * The names of further rows or columns of a table that are not measurements. They become annotations. By default,
   * only those that the reader recognises.
   */
  setAside?: readonly string[];
}

export const MEASUREMENT_OPTIONS = {
  keep: is.arrayOf(is.string()).optional(),
  setAside: is.arrayOf(is.string()).optional(),
} satisfies Rules<MeasurementOptions>;

type Noun = GridSide["noun"];

/** A line that is no measurement. */
export interface Aside extends Omit<Finding, "at"> {
  noun: Noun;
  /** Where it is in the grid. */
  index: number;
  name: string;
}

export interface Decision {
  /** The indices of the measurements. */
  kept: Record<Noun, Int32Array>;
  asides: Aside[];
}

/** What is sure comes first, so that it does not cloud the rest. A total may or may not include what has a known name. */
const RULES: Detector[] = [
  findSummary,
  findNamed,
  findCodes,
  findCounters,
  findSummary,
  findOutsized,
  findSerials,
  findStrangers,
];

/** How often a rule may find something more on one side. */
const MOST_ROUNDS = 4;

const ASKED = "as asked";

/** Only the sides in `open` are judged; the options apply to both. */
export function decideMeasurements(
  grid: NumberGrid,
  rows: number,
  options: MeasurementOptions,
  open: Noun[],
  refusal: Refusal,
): Decision {
  const { keep = [], setAside = [] } = options;
  let sides = sidesOf(grid, indicesBelow(rows), indicesBelow(grid.columns.length));
  const asides: Aside[] = [];

  function apply(noun: Noun, findings: Finding[]): void {
    const side = sides[noun];
    const found = findings.filter(({ at }) => !keep.includes(lineName(side, at)));
    // If they are all there is, as in an aligner's own report, they are what the user came for.
    if (found.length === 0 || (found.length === side.count && found[0].reason !== ASKED)) return;
    const doubts = found.filter(({ kind }) => kind === "doubt");
    if (doubts.length > 0) {
      const names = doubts.map(({ at }) => lineName(side, at));
      const more = names.length > 1 ? say` Decide on ${{ others: names.slice(1) }} too.` : "";
      const [name] = names;
      throw refusal(say`has a ${noun} ${fact(noun, name)} that ${doubts[0].reason}.${more}`, [
        say`${set("keep", [...keep, name])} if it is a measurement`,
        say`${set("setAside", [...setAside, name])} if it is not`,
      ]);
    }
    for (const { at, ...finding } of found) {
      asides.push({ ...finding, noun, index: side.indices[at], name: lineName(side, at) });
    }
    const gone = new Set(found.map(({ at }) => at));
    const left = side.indices.filter((_, at) => !gone.has(at));
    sides = noun === "row" ? sidesOf(grid, left, side.across.indices) : sidesOf(grid, side.across.indices, left);
  }

  for (const noun of setAside.length > 0 ? (["row", "column"] as const) : []) {
    const listed = sides[noun].where((at) => setAside.includes(lineName(sides[noun], at)));
    apply(
      noun,
      listed.map((at) => ({ at, reason: ASKED })),
    );
  }
  const asked = new Map<Detector, GridSide[]>(RULES.map((rule) => [rule, []]));
  for (const rule of RULES) {
    for (const noun of open) {
      // What one line hid may show once it is gone. A side that has not changed need not be asked again.
      for (let round = 0; round < MOST_ROUNDS && !asked.get(rule)?.includes(sides[noun]); round++) {
        asked.get(rule)?.push(sides[noun]);
        apply(noun, rule(sides[noun]));
      }
    }
  }
  if (sides.row.count === 0 || sides.column.count === 0) {
    throw refusal("has no measurements left.", [say`list fewer in ${option("setAside")}`], "invalid-option");
  }
  return { kept: { row: sides.row.indices, column: sides.column.indices }, asides };
}

/** A row without a name goes by its number among the rows. */
function lineName({ names, indices }: GridSide, at: number): string {
  return names[at] || `row ${indices[at] + 1}`;
}

/** `names` are those of all the rows and columns. */
export function requireNames(options: MeasurementOptions, names: () => string[], refusal: Refusal): void {
  for (const list of ["keep", "setAside"] as const) {
    const known = options[list] ? names() : [];
    for (const name of options[list] ?? []) {
      if (list === "keep" && options.setAside?.includes(name)) {
        throw refusal(say`cannot have ${{ name }} both kept and set aside.`, ["choose one"], "invalid-option");
      }
      if (known.includes(name) || /^row \d+$/.test(name)) continue;
      throw refusal(say`has no row or column ${{ name }}.${didYouMean(name, known)}`, [], "invalid-option");
    }
  }
}

/** A note for each reason. */
export function describeAsides(
  asides: Pick<Aside, "noun" | "name" | "reason">[],
  { keep = [] }: MeasurementOptions,
): Diagnostic[] {
  const groups = new Map<string, typeof asides>();
  for (const aside of asides.filter(({ reason }) => reason !== ASKED)) {
    const key = aside.noun + aside.reason;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(aside);
  }
  return [...groups.values()].map((group) => {
    const [{ noun, reason }] = group;
    const names = group.map(({ name }) => name);
    const [plural, them] = names.length > 1 ? ["s", "them as measurements"] : ["", "it as a measurement"];
    const problem = say`Set aside the ${noun}${plural} ${fact(`${noun}s`, names)}: ${fact("reason", reason, reason)}.`;
    return note("set-aside", problem, say`${set("keep", [...keep, ...names])} to take ${them}`);
  });
}
