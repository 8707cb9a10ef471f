// From a table of patients to a validated panel and its survival curves: 312 people with primary biliary cholangitis.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { coxph, coxScreen, coxZph, crossValidate, format, survdiff, survfit, tidy, trainModel } from "eigengene";
import { prepareOutcome, readMatrix } from "eigengene/io";
import { plot, plotSurvival } from "eigengene/plot";

const folder = process.argv[2] ?? "build/survival";
mkdirSync(folder, { recursive: true });
/** @type {(name: string, figure: string) => void} */
const save = (name, figure) => writeFileSync(join(folder, name), figure);

// The columns of numbers become the features. The outcome, the identifier and the labels go to rowData.
const file = await readMatrix(fileURLToPath(new URL("data/pbc.csv", import.meta.url)));
const x = prepareOutcome(file, "Surv(years, died)");
const patients = x.rowData;

// The trial's own question: the drug did not help. The stage of the disease matters.
console.log(format(survdiff("Surv(years, died) ~ arm", patients)), "\n");
const byStage = "Surv(years, died) ~ stage";
save("stages.svg", plotSurvival(survfit(byStage, patients), { test: survdiff(byStage, patients) }));

// Which measurements tell more than the stage does? Laboratory values act by their ratios, so take logarithms.
const logs = prepareOutcome(file, "Surv(years, died) ~ stage", { log: true, values: "intensities" });
console.log(format(coxScreen(logs, logs.formula, logs.rowData)), "\n");

// The panel. These steps, and the lasso's choice of its penalty, are taken again without each fold that tests them.
/** @type {import("eigengene").PreparationOptions} */
const steps = { log: true, values: "intensities", impute: "mean" };
const panel = trainModel("lasso", x, x.outcome, steps);
const validation = crossValidate("lasso", x, x.outcome, { ...steps, permutations: 19 });
console.log(`${format(panel)}\n\n${format(validation)}\n`);
save("path.svg", plot(panel));

// Each patient's risk comes from a panel that never saw that patient, so these curves do not flatter it.
const { predicted: score, risk } = tidy(validation);
const curves = survfit("Surv(years, died) ~ risk", { ...patients, risk });
console.log(format(curves), "\n");
save("held-out.svg", plot(curves));

// Does the panel add to the stage, and is its effect the same early and late?
const fit = coxph("Surv(years, died) ~ score + stage + arm", { ...patients, score });
console.log(`${format(fit)}\n\n${format(coxZph(fit))}`);
save("forest.svg", plot(fit));
