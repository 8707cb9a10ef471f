/** How a job is cut into tasks. It follows from the problem's size alone, so threads never change a result. */
export interface Plan {
  /** How many rows, blocks or other units of work there are. */
  items: number;
  /** Items in a task. */
  grain: number;
  /** A rough count of the arithmetic operations in the whole job. */
  work: number;
  /** The size of each thread's `task.scratch`. */
  scratchBytes?: number;
}

export function taskCount({ items, grain }: Pick<Plan, "items" | "grain">): number {
  return Math.ceil(items / grain);
}
