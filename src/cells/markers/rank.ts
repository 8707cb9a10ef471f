// The rank sums of every gene in every group. assembly/cells/markers.ts describes the method.
import * as kernels from "#generated/kernels";
import { HISTOGRAMS_LENGTH, TASKS_PER_BATCH } from "#generated/kernels";
import type { AsyncSteps } from "../../core/index.js";
import { withScope } from "../../engine/index.js";
import { bytesForBatches, dealt, sumOverTasks, visitBlocks } from "../passes/blocks.js";
import { joined, ofShard, type Passes, type SampleWork, type Shuffle } from "../passes/pass.js";
import { type SizedStripe, stripesOf } from "../passes/stripes.js";
import { SURVEY } from "../passes/survey.js";
import { asPart } from "../progress.js";
import type { Cells } from "../view.js";
import type { MarkerGroups } from "./groups.js";

/** Genes × groups. */
interface StripeTallies {
  /** The sum of the group's ranks, each less the mean rank. */
  rankSums: Float64Array;
  /** The sum of the group's expression. */
  sums: Float64Array;
  /** How many of its cells have any. */
  expressing: Int32Array;
  /** One for each gene: the sum of the squares of those ranks, over all groups. Ties make it smaller. */
  squares: Float64Array;
}

/** Over all the genes of the view. */
export interface Tallies extends StripeTallies {
  /** How many cells each group has. */
  size: Int32Array;
  /** One for each gene: `sums` and `expressing` over all groups. */
  totalSums: Float64Array;
  totalExpressing: Float64Array;
}

/** Genes whose entries are in memory together. */
interface RankedStripe extends SizedStripe {
  /** Tasks × genes: where each task of a batch puts its first entry for a gene, so that all can fill it at once. */
  places: Int32Array;
}

/** A stripe's room follows the cells, so that more cells need no more stripes. */
const STRIPE_ENTRIES_PER_CELL = 64;
const LEAST_STRIPE_ENTRIES = 2 ** 16;

/** 512 MiB, which is about what the maps of a sketch need. */
const MOST_STRIPE_ENTRIES = 2 ** 26;

/** Of a gene in a group: `rankSums`, `sums` and `expressing`. */
const TALLY_BYTES = 8 + 8 + 4;

/** Each task's detections and place, and the few other lists over the genes. */
const PLAN_BYTES_PER_GENE = (8 + 4) * TASKS_PER_BATCH + 28;

/** About: a cell's scale and group, and its room in the scratch of a sort. */
const BYTES_PER_CELL = 21;

/** Sorting and ranking take about this many operations for each entry. */
const WORK_PER_ENTRY = 20;

interface RankedCells extends Grouped {
  /** What normalises each cell. */
  scales: Float64Array;
}

export const RANKS: Shuffle<RankedCells, RankedStripe, StripeTallies> = {
  name: "ranks",
  *reduce(scope, pieces, { firstGene, endGene, starts, places }, { scales, groupOfCell, size }) {
    const [width, groups, cells] = [endGene - firstGene, size.length, scales.length];
    const entries = scope.reserve(Float64Array, starts[width]);
    const stripe = { firstGene, width, places: scope.upload(Int32Array, places), entries };
    // Filling the stripe and ranking it each count as half.
    for (const piece of pieces) {
      const own = {
        scales: scope.upload(Float64Array, ofShard(scales, piece)),
        groupOfCell: scope.upload(Int32Array, ofShard(groupOfCell, piece)),
      };
      for (const { job, plan, progress } of visitBlocks(scope, piece)) {
        scope.parallel(kernels.fillStripe, { ...job, ...stripe, ...own }, dealt({ ...plan, work: 2 * plan.work }));
        yield { step: "fill", done: piece.top + (piece.cells * progress.done) / progress.total, total: 2 * cells };
      }
      scope.free(own.scales, own.groupOfCell);
    }

    const tallies = {
      rankSums: scope.allocate(Float64Array, width * groups),
      sums: scope.allocate(Float64Array, width * groups),
      expressing: scope.allocate(Int32Array, width * groups),
      squares: scope.allocate(Float64Array, width),
    };
    const job = {
      entries,
      starts: scope.upload(Int32Array, starts),
      cells,
      groups,
      sizes: scope.upload(Int32Array, size),
    };
    const work = WORK_PER_ENTRY * (starts[width] + width * groups);
    const plan = {
      items: width,
      grain: Math.ceil(width / 256),
      work,
      scratchBytes: 4 * HISTOGRAMS_LENGTH + 8 * cells,
    };
    yield* asPart(scope.parallelSteps("ranks", kernels.rankGenes, { ...job, ...tallies }, plan), "ranks", 1, 1, 2);
    return {
      rankSums: tallies.rankSums.download(),
      sums: tallies.sums.download(),
      expressing: tallies.expressing.download(),
      squares: tallies.squares.download(),
    };
  },
};

export type Grouped = Pick<MarkerGroups, "groupOfCell" | "size">;

export const SAMPLE_RANKS: SampleWork<Grouped, Tallies> = { name: "samples", run: rankGenes };

export async function* rankGenes(passes: Passes, view: Cells, { groupOfCell, size }: Grouped): AsyncSteps<Tallies> {
  const { cells, keptGenes } = view;
  const room = Math.max(Math.min(STRIPE_ENTRIES_PER_CELL * cells, MOST_STRIPE_ENTRIES), LEAST_STRIPE_ENTRIES, cells);
  const bytesPerGene = TALLY_BYTES * size.length + PLAN_BYTES_PER_GENE;
  const bytes = bytesPerGene * keptGenes.length + BYTES_PER_CELL * cells + Float64Array.BYTES_PER_ELEMENT * room;
  withScope(passes.caller, (scope) => scope.require(bytes + bytesForBatches(view)));

  const survey = yield* passes.pass(SURVEY, undefined, view);
  const parameters = { scales: joined(Float64Array, survey.scales), groupOfCell, size };
  const parts = yield* passes.shuffle(RANKS, planStripes(survey.detections, room), parameters, view);
  const all = <Name extends keyof StripeTallies>(name: Name): StripeTallies[Name][] => parts.map((part) => part[name]);
  const sums = joined(Float64Array, all("sums"));
  const expressing = joined(Int32Array, all("expressing"));
  return {
    rankSums: joined(Float64Array, all("rankSums")),
    squares: joined(Float64Array, all("squares")),
    sums,
    expressing,
    size,
    totalSums: sumOverGroups(sums, size.length),
    totalExpressing: sumOverGroups(expressing, size.length),
  };
}

function sumOverGroups(tally: Float64Array | Int32Array, groups: number): Float64Array {
  const totals = new Float64Array(tally.length / groups);
  for (let at = 0; at < tally.length; at++) totals[Math.floor(at / groups)] += tally[at];
  return totals;
}

function planStripes(detections: Float64Array, room: number): RankedStripe[] {
  const entriesOfGene = sumOverTasks(detections);
  const genes = entriesOfGene.length;
  return stripesOf(entriesOfGene, room).map(({ firstGene, endGene, starts }) => {
    const width = endGene - firstGene;
    const places = new Int32Array(TASKS_PER_BATCH * width);
    for (let gene = 0; gene < width; gene++) {
      for (let task = 0, place = starts[gene]; task < TASKS_PER_BATCH; task++) {
        places[task * width + gene] = place;
        place += detections[task * genes + firstGene + gene];
      }
    }
    return { firstGene, endGene, starts, places };
  });
}
