// The figure of an analysis of variance that a paper prints: means and errors over the values, with the comparisons.
import { DISCOVERY_RATE, isFactor, type Numbers, referenceLevel } from "../../../core/index.js";
import type { Columns } from "../../../io/index.js";
import { type FactorOfFit, factorsOf, groupsOf, spellName } from "../../../models/index.js";
import type { Drawing } from "../../script.js";
import type { Compared } from "./groups.js";
import type { AnalysedFit } from "./terms.js";

/** Of more comparisons, only the significant ones get a bracket. Beyond the second limit, even those would hide the values. */
const MOST_MARKED = { all: 6, significant: 15 };

/** It suits one or two factors, and a response that is a column or its logarithm. */
export function pointsFigure(
  { model }: AnalysedFit,
  data: Columns,
  found: Compared,
  stars?: boolean,
): Drawing | undefined {
  const { means, tukey, comparisons } = found;
  const factors = means ? [...means.by, ...means.factors] : [];
  const logged = /^log(?:2|10)?\((.*)\)$/.exec(model.response ?? "")?.[1];
  const valueLabel = Object.keys(data).find((name) => spellName(name) === (logged ?? model.response));
  const isDrawable = [1, 2].includes(factors.length) && factors.every((name) => Object.hasOwn(data, name));
  if (!isDrawable || valueLabel === undefined) return undefined;

  const labels = factorsOf(model).filter(({ name }) => factors.includes(name));
  const term = labels.map(({ label }) => label).join(":");
  const rows = comparisons?.comparisons ?? tukey?.comparisons.filter((row) => row.term === term) ?? [];
  const significant = rows.filter(({ pAdj }) => pAdj <= DISCOVERY_RATE);
  const isCrowded = significant.length > MOST_MARKED.significant;
  const hasBrackets = rows.some(({ pAdj }) => pAdj >= 0) && !isCrowded;
  const [groupLabel, subgroupLabel]: (string | undefined)[] = factors;
  return async ({ plotMeans }, script) => {
    const controls = controlsToMove(labels, data, found);
    const shown = controls ? await script.define("controlsFirst").withBaselines(data, controls) : data;
    return plotMeans(data[valueLabel] as Numbers, shown[factors[0]], {
      subgroups: subgroupLabel === undefined ? undefined : shown[subgroupLabel],
      // A figure without brackets would say that nothing differs.
      title: isCrowded ? `${significant.length} pairs differ, too many to mark` : undefined,
      valueLabel,
      groupLabel,
      subgroupLabel,
      log: logged === undefined ? undefined : true,
      error: sharesSubjects(model, labels) ? "sd" : undefined,
      stars: stars || undefined,
      comparisons: hasBrackets ? (comparisons ?? tukey) : undefined,
      maxPAdj: hasBrackets && rows.length > MOST_MARKED.all ? DISCOVERY_RATE : undefined,
    });
  };
}

/** Whether a subject or block has several values in a drawn group. An interval would take those as independent. */
function sharesSubjects({ frame, random = [], strata }: AnalysedFit["model"], drawn: FactorOfFit[]): boolean {
  const units = [...random.map(({ grouping }) => grouping), ...(strata?.terms ?? []).map(({ variables }) => variables)];
  const labels = drawn.map(({ label }) => label);
  return units.some((unit) => groupsOf(frame, [...unit, ...labels]).levels.length < frame.rows);
}

/** A reader looks for the control on the left. A column that is a factor already has the order that the user gave it. */
function controlsToMove(
  factors: FactorOfFit[],
  data: Columns,
  { control }: Compared,
): Record<string, string> | undefined {
  const moved = factors.flatMap(({ name, levels }) => {
    const first = name === control?.factor ? control.level : levels[referenceLevel(levels) ?? 0];
    return isFactor(data[name]) || first === levels[0] ? [] : [[name, first]];
  });
  return moved.length > 0 ? Object.fromEntries(moved) : undefined;
}
