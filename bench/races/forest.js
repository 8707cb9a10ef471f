import { RandomForestClassifier } from "ml-random-forest";
import { blobs } from "../../test/support/data.js";
import { predict, randomForest, toRows } from "../library.js";
import { printRow, race, sized } from "../race.js";

const [SAMPLES, HELD_OUT, COLS, CLASSES, TREES] = [500, 1000, 20, 3, sized(50)];
const rows = toRows(blobs(SAMPLES + HELD_OUT, COLS, CLASSES, { spread: 0.6 }));
const [x, newX] = [rows.slice(0, SAMPLES), rows.slice(SAMPLES)];
const y = x.map((_, row) => row % CLASSES);
const accuracyOf = (classes) => classes.filter((label, row) => +label === (SAMPLES + row) % CLASSES).length / HELD_OUT;

// ml-random-forest draws columns once a tree, not at each split, so the two do the same work only with all of them.
// Nobody grows a forest so, or so small a one, which keeps this race out of the headline.
await race({
  title: `random forest of ${SAMPLES} × ${COLS}, ${TREES} trees`,
  ours: () => randomForest(x, y.map(String), { trees: TREES, mtry: COLS }),
  peers: {
    "ml-random-forest": () => {
      const forest = new RandomForestClassifier({
        nEstimators: TREES,
        maxFeatures: COLS,
        replacement: false,
        noOOB: true,
        treeOptions: { minNumSamples: 1, gainThreshold: 0 },
      });
      forest.train(x, y);
      return forest;
    },
  },
  agree: (own, theirs) => {
    const accuracies = [predict(own, newX).classes, theirs.predict(newX)].map(accuracyOf);
    printRow("held-out accuracy, ours and theirs", accuracies.join(", "));
    return Math.abs(accuracies[0] - accuracies[1]) < 0.05;
  },
});
