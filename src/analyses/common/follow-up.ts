// The questions and the samples of the analyses of an outcome.
import type { Factor } from "../../core/index.js";
import { spellName } from "../../models/index.js";
import type { Input } from "../input.js";
import type { OutcomeOptions, PreparedOutcome } from "../prepare/outcome.js";
import { choice } from "../question.js";
import type { Script } from "../script.js";
import { measurements, type Overview } from "../survey.js";
import { groupsAnswer } from "./classes.js";

const TIME = /time|days|weeks|months|years|survival|follow/i;
const STATUS = /status|event|dead|death|died|relapse|recur|progress/i;

export const SURVIVAL =
  "The response is Surv(time, status), where the status is 1 for the event; or say which is, as in Surv(time, status == 2).";

/** What a form shows where no columns are likely, so that its error names those that there are. */
export const ANY_FOLLOW_UP = "Surv(time, status)";

export const TIES = choice(
  { efron: "Efron's", breslow: "Breslow's" },
  { label: "Tied events", help: "how to handle events at the same time: efron or breslow", usual: "efron" },
);

/** The columns whose names say that they are a time and a status, as a response, and a grouping that is neither. */
export function likelyFollowUp(table: Overview): { response?: string; groups?: string } {
  const status = table.columns.find(({ name, levels }) => levels && STATUS.test(name))?.name;
  const time = measurements(table).find((name) => name !== status && TIME.test(name));
  if (time === undefined || status === undefined) return {};
  const others = table.columns.filter(({ name, levels }) => levels && name !== time && name !== status);
  const groups = (others.find(({ isNumeric }) => !isNumeric) ?? others.at(0))?.name;
  return { response: `Surv(${spellName(time)}, ${spellName(status)})`, groups: groups && spellName(groups) };
}

/** The samples with their gaps and their outcome, and the option `groups` for them. */
export async function readOutcomeOf(
  script: Script,
  input: Input,
  answers: { outcome: string; columns?: string[]; groups?: string },
  options: OutcomeOptions,
): Promise<{ x: PreparedOutcome; groups?: Factor | false }> {
  const { outcome, columns } = answers;
  const groups = groupsAnswer(answers.groups);
  const words = outcome.split(/[^\p{L}\p{N}_.]+/u);
  const file = await input.matrix(
    columns,
    (name) => name === groups || name === outcome || words.includes(name) || outcome.includes(`\`${name}\``),
  );
  const x = await script.define("x").prepareOutcome(file, outcome, { ...options, transpose: input.transpose, groups });
  return { x, groups: groups === false ? false : x.groups };
}
