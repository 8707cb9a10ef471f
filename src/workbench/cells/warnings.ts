// Where each of a data set's warnings belongs on the page.
import type { Diagnostic } from "eigengene";
import type { WorkerCellDataSet } from "eigengene/worker";

const OF_MARKERS = "markers-across-samples";

/** The filters tell of it in words of their own. */
const NO_MITOCHONDRIAL = "no-mitochondrial-genes";

/** Those of the reading and of the steps whose results are current. */
export function analysisWarnings({ diagnostics }: WorkerCellDataSet): Diagnostic[] {
  return diagnostics.filter(
    ({ severity, code }) => severity === "warning" && code !== OF_MARKERS && code !== NO_MITOCHONDRIAL,
  );
}

/** Those of the markers that were found last. */
export function markerWarnings({ diagnostics }: WorkerCellDataSet): Diagnostic[] {
  return diagnostics.filter(({ code }) => code === OF_MARKERS);
}
