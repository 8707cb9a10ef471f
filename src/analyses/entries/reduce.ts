// Principal components, and t-SNE.
import { countOf, is, note, option, say, set } from "../../core/index.js";
import { largestPerplexity, tsneLeastRows } from "../../explore/index.js";
import { defineAnalysis, mistake, withLabels } from "../analysis.js";
import { swapping } from "../prepare/annotated.js";
import { number, tick } from "../question.js";
import { knownGroups, OBSERVATIONS, ORIENTATION, readObservations, SEED } from "../common/observations.js";

const COMPONENTS = 10;

export const PCA = defineAnalysis({
  name: "pca",
  title: "PCA",
  summary: "find the principal components of a matrix",
  description: "Principal components, like R's prcomp: the directions in which the observations differ most.",
  usage: ORIENTATION,
  example: "states.csv --scale --by region --plot scores.svg",
  questions: {
    components: number({
      label: "Components",
      help: "how many components to compute",
      open: `at most ${COMPONENTS}`,
      rule: is.integer({ min: 1 }).optional(),
    }),
    ...OBSERVATIONS,
    loadings: tick({ label: "Table of the loadings", help: "make --out write the variables' loadings" }),
  },
  table: "the scores",
  shown: 20,
  figures: { scores: "Scores", scree: "Scree", loadings: "Loadings", biplot: "Biplot" },
  async run(script, input, answers) {
    const { by, scale, components, loadings } = answers;
    const x = await readObservations(script, input, answers, () => ({ dropConstant: scale, impute: true }));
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
  usage: ORIENTATION,
  example: "states.csv --scale --by region --plot map.svg",
  questions: {
    perplexity: number({
      label: "Perplexity",
      help: "about how many neighbours count",
      open: `${PERPLEXITY}, or the most that the data allow`,
    }),
    maxIter: number({ label: "Iterations", help: "how many iterations to take" }),
    seed: SEED,
    ...OBSERVATIONS,
  },
  table: "the coordinates",
  shown: 20,
  figures: { map: "Map" },
  progress: "t-SNE",
  async run(script, input, answers) {
    const x = await readObservations(script, input, answers, () => ({ scale: answers.scale, impute: true }));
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
