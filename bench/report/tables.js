// The tables of docs/benchmarks.md, by the names in its markers. Each gets `rowsOf(...races)`, which gives the recorded
// rows, each with its `race` and `machine`. It returns an object for each line, from the column's title to the cell.
import { describeMachine } from "../results.js";
import { describeTarget, meets, OVER_PEERS, OVER_PLAIN, OVER_R, OVER_R_IN_MEDIAN } from "../targets.js";
import { duration, figure, judged, standing, times } from "./figures.js";
import { againstRelease, costsOfAtlas, runsOfCommand, stepsOfCommand } from "./release.js";

/** The races against other libraries, in the order of the tables. */
const RACES = [
  ...["cells", "tsne", "umap", "matmul", "svd", "eigen", "dist", "hclust", "kmeans", "glm", "genes"],
  ...["pls", "forest", "summaries", "p-adjust", "distributions", "small-calls", "mixed"],
];

const IN_CHROMIUM = RACES.map((race) => `${race}-chromium`);

const hasPeers = ({ peers }) => peers?.length > 0;

export const headlineRows = (rowsOf) => rowsOf(...RACES).filter(({ headline }) => headline);

function againstPeers(row) {
  const { fastest, slower, onOne, onAll } = standing(row);
  return {
    work: row.work,
    "one thread": duration(row.seconds),
    "fastest peer": `${fastest.name}, ${duration(fastest.seconds)}`,
    "times faster": judged(onOne, OVER_PEERS),
    "all threads": duration(row.onAllThreads),
    "times faster on all": times(onAll),
    "slower peers": slower.map(({ name, seconds }) => `${name}, ${duration(seconds)}`).join("; "),
  };
}

function againstNative({ work, seconds, onAllThreads, native }) {
  return {
    work,
    native: native.name,
    "its time on one thread": duration(native.seconds),
    "times faster": times(native.seconds / seconds),
    "times faster on all": native.onAllThreads ? times(native.onAllThreads / onAllThreads) : "",
  };
}

function againstOneTool({ work, seconds, onAllThreads, native, target }) {
  return {
    work,
    "one thread": duration(seconds),
    native: native ? `${native.name}, ${duration(native.seconds)}` : "",
    "times faster": native ? judged(native.seconds / seconds, target) : "",
    "all threads": duration(onAllThreads),
  };
}

function againstPlain(rowsOf) {
  const cell = (row) => (row ? judged(row.plain / row.seconds, OVER_PLAIN) : "");
  return rowsOf(...RACES)
    .filter(({ plain }) => plain)
    .map((row) => ({
      work: row.job,
      "in Node": cell(row),
      "in Chromium": cell(rowsOf(...IN_CHROMIUM).find(({ work }) => work === row.work)),
    }));
}

/** The calls that were raced against R, from the least ratio up. */
const callsAgainstR = (rowsOf) => rowsOf("r").toSorted((a, b) => a.ratio - b.ratio);

const isSlowerThanR = ({ ratio }) => !meets(ratio, OVER_R);

function summaryAgainstR(subject, calls, target) {
  const median = (calls[(calls.length - 1) >> 1].ratio + calls[calls.length >> 1].ratio) / 2;
  return {
    subject,
    calls: calls.length,
    "times faster in the median": judged(median, target),
    "at the least": `${times(calls[0].ratio)}, ${calls[0].work}`,
    "slower than R": calls.filter(isSlowerThanR).length,
  };
}

function subjectsAgainstR(rowsOf) {
  const calls = callsAgainstR(rowsOf);
  if (calls.length === 0) return [];
  const subjects = [...new Set(calls.map(({ subject }) => subject))].sort();
  const callsOf = (subject) => calls.filter((call) => call.subject === subject);
  const lines = subjects.map((subject) => summaryAgainstR(subject, callsOf(subject)));
  return [...lines, summaryAgainstR("all", calls, OVER_R_IN_MEDIAN)];
}

function againstR({ work, seconds, rSeconds, ratio }) {
  return { call: work, eigengene: duration(seconds), R: duration(rSeconds), "times faster": times(ratio) };
}

/** A table of what `recordFigure` has recorded in some races. */
function figuresOf(...races) {
  return (rowsOf) =>
    rowsOf(...races)
      .filter((row) => "value" in row)
      .map(({ work, value, target, unit }) => ({
        work,
        measured: judged(value, target, figure(value, unit)),
        target: target ? describeTarget(target, unit) : "",
      }));
}

function againstRscript({ work, seconds, rSeconds }) {
  return {
    work,
    eigengene: duration(seconds),
    Rscript: rSeconds ? duration(rSeconds) : "",
    "times faster": rSeconds ? judged(rSeconds / seconds, { atLeast: 1 }) : "",
  };
}

function machines(rowsOf) {
  const racesOn = new Map();
  for (const { race, machine } of rowsOf()) {
    const name = describeMachine(machine);
    racesOn.set(name, (racesOn.get(name) ?? new Set()).add(`\`${race}\``));
  }
  return [...racesOn].map(([machine, races]) => ({ machine, races: racesOn.size > 1 ? [...races].join(", ") : "all" }));
}

export const TABLES = {
  machines,
  headline: (rowsOf) => headlineRows(rowsOf).map(againstPeers),
  others: (rowsOf) =>
    rowsOf(...RACES)
      .filter((row) => hasPeers(row) && !row.headline)
      .map(againstPeers),
  alone: (rowsOf) =>
    rowsOf(...RACES)
      .filter(({ peers }) => peers?.length === 0)
      .map((row) => ({
        work: row.work,
        "one thread": duration(row.seconds),
        "all threads": duration(row.onAllThreads),
      })),
  chromium: (rowsOf) =>
    rowsOf(...IN_CHROMIUM)
      .filter(hasPeers)
      .map(againstPeers),
  native: (rowsOf) =>
    rowsOf(...RACES)
      .filter(({ native }) => native)
      .map(againstNative),
  studies: (rowsOf) =>
    rowsOf("studies")
      .filter(({ seconds }) => seconds)
      .map(againstOneTool),
  outcomes: (rowsOf) => rowsOf("outcomes").map(againstOneTool),
  "studies-quality": figuresOf("studies"),
  commands: (rowsOf) => rowsOf("commands").map(againstRscript),
  r: subjectsAgainstR,
  "r-slower": (rowsOf) => callsAgainstR(rowsOf).filter(isSlowerThanR).map(againstR),
  plain: againstPlain,
  processor: figuresOf("limits"),
  quality: figuresOf("tsne", "umap", "neighbors"),
  release: againstRelease,
  "release-quality": figuresOf("release"),
  scale: runsOfCommand,
  steps: stepsOfCommand,
  structure: figuresOf("scale"),
  beyond: figuresOf("beyond"),
  atlas: costsOfAtlas,
  memory: figuresOf("cells"),
  start: figuresOf("start"),
};
