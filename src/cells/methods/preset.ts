import { readOptions, type Supervision } from "../../core/index.js";
import { recipeOptions } from "../recipe.js";
import { type Given, overlaid, rulesOf, stated } from "../step.js";
import { STEP_LIST } from "../steps/index.js";
import { Study } from "../study.js";
import { type Session, SESSIONS } from "./session.js";

/**
 * Gives a data set the options for the steps that its methods will need, so that a command can ask its question first and
 * hear of a mistake at once. A step that stands is discarded if it was taken with another value of one.
 */
export async function presetSteps(
  caller: string,
  dataSet: object,
  options: Given,
  supervision: Supervision,
): Promise<void> {
  const { runner } = SESSIONS.get(dataSet) as Session;
  const given = stated(options, readOptions(caller, options, rulesOf(recipeOptions())));
  const changed = STEP_LIST.filter(([step, { options }]) => {
    const used = runner.study.recordOf(step)?.settings as Given | undefined;
    const differs = (name: string): boolean => JSON.stringify(given[name]) !== JSON.stringify(used?.[name]);
    return Object.keys(options).some((name) => name in given && differs(name));
  });
  const names = changed.map(([name, { partOf, sequel }]) => partOf ?? sequel?.of ?? name);
  const study = names.reduce((left, name) => left.without(name), runner.study);
  runner.study = new Study({ ...study, defaults: overlaid(study.defaults, given) });
  // Nothing else would filter a source that has a map of its own.
  if (study.isFinished && names.includes("filter")) await runner.need(caller, "filter", supervision);
}
