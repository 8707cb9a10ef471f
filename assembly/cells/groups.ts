// Sums of counts over groups of cells. Each group falls to one task, so no two tasks write to one row.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { readCell, scratchGenes, scratchValues, TASKS_PER_BATCH } from "./cell";
import { keepWanted, NormalizedJob, weightedTotal } from "./passes";

/** Items are the tasks. A cell's depth is the sum of its kept genes. */
@unmanaged
class GroupSumsJob extends NormalizedJob {
  /** By row. A cell with -1 is in no group. */
  groupOfCell: Pointer<i32>;
  /** Each gene's column, or -1 for one that is not wanted. */
  columnOfGene: Pointer<i32>;
  /** Groups × columns. */
  sums: DenseView<f64>;
  /** Likewise, of the squared counts over their cell's depth. It may have no columns. */
  squares: DenseView<f64>;
  /** For each group, the sum of its cells' depths, and that of their squares. */
  depths: Pointer<f64>;
  squaredDepths: Pointer<f64>;
}

export function sumGroups(job: GroupSumsJob, task: Task): void {
  const columns = scratchGenes(job, task);
  const values = scratchValues(task);
  for (let cell = 0; cell < job.cells; cell++) {
    const group = job.rows[cell] < 0 ? -1 : job.groupOfCell[job.rows[cell]];
    if (group < 0 || group % TASKS_PER_BATCH != task.index) continue;
    const count = readCell(job, task, cell);
    const depth = weightedTotal(count, columns, values, job.keptGenes);
    job.depths[group] += depth;
    job.squaredDepths[group] += depth * depth;

    const length = keepWanted(count, columns, values, job.columnOfGene);
    const sums = job.sums.row(group);
    for (let i = 0; i < length; i++) sums[columns[i]] += values[i];
    if (job.squares.cols == 0 || depth == 0.0) continue;
    const squares = job.squares.row(group);
    const share = 1.0 / depth;
    for (let i = 0; i < length; i++) squares[columns[i]] += values[i] * values[i] * share;
  }
}
