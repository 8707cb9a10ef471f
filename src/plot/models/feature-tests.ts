import type { Figure } from "#dom";
import { EigengeneError, inCode } from "../../core/index.js";
import type { FeatureTests } from "../../learn/index.js";
import type { CoxScreen } from "../../models/index.js";
import type { PlotVolcanoOptions } from "./feature-types.js";
import { plotVolcano } from "./volcano.js";

/** The volcano of two classes. */
export function plotFeatureTests(tests: FeatureTests, options?: PlotVolcanoOptions): Figure {
  const { estimate } = tests;
  if (!estimate) {
    const remedy = inCode("give pValue to plotHistogram, or a feature and the classes to plotBox");
    throw new EigengeneError("invalid-argument", "plot", "tests of more than two classes have no volcano.", [remedy]);
  }
  return plotVolcano({ ...tests, estimate }, options);
}

export function plotCoxScreen({ feature, estimate, pValue, pAdj }: CoxScreen, options?: PlotVolcanoOptions): Figure {
  return plotVolcano({ feature, estimate, pValue, pAdj }, { xLabel: "Log hazard ratio for one unit", ...options });
}
