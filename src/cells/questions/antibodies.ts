// Stoeckius et al. (2017), "Simultaneous epitope and transcriptome measurement in single cells": an antibody's level is the
// centred log ratio, log(1 + count) less the mean of that over the cell's antibodies.
import { type AsyncSteps, didYouMean, EigengeneError, type Factor, type Matrix, say, zeros } from "../../core/index.js";
import type { CountSet } from "../../io/index.js";
import { expressionBlocks } from "../passes/expression.js";
import { joined, type Pass } from "../passes/pass.js";
import type { Context } from "../step.js";
import { keptGenesOf, keptIndices, type View, viewOf } from "../view.js";
import { sizesOf } from "./groups.js";
import { geneLookup } from "./sets.js";
import type { Levels } from "./summary.js";

interface Read {
  /** Cells × the wanted antibodies. */
  counts: Float64Array[];
  /** Each cell's mean of log(1 + count). */
  centers: Float64Array[];
}

/** The antibodies stand where the genes do in other passes. */
export const ANTIBODY_COUNTS: Pass<number[], Read> = {
  name: "antibodies",
  *map(scope, shard, wanted) {
    const all = keptIndices(shard.keptGenes);
    const places = all.map((antibody) => wanted.indexOf(antibody));
    const [counts, centers] = [new Float64Array(shard.cells * wanted.length), new Float64Array(shard.cells)];
    for (const { x, top, progress } of expressionBlocks(scope, shard, all, "counts")) {
      const [pointers, columns, values] = [x.rowPointers.view, x.colIndices.view, x.values.view];
      for (let row = 0; row < x.rows; row++) {
        for (let at = pointers[row]; at < pointers[row + 1]; at++) {
          centers[top + row] += Math.log1p(values[at]) / all.length;
          if (places[columns[at]] >= 0) counts[(top + row) * wanted.length + places[columns[at]]] = values[at];
        }
      }
      yield progress;
    }
    return { counts: [counts], centers: [centers] };
  },
  merge: (a, b) => ({ counts: [...a.counts, ...b.counts], centers: [...a.centers, ...b.centers] }),
};

/** An antibody's number, from its name or its id in any letter case. */
export function findAntibody(caller: string, antibodies: CountSet, name: string): number {
  const view = viewOf(antibodies, false);
  const found = geneLookup(view)(name);
  if (found >= 0) return found;
  const names = keptGenesOf(view).map((antibody) => view.geneNames[antibody]);
  const problem = say`no antibody that all samples list has the name or id ${{ name }}.${didYouMean(name, names)} There are ${{ names }}.`;
  throw new EigengeneError("invalid-argument", caller, problem);
}

/** For the kept cells. */
async function* read(
  context: Context,
  antibodies: CountSet,
  wanted: number[],
): AsyncSteps<Record<keyof Read, Float64Array>> {
  const { keptCells, cells } = context.view();
  const view: View = { ...viewOf(antibodies, false), keptCells, cells };
  const { counts, centers } = yield* context.pass(ANTIBODY_COUNTS, wanted, view);
  return { counts: joined(Float64Array, counts), centers: joined(Float64Array, centers) };
}

/** Kept cells × all antibodies. */
export async function* antibodyCounts(context: Context, antibodies: CountSet): AsyncSteps<Matrix> {
  const all = keptGenesOf(viewOf(antibodies, false));
  const { counts } = yield* read(context, antibodies, all);
  const colNames = all.map((antibody) => antibodies.geneNames[antibody]);
  return { rows: context.view().cells, cols: all.length, data: counts, colNames };
}

export async function* antibodyLevel(context: Context, antibodies: CountSet, wanted: number): AsyncSteps<Float64Array> {
  const { counts, centers } = yield* read(context, antibodies, [wanted]);
  return counts.map((count, cell) => Math.log1p(count) - centers[cell]);
}

export async function* levelsOfAntibodies(
  context: Context,
  antibodies: CountSet,
  wanted: number[],
  groups: Factor,
): AsyncSteps<Levels> {
  const { counts, centers } = yield* read(context, antibodies, wanted);
  const sizes = sizesOf(groups);
  const [sums, detections] = [0, 1].map(() => zeros(context.caller, sizes.length, wanted.length).data);
  for (const [cell, group] of groups.codes.entries()) {
    for (let col = 0; group >= 0 && col < wanted.length; col++) {
      const count = counts[cell * wanted.length + col];
      sums[group * wanted.length + col] += Math.log1p(count) - centers[cell];
      detections[group * wanted.length + col] += Number(count > 0);
    }
  }
  const average = (total: number, at: number): number => total / sizes[Math.floor(at / wanted.length)];
  return { means: sums.map(average), shares: detections.map(average) };
}
