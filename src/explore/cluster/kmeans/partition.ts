import * as kernels from "#generated/kernels";
import { TILE_ROWS, type ParallelJobs } from "#generated/kernels";
import { allocateDense, type DenseView, type Scope, type Span } from "../../../engine/index.js";
import { type ClusteredRows, ROWS_PER_TASK } from "./points.js";

/** Each task that makes Lloyd's moves looks through all of them for those of its own clusters. */
const MOVING_TASKS = 4;
const WORK_PER_MOVED_VALUE = 10;

/** Rows in clusters, and the passes that improve them. assembly/cluster/kmeans/partition.ts explains the fields. */
export class Partition {
  readonly centers: DenseView;
  readonly labels: Span<Int32Array>;
  readonly sizes: Span<Int32Array>;
  /** Whether a cluster has been left empty, and given a row, since the last `restart`. */
  refilled = false;
  private readonly points: ClusteredRows;
  private readonly state: ParallelJobs["proposeMoves"]["partition"];
  private readonly scratchBytes: number;

  /** The rows' labels, bounds, moves and residuals, and five matrices the size of the centres. */
  static bytesFor(rows: number, cols: number, k: number): number {
    return 44 * rows + 40 * (k + 4) * (cols + 2);
  }

  constructor(scope: Scope, points: ClusteredRows, k: number) {
    const { rows, cols } = points.x;
    const paddedK = Math.ceil(k / TILE_ROWS) * TILE_ROWS;
    const evenCols = cols + (cols % 2);
    this.points = points;
    this.centers = allocateDense(scope, k, cols);
    this.labels = scope.allocate(Int32Array, rows);
    this.sizes = scope.allocate(Int32Array, k);
    this.scratchBytes = points.batchBytes(paddedK);
    this.state = {
      ...points.rounding,
      labels: this.labels,
      centers: this.centers,
      sizes: this.sizes,
      sums: allocateDense(scope, k, evenCols),
      sumErrors: allocateDense(scope, k, evenCols),
      upper: scope.allocate(Float64Array, rows),
      lower: scope.allocate(Float64Array, rows),
      boundedCenters: allocateDense(scope, k, cols),
      joinWeights: scope.allocate(Float64Array, k),
      leaveRoots: scope.allocate(Float64Array, k),
      drifts: scope.allocate(Float64Array, k),
      decay: scope.allocate(Float64Array, 2),
      panels: scope.allocate(Int32Array, paddedK * points.rounding.depth),
      centerNorms: scope.allocate(Float32Array, k),
      centerWeights: scope.allocate(Float32Array, k),
      movers: scope.allocate(Int32Array, rows),
      sources: scope.reserve(Int32Array, rows),
      targets: scope.allocate(Int32Array, rows),
      moverCounts: scope.allocate(Int32Array, points.tasks),
      rowsPerTask: ROWS_PER_TASK,
    };
  }

  /** Empties the clusters, and places their centres. */
  restart(centers: Float64Array): void {
    this.centers.data.view.set(centers);
    this.labels.view.fill(-1);
    this.sizes.view.fill(0);
    this.state.sums.data.view.fill(0);
    this.state.sumErrors.data.view.fill(0);
    this.state.joinWeights.view.fill(1);
    this.refilled = false;
  }

  /**
   * Moves each row to its nearest centre or, by Hartigan's rule, to where it lowers the sum of squares most.
   * Each centre ends at the mean of its rows, if it has any. Returns how many rows moved.
   */
  pass(rule: "lloyd" | "hartigan"): number {
    const { scope } = this.points;
    const job = { partition: this.state, hartigan: rule === "hartigan" };
    scope.call(kernels.prepareCenters, job);
    scope.parallel(kernels.proposeMoves, job, this.points.plan(this.centers.rows, this.scratchBytes));
    if (job.hartigan) return scope.call(kernels.moveInTurn, job);

    const { rows: k, cols } = this.centers;
    const moves = this.state.moverCounts.view.reduce((sum, count) => sum + count, 0);
    const work = WORK_PER_MOVED_VALUE * moves * cols;
    const plan = { items: k, grain: Math.ceil(k / MOVING_TASKS), work, scratchBytes: 4 * (ROWS_PER_TASK + 1) };
    scope.parallel(kernels.moveAtOnce, job, plan);
    return moves;
  }

  /** Gives each empty cluster the row that is farthest from its centre, among those that leave none empty. */
  refill(): void {
    for (let target = this.sizes.view.indexOf(0); target >= 0; target = this.sizes.view.indexOf(0, target + 1)) {
      const squares = this.residuals();
      const labels = this.labels.view;
      const sizes = this.sizes.view;
      let row = -1;
      for (let other = 0; other < squares.length; other++) {
        if (sizes[labels[other]] > 1 && (row < 0 || squares[other] > squares[row])) row = other;
      }
      this.points.scope.call(kernels.transferRow, { partition: this.state, row, target });
      this.refilled = true;
    }
  }

  /** The squared distance from each row to its centre. */
  residuals(): Float64Array {
    return this.points.residuals(this.centers, this.labels);
  }
}
