// The figures of one column, perhaps in groups, or of several columns of numbers side by side.
import { isFactor, type Labels, type Numbers, readFrame } from "../../core/index.js";
import { variableNamed } from "../../describe/index.js";
import type { TestResult } from "../../inference/index.js";
import type { Columns } from "../../io/index.js";
import type { Report } from "../analysis.js";
import type { Drawing } from "../script.js";

export const COLUMN_FIGURES = {
  box: "Box",
  violin: "Violin",
  beeswarm: "Beeswarm",
  means: "Means",
  histogram: "Histogram",
  qq: "Q-Q",
  counts: "Counts",
};

type Figures = Report<keyof typeof COLUMN_FIGURES>["figures"];

/** `comparisons` become brackets. */
export function figuresOfColumns(data: Columns, names: string[], by?: string, comparisons?: TestResult): Figures {
  if (names.length === 0) return {};
  const [name] = names;
  const frame = readFrame("runAnalysis", "data", { [name]: data[name] });
  if (isFactor(variableNamed("runAnalysis", frame, name))) return figuresOfCounts(data, name, by);

  const x = data[name] as Numbers;
  const isOne = names.length === 1;
  if (isOne && by === undefined) {
    return {
      histogram: ({ plotHistogram }) => plotHistogram(x, { xLabel: name }),
      qq: ({ plotQQ }) => plotQQ(x, { yLabel: name }),
    };
  }
  const drawing =
    (plot: "plotBox" | "plotViolin" | "plotBeeswarm" | "plotMeans"): Drawing =>
    async (plots, script) => {
      const { values, groups }: { values: Numbers; groups: Labels } = isOne
        ? { values: x, groups: data[by as string] }
        : await script.define("stacked").stackColumns(data, names);
      return plots[plot](values, groups, {
        valueLabel: isOne ? name : "Value",
        groupLabel: isOne ? by : undefined,
        comparisons,
      });
    };
  return {
    box: drawing("plotBox"),
    violin: drawing("plotViolin"),
    beeswarm: drawing("plotBeeswarm"),
    means: drawing("plotMeans"),
  };
}

/** Numbers count as labels here. */
export function figuresOfCounts(data: Columns, name: string, by?: string): Figures {
  return {
    counts: async ({ plotCounts }, script) =>
      by === undefined
        ? plotCounts(await script.define("labels").factor(data[name]), { title: name })
        : plotCounts(await script.define("counts").table(data[name], data[by]), { title: `${name} by ${by}` }),
  };
}
