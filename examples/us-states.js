// Do states with like arrest rates lie together? From principal components through k-means to a contingency table.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chooseK, fisherTest, format, kmeans, prcomp, scale, table } from "eigengene";
import { readMatrix } from "eigengene/io";
import { plotBiplot, plotElbow, plotScores, plotScree } from "eigengene/plot";

const folder = process.argv[2] ?? "build/us-states";
mkdirSync(folder, { recursive: true });

// The first column names the rows, and the column of text is set aside.
const states = await readMatrix(new URL("data/states.csv", import.meta.url));
const { region } = states.rowData ?? {};

// Assaults outnumber murders twenty to one, so without scaling they would be the first component.
const pca = prcomp(states, { scale: true });
console.log(format(pca), "\n");
writeFileSync(join(folder, "scree.svg"), plotScree(pca));
writeFileSync(join(folder, "biplot.svg"), plotBiplot(pca, { groups: region, labels: false, ellipse: false }));

// Two clusters are the most distinct, and the sum of squares falls steeply up to four.
const scaled = scale(states);
const choice = chooseK(scaled, { max: 8, nstart: 25 });
console.log(format(choice), "\n");
writeFileSync(join(folder, "choose-k.svg"), plotElbow(choice));

const fit = kmeans(scaled, 4, { nstart: 25 });
console.log(format(fit), "\n");
writeFileSync(join(folder, "clusters.svg"), plotScores(pca, { groups: fit.cluster, labels: true }));

// The clustering never saw the regions, so it is fair to test against them. The counts are too small for chi-squared.
const counts = table(fit.cluster, region);
console.log(format(counts), "\n");
console.log(format(fisherTest(counts)));
