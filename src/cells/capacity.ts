// Whether so many cells can be taken through the recipe, or only a sketch of them. It is found out before the work rather
// than minutes into it.
import { countOf, EigengeneError, fact, nodeModule, option, say, set, showBytes } from "../core/index.js";
import { engineMemory } from "../engine/index.js";
import { isWanted } from "./recipe.js";
import { settingsOf } from "./runner.js";
import { ANY_STUDY, type Facts, type Given } from "./step.js";
import { STEP_LIST } from "./steps/index.js";
import { INTEGRATED } from "./steps/integrate.js";
import { USUAL_NEIGHBORS } from "./steps/neighbors.js";
import { USUAL_COMPONENTS } from "./steps/pca.js";
import { othersAmong } from "./steps/shared.js";

/** The engine memory of the hungriest of the steps that the options ask for. */
function engineBytesFor(cells: number, options: Given, facts: Facts): number {
  const { components = USUAL_COMPONENTS, neighbors = USUAL_NEIGHBORS } = options as Record<string, number | undefined>;
  const size = { rows: cells, cols: Math.min(components, cells), neighbors: othersAmong(cells, neighbors - 1) };
  const needed = new Set<unknown>();
  let most = 0;
  // A step that runs only for others comes before them in the table.
  for (const [name, step] of STEP_LIST.toReversed()) {
    if (step.isOnDemand ? !needed.has(name) && !needed.has(step.embedding) : !isWanted(name, step, options)) continue;
    const settings = settingsOf(name, step, options);
    for (const need of step.needs(settings, name, facts)) needed.add(typeof need === "string" ? need : need.embedding);
    most = Math.max(most, step.memory?.(size, settings) ?? 0);
  }
  return most;
}

/** The most cells, below `tooMany`, that fit in `limit`, rounded down to two digits. */
function mostCells(tooMany: number, limit: number, options: Given, facts: Facts, bytesFor = engineBytesFor): number {
  let fitting = 0;
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (bytesFor(middle, options, facts) <= limit) fitting = middle;
    else tooMany = middle;
  }
  return fitting - (fitting % 10 ** Math.max(0, String(fitting).length - 2));
}

const USUAL_SKETCH_CELLS = 250_000;

/** Where not even so many fit, it is the memory that is too small, and not the study that is too large. */
const LEAST_SKETCH_CELLS = 20_000;

/** The longest list that V8 makes has 2²⁷ entries. */
const MOST_CELLS = 130_000_000;

/** How many of the cells are to be clustered and mapped, unless that is all of them. */
export function sketchSize(cells: number, options: Given, facts = ANY_STUDY): number | undefined {
  const given = options.sketchCells as number | undefined;
  if (given !== undefined) return given < cells ? given : undefined;
  const { limit, overhead } = engineMemory();
  if (engineBytesFor(cells, options, facts) + overhead <= limit) return undefined;
  const most = mostCells(cells, limit - overhead, options, facts);
  return most >= LEAST_SKETCH_CELLS ? Math.min(most, USUAL_SKETCH_CELLS) : undefined;
}

/** Refuses more cells than the engine has room for, even as a sketch. */
export function requireRoomFor(caller: string, all: number, options: Given, facts = ANY_STUDY): void {
  if (all > MOST_CELLS) {
    const problem = say`there are ${countOf(all, "cell")}, over the limit of ${fact("limit", MOST_CELLS, MOST_CELLS.toLocaleString("en-US"))}.`;
    throw new EigengeneError("limit-exceeded", caller, problem, ["analyse the study in parts"]);
  }
  const cells = sketchSize(all, options, facts) ?? all;
  const { limit, overhead } = engineMemory();
  const needed = engineBytesFor(cells, options, facts) + overhead;
  if (cells === 0 || needed <= limit) return;
  const most = mostCells(cells, limit - overhead, options, facts);
  const mostUnmapped = mostCells(2 ** 31, limit - overhead, { ...options, embedding: "none" }, facts);
  const sizes = say`${fact("bytes", needed, showBytes(needed))} of memory, and the limit is ${fact("limit", limit, showBytes(limit))}`;
  const problem = say`${countOf(cells, "cell")} need about ${sizes}. ${fact("most", most, countOf(most, "cell"))} would fit.`;
  const unmapped = say`${set("embedding", "none")} to fit ${mostUnmapped.toLocaleString("en-US")}`;
  const remedies = [
    say`${set("sketchCells", most)} or less`,
    "filter harder",
    ...(mostUnmapped > most ? [unmapped] : []),
  ];
  throw new EigengeneError("out-of-memory", caller, problem, remedies);
}

/**
 * As `requireRoomFor`, from a file's header. A raw matrix lists millions of empty droplets, so where the average cell is
 * near or below `minGenes`, the verdict waits for the filter.
 */
export function admitMatrix(caller: string, cells: number, entries: number, options: Given): void {
  if (entries >= 2 * Number(options.minGenes) * cells) requireRoomFor(caller, cells, options);
}

/** The least that a run without a sketch holds at its peak: the engine's memory, and the components beside it. */
function processBytesFor(cells: number, options: Given, facts: Facts): number {
  const { components = USUAL_COMPONENTS } = options as { components?: number };
  const copies = facts.usualBasis === INTEGRATED ? 2 : 1;
  return engineBytesFor(cells, options, facts) + copies * Float64Array.BYTES_PER_ELEMENT * components * cells;
}

/** That of the machine, or of the container or batch job if it has less. A browser does not tell. */
function machineBytes(): number {
  return nodeModule ? Math.min(nodeModule("node:os").totalmem(), process.constrainedMemory() || Infinity) : Infinity;
}

/**
 * Refuses a run without a sketch that the system would kill for its memory. It does not take a sketch instead, since no
 * result may depend on the machine. A given `sketchCells` is the user's own judgement, who may count on swap.
 */
export function requireMachineFor(caller: string, cells: number, options: Given, facts: Facts): void {
  const [needed, limit] = [processBytesFor(cells, options, facts), machineBytes()];
  if (needed <= limit || options.sketchCells !== undefined) return;
  // The other half is for the lists over all cells.
  const size = Math.min(mostCells(cells, limit / 2, options, facts, processBytesFor), USUAL_SKETCH_CELLS);
  const sizes = say`${fact("bytes", needed, showBytes(needed))} of memory, and this machine gives ${fact("limit", limit, showBytes(limit))}`;
  throw new EigengeneError("out-of-memory", caller, say`${countOf(cells, "cell")} need over ${sizes}.`, [
    say`${set("sketchCells", size)} to cluster and map a sketch`,
    say`${set("sketchCells", cells)} to try them all`,
  ]);
}

/** Refuses, from the options alone, a setting that needs more cells than the sketch has. */
export function requireSketchFor(caller: string, options: Given): void {
  const cells = options.sketchCells as number | undefined;
  if (cells === undefined) return;
  for (const [name, step] of STEP_LIST) {
    if (!step.isOnDemand && !isWanted(name, step, options)) continue;
    for (const [limited, most] of Object.entries(step.largestFor?.(cells) ?? {})) {
      if (!(Number(options[limited]) > Number(most))) continue;
      const problem = say`${option(limited)} is ${{ given: options[limited] as number }}, which is too large for a sketch of ${countOf(cells, "cell")}.`;
      const remedies = [say`${set(limited, most)} or less`, say`raise ${option("sketchCells")}`];
      throw new EigengeneError("invalid-option", caller, problem, remedies);
    }
  }
}
