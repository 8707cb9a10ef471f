// Runs the three phases of the Leiden algorithm on one level.
import * as kernels from "#generated/kernels";
import {
  LEAST_LINK_SLOTS,
  LINK_BYTES,
  LINK_SLOTS_PER_EDGE,
  type ParallelKernel,
  type SerialJobs,
} from "#generated/kernels";
import type { Progress, Rng, Steps } from "../../core/index.js";
import type { Plan, Scope, Span } from "../../engine/index.js";
import { isLarge, type Level } from "./level.js";

/** One job serves every kernel, and their classes say what each buffer holds. */
type Job = SerialJobs["moveVertices"] & SerialJobs["startRefining"] & SerialJobs["numberParts"];

/** A round has this share of a large level's vertices. With more, too many would have a neighbour that moves first. */
const ROUNDS = 128;

/** About how many edges make a task. A round is short, so it needs smaller ones to keep many threads busy. */
const TASK_EDGES = 2 ** 14;
const ROUND_TASK_EDGES = 2 ** 11;

const WORK_PER_EDGE = 20;

/** The size of the table in which a thread adds up so many edges: see `Links.open`. */
function linksBytes(edges: number, labels: number): number {
  const slots = Math.min(Math.max(LINK_SLOTS_PER_EDGE * edges, LEAST_LINK_SLOTS), labels);
  return LINK_BYTES * (2 ** Math.ceil(Math.log2(slots)) + 2);
}

/** For a kernel that reads the edges of so many of a level's vertices. */
function planOverVertices({ vertices, edges, widest }: Level, items: number, taskEdges: number): Plan {
  const grain = Math.ceil((taskEdges * vertices) / (edges + vertices));
  return { items, grain, work: (WORK_PER_EDGE * edges * items) / vertices, scratchBytes: linksBytes(widest, vertices) };
}

export class LeidenPhases {
  /** What is yielded between kernels. */
  progress: Progress = { step: "leiden", done: 0, total: 1 };
  /** For each vertex of the last level, its vertex in the one that was made of it. */
  readonly part: Span<Int32Array>;
  private readonly scope: Scope;
  private readonly rng: Rng;
  private readonly extent: Span<Int32Array>;
  private readonly job: { -readonly [Field in keyof Job]: Job[Field] };

  constructor(scope: Scope, finest: Level, penalty: number, rng: Rng) {
    const { vertices } = finest;
    this.scope = scope;
    this.rng = rng;
    this.part = scope.reserve(Int32Array, vertices);
    this.extent = scope.reserve(Int32Array, 2);
    this.job = {
      level: finest,
      coarse: finest,
      penalty,
      seed: 0,
      start: 0,
      end: 0,
      order: scope.reserve(Int32Array, vertices),
      totals: scope.reserve(Float64Array, 2 * vertices),
      sizes: scope.reserve(Int32Array, vertices),
      unused: scope.reserve(Int32Array, vertices + 1),
      states: scope.reserve(Uint8Array, vertices),
      queue: scope.reserve(Int32Array, vertices),
      targets: scope.reserve(Int32Array, Math.ceil(vertices / ROUNDS)),
      advantages: scope.reserve(Float64Array, Math.ceil(vertices / ROUNDS)),
      scratch: scope.reserve(Uint8Array, linksBytes(vertices, vertices)),
      part: this.part,
      bounds: scope.reserve(Int32Array, vertices + 1),
      partTotals: scope.reserve(Float64Array, 2 * vertices),
      boundary: scope.reserve(Float64Array, vertices),
      extent: this.extent,
    };
  }

  /** Improves a level's communities, and makes a coarser level of their parts in `room`, unless no vertices merge. */
  *coarsen(level: Level, sweeps: number, room: Level): Steps<Level | undefined> {
    const { scope, job } = this;
    this.start(level, room);
    yield* this.move(level, sweeps);
    scope.call(kernels.startRefining, job);
    yield* this.run(kernels.refineCommunities, planOverVertices(level, level.vertices, TASK_EDGES));
    const parts = scope.call(kernels.numberParts, job);
    return parts < level.vertices ? yield* this.connect(room, parts) : undefined;
  }

  /** Copies a level to `room`, with the vertices of each community together. */
  *renumber(level: Level, room: Level): Steps<Level> {
    this.start(level, room);
    this.scope.call(kernels.startRefining, this.job);
    return yield* this.connect(room, this.scope.call(kernels.numberParts, this.job));
  }

  private start(level: Level, coarse: Level): void {
    Object.assign(this.job, { level, coarse, seed: this.rng.uniform() * 2 ** 32 });
    this.scope.call(kernels.startMoving, this.job);
  }

  private *move(level: Level, sweeps: number): Steps<void> {
    const { scope, job } = this;
    const round = Math.ceil(level.vertices / (isLarge(level) ? ROUNDS : 1));
    for (let sweep = 0; sweep < sweeps; sweep++) {
      const pending = scope.call(kernels.queuePending, job);
      if (pending === 0) return;
      for (job.start = 0; job.start < pending; job.start = job.end) {
        job.end = Math.min(job.start + round, pending);
        if (isLarge(level)) {
          scope.parallel(
            kernels.proposeCommunities,
            job,
            planOverVertices(level, job.end - job.start, ROUND_TASK_EDGES),
          );
        }
        scope.call(kernels.moveVertices, job);
        yield this.progress;
      }
    }
  }

  private *connect(room: Level, vertices: number): Steps<Level> {
    const [edges, widest] = this.extent.view;
    const coarse = { ...room, vertices, edges, widest };
    this.job.coarse = coarse;
    yield* this.run(kernels.connectParts, planOverVertices(coarse, vertices, TASK_EDGES));
    return coarse;
  }

  private *run(kernel: ParallelKernel<Job>, plan: Plan): Steps<void> {
    const batches = this.scope.parallelSteps("leiden", kernel, this.job, plan);
    while (!batches.next().done) yield this.progress;
  }
}
