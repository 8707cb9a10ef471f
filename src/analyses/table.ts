// The table of analyses. Each is a command, and a tab of the workbench, in this order.
import { refuseOptions } from "../core/index.js";
import type { Analysis } from "./analysis.js";
import { ANOVA } from "./entries/anova/anova.js";
import { CLASSIFY } from "./entries/classify.js";
import { CLUSTER } from "./entries/cluster.js";
import { DE } from "./entries/de.js";
import { DESCRIBE } from "./entries/describe.js";
import { DOSE } from "./entries/dose.js";
import { ENRICH } from "./entries/enrich.js";
import { FEATURES, ROC } from "./entries/features.js";
import { GLM, LM } from "./entries/models.js";
import { PANEL } from "./entries/panel.js";
import { PCA, TSNE } from "./entries/reduce.js";
import { COX, CURVES, SCREEN } from "./entries/survival.js";
import { TEST } from "./entries/test.js";

/**
 * Describes each analysis of a table, in the order of the commands' help and the workbench's tabs.
 *
 * @example
 * listAnalyses().map(({ name, questions }) => [name, Object.keys(questions)])
 */
export function listAnalyses(...extra: []): Analysis[] {
  refuseOptions("listAnalyses", extra);
  return [
    DESCRIBE,
    TEST,
    LM,
    GLM,
    ANOVA,
    PCA,
    CLUSTER,
    TSNE,
    DE,
    ENRICH,
    FEATURES,
    ROC,
    CLASSIFY,
    CURVES,
    COX,
    SCREEN,
    PANEL,
    DOSE,
  ];
}
