import * as kernels from "#generated/kernels";
import { allocatePartialSums, dealt, visitBlocks } from "./blocks.js";
import { addTo, type Pass } from "./pass.js";

interface Survey {
  /** What normalises each cell. */
  scales: Float64Array[];
  /** Tasks × genes: in how many of the cells that are dealt to each task each gene is detected. */
  detections: Float64Array;
}

export const SURVEY: Pass<undefined, Survey> = {
  name: "survey",
  *map(scope, shard) {
    const scales = scope.allocate(Float64Array, shard.cells);
    const detections = allocatePartialSums(scope, shard.keptGenes.length);
    for (const { job, plan, progress } of visitBlocks(scope, shard)) {
      scope.parallel(kernels.surveyCells, { ...job, scales, detections }, dealt(plan));
      yield progress;
    }
    return { scales: [scales.download()], detections: detections.data.download() };
  },
  merge: (a, b) => ({ scales: [...a.scales, ...b.scales], detections: addTo(a.detections, b.detections) }),
};
