// Takes steps on a study, each after those that it needs.
import { type AsyncSteps, readOptions, type Supervision } from "../core/index.js";
import { collectAfter } from "./collect.js";
import { contextOf } from "./context.js";
import { runPhases } from "./progress.js";
import { type Given, type Need, type StepOutcome, overlaid, rulesOf, type Step } from "./step.js";
import { factsOf, STEP_LIST, withParts } from "./steps/index.js";
import type { Study } from "./study.js";
import type { Checkpoints } from "./workplace.js";

export function settingsOf(caller: string, { options }: Step, given: Given): Given {
  const own = Object.keys(options).map((name) => [name, given[name]]);
  return readOptions(caller, Object.fromEntries(own), rulesOf(options));
}

function stepsBefore(name: string): typeof STEP_LIST {
  const place = STEP_LIST.findIndex(([own]) => own === name);
  return STEP_LIST.slice(0, Math.max(place, 0));
}

/** The step that meets a need of `asker`. An embedding that no earlier step makes is the source's, whose cells the filter picks. */
function stepFor(need: Need, asker: string): string {
  if (typeof need === "string") return need;
  return stepsBefore(asker).find(([, { embedding }]) => embedding === need.embedding)?.[0] ?? "filter";
}

export class StepRunner {
  /** As of the last step that succeeded. */
  study: Study;
  /** How long each step took, in the order in which they ran. */
  readonly seconds: Record<string, number> = {};
  /** Whether the user takes one step at a time. In a whole analysis, the study's defaults hold the options of all. */
  private readonly isStepwise: boolean;

  private readonly checkpoints: Checkpoints | undefined;

  constructor(study: Study, isStepwise: boolean, checkpoints?: Checkpoints) {
    this.checkpoints = checkpoints;
    this.study = study;
    this.isStepwise = isStepwise;
  }

  /** Takes a step unless it stands. */
  async need(caller: string, name: string, supervision: Supervision): Promise<void> {
    if (!this.study.recordOf(name)) await this.take(caller, name, {}, supervision);
  }

  /** Takes a step, and gives its result. Only once it has succeeded does it discard what was made from its earlier one. */
  async take(caller: string, name: string, options: Given, supervision: Supervision): Promise<unknown> {
    const leavesOutCells = withParts(name).some(([, step]) => step.leavesOutCells);
    if (leavesOutCells && this.study.records.some(({ isRestored }) => isRestored)) {
      // What a saved study measured describes barcodes that its file does not hold.
      const afresh = new StepRunner(this.study.holding([]), this.isStepwise);
      const result = await afresh.take(caller, name, options, supervision);
      this.study = afresh.study;
      return result;
    }
    const given = overlaid(this.study.defaults, options);
    for (const [, step] of withParts(name)) {
      for (const need of step.needs(settingsOf(caller, step, given), caller, factsOf(this.study))) {
        await this.need(caller, stepFor(need, name), supervision);
      }
    }
    let study = await this.run(this.study, caller, withParts(name), given, supervision);
    for (const [sequel, step] of STEP_LIST) {
      const isWanted = step.sequel?.of === name && step.sequel.isWanted(settingsOf(caller, step, given), study.view);
      if (isWanted) study = await this.run(study, caller, withParts(sequel), given, supervision);
    }
    this.study = study;
    return study.resultOf(name);
  }

  /** Takes a step that is not in the table, or stands in for one that is, and gives its result. */
  async perform(caller: string, name: string, step: Step, supervision: Supervision): Promise<unknown> {
    this.study = await this.run(this.study, caller, [[name, step]], this.study.defaults, supervision);
    return this.study.resultOf(name);
  }

  /** The `steps` are one step after its parts. */
  private async run(
    first: Study,
    caller: string,
    steps: typeof STEP_LIST,
    given: Given,
    supervision: Supervision,
  ): Promise<Study> {
    const [name, { phases }] = steps[steps.length - 1];
    const { isStepwise, checkpoints } = this;
    async function* takeAll(study: Study): AsyncSteps<Study> {
      for (const [name, step] of steps) {
        const settings = settingsOf(caller, step, given);
        if (step.partOf && JSON.stringify(study.recordOf(name)?.settings) === JSON.stringify(settings)) continue;
        collectAfter(study.whole.cells);
        const before = study.without(name);
        // A step that has not run yet would change the cells all the same.
        const inputs = new Set(
          stepsBefore(name).flatMap(([earlier, { leavesOutCells }]) => (leavesOutCells ? earlier : [])),
        );
        async function* work(): AsyncSteps<{ outcome: StepOutcome<object, unknown>; used: string[] }> {
          const outcome = yield* step.run(contextOf(before, caller, isStepwise, inputs), settings);
          return { outcome, used: [...inputs] };
        }
        const { outcome, used } = yield* checkpoints?.remember(name, work) ?? work();
        study = before.with(name, settings, used, outcome);
      }
      return study;
    }
    const start = performance.now();
    const study = await runPhases(caller, name, phases, takeAll(first), supervision);
    this.seconds[name] = (performance.now() - start) / 1000;
    return study;
  }
}
