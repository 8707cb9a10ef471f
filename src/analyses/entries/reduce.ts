// Principal components, and t-SNE.
import { countOf, is, note, option, say, set } from "../../core/index.js";
import { largestPerplexity, tsneLeastRows } from "../../explore/index.js";
import { defineAnalysis, mistake, withLabels } from "../analysis.js";
import { hasDominantVariables } from "../common/dominance.js";
import {
  followPlan,
  knownGroups,
  OBSERVATIONS,
  planObservations,
  refuseBothScalings,
  SAMPLES_AS_DESCRIBED,
  SEED,
} from "../common/observations.js";
import type { Input } from "../input.js";
import { swapping } from "../prepare/annotated.js";
import type { Observations } from "../prepare/observations.js";
import { hasGeneCountsInRows, hasTakenLogCpm } from "../prepare/transform.js";
import { type AnswersTo, number, tick } from "../question.js";
import type { Script } from "../script.js";

const USAGE = `${SAMPLES_AS_DESCRIBED} Raw counts with a gene in each row have them as columns too. --transpose takes the columns in any case.`;

const QUESTIONS = {
  ...OBSERVATIONS,
  unscaled: tick({
    label: "No z-scores",
    help: "take no z-scores, as in R (default: --scale, if a few large variables would hide the rest)",
  }),
};

/**
 * The observations without gaps, and whether their variables are to be z-scores. `step` makes them so, or readies them
 * for a method that does.
 */
async function readScaledSamples(
  script: Script,
  input: Input,
  answers: AnswersTo<typeof QUESTIONS>,
  step: "scale" | "dropConstant",
): Promise<{ x: Observations; scale?: boolean }> {
  const { by, scale, unscaled, log, values } = answers;
  refuseBothScalings(answers);
  const plan = await planObservations(script, input, answers, (file) => {
    const areRowsGrouped = by !== undefined && (Object.hasOwn(file.rowData ?? {}, by) || file.colNames?.includes(by));
    if (!areRowsGrouped) input.turnToSamples(file, hasGeneCountsInRows(file));
    return { transpose: input.transpose, [step]: scale, impute: true };
  });
  const x = await followPlan(script, plan);
  const areLogarithms = log || values === "logarithms" || plan.options.logCpm || hasTakenLogCpm(x);
  if (scale || unscaled || areLogarithms || !hasDominantVariables(x)) return { x, scale };

  const problem =
    "A few variables are so much larger than the rest that they would hide them, so each was turned into z-scores.";
  script.note(note("scaled-variables", problem, say`${set("unscaled", true)} to keep the values`));
  const varied = await script.define("varied").prepareObservations(x, { [step]: true, logCpm: false });
  script.note(...varied.diagnostics.filter(({ code }) => code === "left-out"));
  return { x: varied, scale: true };
}

const COMPONENTS = 10;

export const PCA = defineAnalysis({
  name: "pca",
  title: "PCA",
  summary: "find the principal components of a matrix",
  description: "Principal components, like R's prcomp: the directions in which the observations differ most.",
  usage: USAGE,
  example: "states.csv --by region --plot scores.svg",
  questions: {
    components: number({
      label: "Components",
      help: "how many components to compute",
      open: `at most ${COMPONENTS}`,
      rule: is.integer({ min: 1 }).optional(),
    }),
    ...QUESTIONS,
    loadings: tick({
      label: "Table of the loadings",
      help: "make --out write the variables' loadings, not the scores",
    }),
  },
  table: "the scores",
  shown: 20,
  figures: { scores: "Scores", scree: "Scree", loadings: "Loadings", biplot: "Biplot" },
  async run(script, input, answers) {
    const { by, components, loadings } = answers;
    const { x, scale } = await readScaledSamples(script, input, answers, "dropConstant");
    const known = await knownGroups(script, input, x, by);
    const [groups] = Object.values(known);
    const rank = components ?? Math.min(COMPONENTS, Math.max(x.rows - 1, 1), x.cols);
    const result = await script.define("pca").prcomp(x, { scale, rank });
    if (result.scores.cols < rank) {
      const problem = say`${option("components")} is ${rank}, but these data have only ${{ components: result.scores.cols }}.`;
      script.note(note("fewer-components", problem));
    }
    const isPlane = result.scores.cols > 1;
    return {
      title: "Principal components",
      result,
      table: loadings
        ? await script.define("result").tidy(result.rotation)
        : withLabels(script, await script.define("scores").tidy(result), known),
      figures: {
        scores: isPlane && (({ plotScores }) => plotScores(result, { groups })),
        scree: ({ plotScree }) => plotScree(result),
        loadings: ({ plotLoadings }) => plotLoadings(result),
        biplot: isPlane && (({ plotBiplot }) => plotBiplot(result, { groups })),
      },
    };
  },
});

const PERPLEXITY = 30;

export const TSNE = defineAnalysis({
  name: "tsne",
  title: "t-SNE",
  summary: "map the rows of a matrix in two dimensions",
  description: "A t-SNE map, in which similar observations lie together.",
  usage: USAGE,
  example: "states.csv --by region --plot map.svg",
  questions: {
    perplexity: number({
      label: "Perplexity",
      help: "about how many neighbours each observation keeps near it; more shows broader structure",
      open: `${PERPLEXITY}, or the most that the data allow`,
    }),
    maxIter: number({ label: "Iterations", help: "how many iterations to take", open: "750, or 450 from 10,000 rows" }),
    seed: SEED,
    ...QUESTIONS,
  },
  table: "the coordinates",
  shown: 20,
  figures: { map: "Map" },
  progress: "t-SNE",
  async run(script, input, answers) {
    const { x } = await readScaledSamples(script, input, answers, "scale");
    const known = await knownGroups(script, input, x, answers.by);
    const [groups] = Object.values(known);
    const [largest, observations] = [largestPerplexity(x.rows), countOf(x.rows, "observation")];
    if (largest < 1) throw mistake(`${observations} cannot make a map.`, "use PCA", swapping(input.transpose));
    const { maxIter, seed, perplexity = Math.min(PERPLEXITY, largest) } = answers;
    if (tsneLeastRows(perplexity) > x.rows) {
      const problem = say`${observations} allow a ${option("perplexity")} of ${{ largest }} at most.`;
      throw mistake(problem, set("perplexity", largest), swapping(input.transpose));
    }
    if (answers.perplexity === undefined && perplexity < PERPLEXITY) {
      script.note(
        note("lowered-perplexity", say`The perplexity is ${{ perplexity }}, the most that ${observations} allow.`),
      );
    }

    const result = await script.define("map").tsne(x, { perplexity, maxIter, seed, onProgress: script.onProgress });
    return {
      title: "t-SNE map",
      result,
      table: withLabels(script, await script.define("places").tidy(result), known),
      figures: { map: ({ plotEmbedding }) => plotEmbedding(result.embedding, { groups, axisLabel: "t-SNE" }) },
    };
  },
});
