import { didYouMean, EigengeneError, type Factor, findLevels, say, warning } from "../../core/index.js";
import { type Labelling, UNKNOWN } from "./labelling.js";

/** `given` has pairs of a group of the column `by` and its label. */
export function labelByHand(caller: string, by: string, { levels }: Factor, given: [string, string][]): Labelling {
  const places = findLevels(
    given.map(([group]) => group),
    levels,
  );
  const stranger = given.find((_, at) => places[at] < 0)?.[0];
  if (stranger !== undefined) {
    const problem = say`no cell has ${{ group: stranger }} for ${{ column: by }}.${didYouMean(stranger, levels)} It has ${{ levels }}.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["give labels for the groups as they are now"]);
  }
  const left = levels.filter((_, group) => !places.includes(group));
  const problem = say`No label was given for ${{ groups: left }}, so those cells are ${{ label: UNKNOWN }}.`;
  return {
    verdicts: levels.map((_, group) => ({ label: given[places.indexOf(group)]?.[1] ?? UNKNOWN })),
    diagnostics: left.length > 0 ? [warning("groups-unlabelled", problem)] : [],
  };
}
