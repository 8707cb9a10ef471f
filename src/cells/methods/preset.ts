import { type Diagnostic, leaveOut, option, readOptions, say, type Supervision, warning } from "../../core/index.js";
import { recipeOptions } from "../recipe.js";
import { type Given, overlaid, rulesOf, stated, type Step } from "../step.js";
import { STEP_LIST } from "../steps/index.js";
import { Study } from "../study.js";
import { sessionOf } from "./session.js";

/**
 * Gives a data set the options for the steps that its methods will need, so that a command can ask its question first and
 * hear of a mistake at once. A step that stands is discarded if it was taken with another value of one. It warns if that
 * costs the clusters, whose numbers the user may have gone by.
 */
export async function presetSteps(
  caller: string,
  dataSet: object,
  options: Given,
  supervision: Supervision,
): Promise<Diagnostic[]> {
  const { runner } = sessionOf(dataSet);
  const given = stated(options, readOptions(caller, options, rulesOf(recipeOptions())));
  const before = runner.study;
  const changes = STEP_LIST.flatMap(([name, step]) =>
    changedOptions(before, name, step, given).map((cause) => ({ cause, name: step.partOf ?? step.sequel?.of ?? name })),
  );
  const study = changes.reduce((left, { name }) => left.without(name), before);
  runner.study = new Study({ ...study, defaults: overlaid(study.defaults, given) });
  // Nothing else would filter a source that has a map of its own.
  if (study.isFinished && changes.some(({ name }) => name === "filter")) {
    await runner.need(caller, "filter", supervision);
  }

  const fatal = before.clusterColumn() && changes.find(({ name }) => !before.without(name).clusterColumn());
  if (!fatal) return [];
  const problem = say`The study was saved with another ${option(fatal.cause)}, so its clusters were discarded. New ones have other cells and numbers.`;
  return [warning("clusters-discarded", problem, say`${leaveOut(fatal.cause)} to keep them`)];
}

/** The given options by which a step would not be as it is in the study. */
function changedOptions(study: Study, name: string, { options }: Step, given: Given): string[] {
  const own = Object.keys(options).filter((option) => option in given);
  const used = study.recordOf(name)?.settings as Given | undefined;
  // Neither its switch, turned off, nor a seed asks for a step that was left out.
  if (!used) return given[name] === false ? [] : own.filter((option) => option !== "seed");
  return own.filter(
    (option) => JSON.stringify(given[option]) !== JSON.stringify(used[option] ?? options[option].usual),
  );
}
