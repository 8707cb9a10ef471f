// Single calls against version 0.1.0, on 2 threads. Usage: RELEASE=FOLDER npm run bench -- release
import { pathToFileURL } from "node:url";
import { matrixOf, randomMatrix } from "../../test/support/data.js";
import { neighborsKept } from "../../test/support/neighbors.js";
import { syntheticCounts } from "../cells/counts.js";
import { counted, measure, nearlyEqual, printFigure, printTimes, printTitle, recordFigure, sized } from "../race.js";
import { record } from "../record.js";
import { builtFile, RELEASE } from "../release.js";

if (!RELEASE) {
  console.log("\nThe race against 0.1.0 is skipped: set RELEASE to a folder in which that is built.");
  process.exit();
}

async function load(checkout) {
  const entries = ["index.js", "io.js", "cells.js"].map((name) => import(pathToFileURL(builtFile(name, checkout))));
  const library = Object.assign({}, ...(await Promise.all(entries)));
  await library.init({ threads: 2 });
  return library;
}

const [ours, released] = [await load(), await load(RELEASE)];

/** Times `call(library)` in both versions, whose results must `agree`, and returns those. */
async function raceRelease(work, atLeast, call, agree) {
  printTitle(work);
  const before = await measure(() => call(released));
  const now = await measure(() => call(ours));
  if (!agree(now.result, before.result)) throw new Error(`${work}: the two versions give other answers`);
  printTimes("eigengene", now);
  printTimes("0.1.0", before);
  printFigure("times faster", before.seconds / now.seconds, { atLeast });
  record({ work, seconds: now.seconds, released: before.seconds, target: { atLeast } });
  return [now.result, before.result];
}

const shapeOf = ({ rows, cols }) => `${counted(rows)} × ${counted(cols)}`;

async function componentsOf(cells) {
  const data = await ours.openCells(syntheticCounts(2 * cells), { recipe: "scanpy" });
  const { scores } = await data.pca();
  await data.close();
  return { rows: cells, cols: scores.cols, data: scores.data.slice(0, cells * scores.cols) };
}

async function raceCells() {
  const x = await componentsOf(sized(100_000));
  const exact = ours.knn(x, 15, { exact: true });
  const isRecalled = (found) => neighborsKept(exact, found) >= 0.95;
  const [found] = await raceRelease(`knn of ${shapeOf(x)}, k = 15`, 2.5, ({ knn }) => knn(x, 15), isRecalled);
  recordFigure(`recall of knn of ${shapeOf(x)}`, 100 * neighborsKept(exact, found), { atLeast: 95 }, "%");

  for (const [dims, points, atLeast] of [
    [2, x, 2],
    [3, { ...x, rows: x.rows / 2, data: x.data.subarray(0, x.data.length / 2) }, 1],
  ]) {
    const work = `tsne of ${shapeOf(points)} in ${dims} dimensions`;
    const isFinite = ({ data }) => data.every(Number.isFinite);
    const maps = await raceRelease(work, atLeast, ({ tsne }) => tsne(points, { dims }).embedding, isFinite);
    const near = ours.knn(points, 10);
    const [now, before] = maps.map((map) => neighborsKept(near, ours.knn(map, 10)));
    recordFigure(`${work}: neighbours kept, as a share of 0.1.0's`, (100 * now) / before, { atLeast: 97 }, "%");
  }

  // The versions draw other centres, so each takes the same few seeds.
  const seeds = [1, 2, 3, 4, 5];
  const cluster = ({ kmeans }) => seeds.reduce((sum, seed) => sum + kmeans(x, 20, { seed }).totWithinss, 0);
  const work = `kmeans of ${shapeOf(x)}, k = 20, ${seeds.length} seeds`;
  await raceRelease(work, 2, cluster, (now, before) => now < 1.01 * before);
}

/** The job of the race against peers. */
async function raceLloyd() {
  const x = randomMatrix(sized(100_000), 50);
  const start = { rows: 20, cols: x.cols, data: x.data.slice(0, 20 * x.cols) };
  const cluster = ({ kmeans }) => kmeans(x, start, { algorithm: "lloyd", iterMax: 20 }).cluster;
  const isSame = (now, before) => nearlyEqual(now, before, 0);
  await raceRelease(`kmeans of ${shapeOf(x)} of noise, k = 20, 20 Lloyd steps`, 2, cluster, isSame);
}

async function raceAlgebra() {
  const { rows, data } = randomMatrix(sized(1000), sized(1000));
  const symmetric = matrixOf(rows, rows, (row, col) => data[row * rows + col] + data[col * rows + row]);
  await raceRelease(`eigen of ${shapeOf(symmetric)}`, 1.3, ({ eigen }) => eigen(symmetric).values, nearlyEqual);

  const tall = randomMatrix(sized(2000), sized(500));
  await raceRelease(`svd of ${shapeOf(tall)}`, 1.3, ({ svd }) => svd(tall).d, nearlyEqual);

  const square = randomMatrix(sized(1300), sized(1300));
  await raceRelease(`solve of ${shapeOf(square)}`, 1.3, ({ solve }) => solve(square).data, nearlyEqual);
}

async function raceTables() {
  const x = randomMatrix(sized(60_000), 30);
  const columnAt = (col) => Float64Array.from({ length: x.rows }, (_, row) => x.data[row * x.cols + col]);
  const columns = Array.from({ length: x.cols }, (_, col) => columnAt(col));
  for (const digits of [5, 17]) {
    const rounded = columns.map((column) => column.map((value) => Number(value.toPrecision(digits))));
    const table = Object.fromEntries(rounded.map((column, col) => [`sample${col}`, column]));
    const work = `${shapeOf(x)}, ${digits} digits`;
    const isSameText = (now, before) => now === before;
    const [text] = await raceRelease(`writeTable of ${work}`, 2, ({ writeTable }) => writeTable(table), isSameText);
    const file = new Blob([text]);
    const isSame = (now, before) => Object.keys(table).every((name) => nearlyEqual(now[name], before[name], 0));
    await raceRelease(`readTable of ${work}`, 4, ({ readTable }) => readTable(file), isSame);
  }
}

await raceAlgebra();
await raceTables();
await raceLloyd();
await raceCells();
