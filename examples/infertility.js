// Do earlier abortions go with infertility? From logistic regression through odds ratios to ROC curves.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { anova, confint, format, glm, roc } from "eigengene";
import { readTable } from "eigengene/io";
import { plotRoc } from "eigengene/plot";

const folder = process.argv[2] ?? "build/infertility";
mkdirSync(folder, { recursive: true });

// The controls were matched to the cases by age, parity and education, so the models adjust for those.
const women = await readTable(new URL("data/infert.csv", import.meta.url));
const smaller = glm("case ~ age + parity + education + spontaneous", women, { family: "binomial" });
const larger = glm("case ~ age + parity + education + spontaneous + induced", women, { family: "binomial" });
console.log(format(larger), "\n");

// A coefficient is a log odds ratio.
const limits = confint(larger);
const oddsRatios = larger.coefficients.map(({ term, estimate }, at) => {
  return { term, oddsRatio: Math.exp(estimate), lower: Math.exp(limits[at].lower), upper: Math.exp(limits[at].upper) };
});
console.log(format(oddsRatios.slice(-2)), "\n");

// The likelihood ratio, and not the two areas, is the test of whether a term adds to a model.
console.log(format(anova(smaller, larger)), "\n");

// These curves are of the rows that were fitted. New patients would be told apart a little less well.
const curves = { "Spontaneous only": roc(women.case, smaller.fitted), "With induced": roc(women.case, larger.fitted) };
for (const curve of Object.values(curves)) console.log(format(curve), "\n");
writeFileSync(join(folder, "roc.svg"), plotRoc(curves));
