// Lays out values by their groups, subgroups and facets, for any style of drawing them.
import { link, type Markish } from "@observablehq/plot";
import type { Figure } from "#dom";
import { EigengeneError, type Factor, option, pickNumbers, say } from "../../core/index.js";
import { domainOf, logTicks, showTick, ticksWithin } from "../axes.js";
import { EXTENDED_COLORS, GROUP_COLORS, groupColor, MAIN_COLOR } from "../colors.js";
import { arrangeFacets, facetsOf, marginAbove, panelSize } from "../facets.js";
import { drawPanels } from "../figure.js";
import { groupLegend } from "../header.js";
import { nothingToDraw, readCoordinate, requireFewCurves } from "../input.js";
import { readOptionalLabels, rowsByKey } from "../rows.js";
import { placesOnAxis, withLogTicks } from "../scale.js";
import type { FigureSettings } from "../size.js";
import { type Bands, ENDS, layOutBands, MARGIN_TOP } from "./bands.js";
import type { GROUPS_OPTIONS } from "./options.js";
import { type DrawnGroup, groupPoints, type GroupStage, type GroupStyle } from "./shapes.js";
import { bracketMarks, findBrackets, inTiers, type Labelled, STARS_KEY, TIER_HEIGHT } from "./significance.js";

/** The values that have one group, subgroup and facet. */
interface Cell extends DrawnGroup, Labelled {
  rows: number[];
}

/** The share of a band that its subgroups have together. */
const SHARED_BAND = 0.84;

/** The share of the axis that brackets may take. */
const MOST_FOR_BRACKETS = 0.75;

/** For more tiers of brackets, a figure without a size grows. */
const TIERS_IN_USUAL_SIZE = 3;

/** More names than this do not fit under a journal's column, even slanted. */
const MOST_SLANTED = 12;

/** The labels with only the levels that some of the rows have. Without labels, all rows have one without a name. */
function usedBy(rows: number[], labels: Factor | undefined): { levels: string[]; codeOf: (row: number) => number } {
  if (!labels) return { levels: [""], codeOf: () => 0 };
  const used = [...new Set(rows.map((row) => labels.codes[row]))].sort((a, b) => a - b);
  const places = new Map(used.map((code, place) => [code, place]));
  return { levels: used.map((code) => labels.levels[code]), codeOf: (row) => places.get(labels.codes[row]) ?? -1 };
}

/** Lines from each value to the next of its subject, and the points at their ends. */
function pairMarks(caller: string, cells: Cell[], values: Float64Array, pairs: Factor, stage: GroupStage): Markish {
  const last = new Map<number, [number, number]>();
  const lines: object[] = [];
  for (const { place, rows, group } of cells) {
    for (const row of rows) {
      const subject = pairs.codes[row];
      const before = last.get(subject);
      if (before?.[0] === place) {
        const problem = say`by ${option("pairs")}, ${{ subject: pairs.levels[subject] }} has several values in ${{ group }}.`;
        throw new EigengeneError("invalid-option", caller, problem, ["give each subject's mean"]);
      }
      if (before) lines.push(stage.span(before, [place, values[row]]));
      if (subject >= 0) last.set(subject, [place, values[row]]);
    }
  }
  return [
    link(lines, { ...ENDS, strokeWidth: 0.8, strokeOpacity: 0.4, className: "pairs" }),
    groupPoints(cells, stage, [], 3),
  ];
}

export function drawGroups(
  caller: string,
  x: unknown,
  labels: unknown,
  settings: FigureSettings<typeof GROUPS_OPTIONS>,
  style: GroupStyle,
): Figure {
  const { look, valueLabel = "Value", log, comparisons, stars, maxPAdj, subgroupLabel } = settings;
  const values = placesOnAxis(caller, "x", readCoordinate(caller, "x", x), log);
  const given = { groups: labels, subgroups: settings.subgroups, facets: settings.facets, pairs: settings.pairs };
  const [groups, subgroups, parts, pairs] = Object.entries(given).map(([name, own]) =>
    readOptionalLabels(caller, name, own, { x: values }),
  );
  const isShown = (row: number): boolean =>
    !Number.isNaN(values[row]) && [groups, subgroups, parts].every((own) => !own || own.codes[row] >= 0);
  const shown = [...values.keys()].filter(isShown);
  if (shown.length === 0) {
    throw nothingToDraw(caller, labels === undefined ? "x has no values" : "no value has a group");
  }

  const [outer, inner] = [usedBy(shown, groups), usedBy(shown, subgroups)];
  const [count, each] = [outer.levels.length, inner.levels.length];
  requireFewCurves(caller, each, "subgroup");
  const slot = subgroups ? SHARED_BAND / each : 1;
  // The names tell the groups apart, so colours that would repeat are better left out.
  const isColored =
    subgroups ||
    ((count > 1 || (groups && look.colors)) && count <= (look.colors ? EXTENDED_COLORS : GROUP_COLORS).length);
  const facets = facetsOf(caller, parts, values.length).map(({ name, rows }) => {
    const members = rowsByKey(rows.filter(isShown), (row) => outer.codeOf(row) * each + inner.codeOf(row));
    const cells = Array.from(members, ([key, own]): Cell => {
      const [band, part] = [Math.floor(key / each), key % each];
      return {
        place: band + slot * (part - (each - 1) / 2),
        rows: own,
        sorted: pickNumbers(values, own).sort(),
        color: isColored ? groupColor(subgroups ? part : band) : MAIN_COLOR,
        group: outer.levels[band],
        subgroup: subgroups && inner.levels[part],
        facet: name,
      };
    });
    return { name, cells: cells.sort((a, b) => a.place - b.place) };
  });
  const cells = facets.flatMap((facet) => facet.cells);

  const usual = { width: Math.min(720, 200 + 35 * count * (each + 1)), height: 360 };
  const brackets = comparisons === undefined ? [] : findBrackets(caller, cells, settings);
  // Within a given width, only standing bands can grow to hold many brackets.
  const mustStand = settings.width !== undefined && brackets.length > TIERS_IN_USUAL_SIZE && count <= MOST_SLANTED;
  const layOut = (extraLength: number): Bands => {
    const facet = { width: 1.2 * usual.width, height: 460 + 1.5 * extraLength };
    return layOutBands(caller, outer.levels, {
      ...settings,
      ...(facets.length > 1 && panelSize(caller, facets.length, settings, facet)),
      horizontal: settings.horizontal ?? (mustStand ? false : undefined),
      standingWidth: usual.width,
      breadth: each * Math.max(subgroups ? 26 : 52, 150 / count / each),
      marginTop: marginAbove(facets[0], MARGIN_TOP),
      extraLength,
    });
  };
  const { breadth } = layOut(0);
  const tiersOf = (name?: string): ReturnType<typeof inTiers> =>
    inTiers(
      brackets.filter(({ facet }) => facet === name),
      breadth,
    );
  const tiers = Math.max(...facets.map(({ name }) => tiersOf(name).length));
  const bands = layOut(TIER_HEIGHT * Math.max(0, tiers - TIERS_IN_USUAL_SIZE));
  const forBrackets = (TIER_HEIGHT * tiers) / bands.length;
  if (forBrackets > MOST_FOR_BRACKETS) {
    const remedies = ["make the figure larger", "mark fewer comparisons"];
    throw new EigengeneError("invalid-option", caller, "the brackets leave no room for the values.", remedies);
  }
  const [low, high] = domainOf(caller, ...cells.flatMap(({ sorted }) => [sorted, style.reach?.(sorted) ?? []]));
  const domain: [number, number] = [low, high + ((high - low) * forBrackets) / (1 - forBrackets)];
  const stage: GroupStage = { ...bands, domain, slot, isPaired: pairs !== undefined };

  const panels = arrangeFacets(facets, ({ name, cells: own }) => {
    const joined = pairs && pairMarks(caller, own, values, pairs, stage);
    const panel = bands.panel(valueLabel, domain, [
      joined,
      style.marks(own, stage),
      bracketMarks(tiersOf(name), high, stage),
    ]);
    const axis = bands.horizontal ? "x" : "y";
    if (brackets.length === 0) return withLogTicks(panel, log ? axis : undefined);
    // A grid would run through the brackets, and numbers beside them would measure nothing.
    const most = Math.max(5, ((1 - forBrackets) * bands.length) / 45);
    const round = ticksWithin([low, high], most);
    const ticks = log
      ? logTicks([low, high], most)
      : { ticks: round.length > 2 ? round : ticksWithin([low, high], 2 * most) };
    return { ...panel, [axis]: { ...panel[axis], ...ticks, grid: false, line: true } };
  });
  const colored = groupLegend(subgroups ? inner.levels : isColored ? outer.levels : [], "square");
  const notes = [
    style.note,
    stars && brackets.length > 0 && STARS_KEY,
    comparisons !== undefined && maxPAdj < 1 && `Brackets where adjusted p ≤ ${showTick(maxPAdj)}`,
  ];
  const legend = [
    ...(subgroups && subgroupLabel ? [{ label: `${subgroupLabel}:` }] : []),
    ...(subgroups ? colored : []),
    ...notes.flatMap((label) => (label ? { label } : [])),
  ];
  return drawPanels(caller, { ariaLabel: `Distribution of ${valueLabel}`, look, legend, groups: colored }, panels);
}
