import type { Variables } from "../../../core/index.js";
import type {
  BayesNet,
  BayesQuery,
  NaiveBayesModel,
  NeuralNetModel,
  RandomForestModel,
  SvmModel,
} from "../../../learn/index.js";
import type { Printer, Text } from "../printer.js";

const UNTESTED = "Not tested on new samples: use crossValidate to see how well it predicts.";

function title(
  method: string,
  { samples, variables, levels }: Pick<RandomForestModel, "samples" | "variables" | "levels">,
  print: Printer,
): string {
  const task = levels ? `classes ${print.list(levels)}` : "regression";
  return `${method}: ${print.count(samples, "sample")}, ${print.count(variables.count, "variable")}; ${task}`;
}

export function formatSvm(fit: SvmModel, print: Printer): Text[] {
  const { kernel, cost, gamma, degree, coef0 } = fit;
  const used = { linear: {}, radial: { gamma }, sigmoid: { gamma, coef0 }, polynomial: { gamma, coef0, degree } }[
    kernel
  ];
  const settings = print.equations({ kernel, cost, ...used, "support vectors": fit.index.length });
  return [title("Support vector machine", fit, print), settings, UNTESTED];
}

export function formatNeuralNet(fit: NeuralNetModel, print: Printer): Text[] {
  const { hidden, decay, weights, iterations } = fit;
  const settings = print.equations({ hidden, decay, weights: weights.length, iterations });
  return [title("Neural network", fit, print), settings, UNTESTED];
}

export function formatNaiveBayes(fit: NaiveBayesModel, print: Printer): Text[] {
  return [
    title("Naive Bayes", fit, print),
    print.table([
      ["Class", fit.levels],
      ["Prior", fit.prior],
    ]),
    UNTESTED,
  ];
}

/** A model's variables, or `most` of them, from the most important down. */
export function importanceTable(
  [nameHeading, valueHeading]: [string, string],
  importance: Float64Array,
  { names }: Variables,
  print: Printer,
  most?: number,
): string {
  const ranked = [...importance.keys()].sort((a, b) => importance[b] - importance[a]).slice(0, most);
  return print.table([
    [nameHeading, ranked.map((col) => names?.[col] ?? `[${col}]`)],
    [valueHeading, ranked.map((col) => importance[col])],
  ]);
}

export function formatRandomForest(fit: RandomForestModel, print: Printer): Text[] {
  const { levels, oobError, chanceError, pValue, confusion, importance, variables } = fit;
  const errors = levels
    ? `error ${print.percent(oobError)}; guessing the commonest class gives ${print.percent(chanceError)}`
    : `mean squared error ${print.number(oobError)}; guessing the mean gives ${print.number(chanceError)}`;
  return [
    print.lines(title("Random forest", fit, print), print.equations({ trees: fit.trees.length, mtry: fit.mtry })),
    oobError >= 0 &&
      print.lines(
        `Out-of-bag ${errors}`,
        `${levels ? "The votes" : "The fit"} against guessing: ${print.pEquals(pValue)}`,
      ),
    confusion && print.titled("True class by predicted class, out of bag", confusion),
    importanceTable(["Variable", "Importance"], importance, variables, print),
  ];
}

export function formatBayesNet({ nodes, edges, learnt, samples, omitted }: BayesNet, print: Printer): Text[] {
  const sizes = [
    print.count(samples, "sample"),
    print.count(nodes.length, "variable"),
    print.count(edges.to.length, "edge"),
  ];
  return [
    print.lines(`Bayesian network: ${sizes.join(", ")}`, print.omitted(omitted)),
    print.table([
      ["Variable", nodes.map(({ name }) => name)],
      ["Levels", nodes.map(({ levels }) => levels.length)],
      ["Parents", nodes.map(({ parents }) => print.list(parents.map((parent) => nodes[parent].name)))],
    ]),
    learnt && "The edges were learnt from the data: their directions do not show causes.",
  ];
}

export function formatBayesQuery({ variable, levels, probabilities }: BayesQuery, print: Printer): Text[] {
  return [
    print.table([
      [variable, levels],
      ["Probability", probabilities],
    ]),
  ];
}
