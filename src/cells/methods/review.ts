import { readOptions, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import { type Columns, pickAnnotations } from "../../io/index.js";
import { type SampleQualityTable, sampleQualityTable } from "../quality/by-sample.js";
import { defaultMinGenes } from "../quality/panel.js";
import type { Filtered } from "../quality/result.js";
import { type CellTable, cellTable } from "../questions/table.js";
import { samplesIn } from "../samples.js";
import type { Quality } from "../steps/quality.js";
import { verdictsOf } from "../verdicts.js";
import { keptGenesOf } from "../view.js";
import type { Session } from "./session.js";

/** How the samples fared. Its notes and warnings are the verdicts, which cover the clusters once there are some. */
export interface CellReview extends CellTable<SampleQualityTable> {
  /** The columns that describe whole samples, and so can be compared, with the same rows as the table. */
  design: Columns;
  /** The `minGenes` that the filter takes for these data where none is given. */
  defaultMinGenes: number;
}

const CALLER = "review";

export function reviewMethod({ queue, runner }: Session): (options?: Supervision) => Promise<CellReview> {
  return async (options) =>
    queue.add(CALLER, readOptions(CALLER, options, SUPERVISION_OPTIONS), async (supervision) => {
      await runner.need(CALLER, "filter", supervision);
      const { study } = runner;
      const table = sampleQualityTable(study.resultOf("filter") as Filtered);
      const firstCells = samplesIn(study.view).map(({ rows }) => rows[0]);
      const design = structuredClone(pickAnnotations(study.sampleColumns(), firstCells));
      // A saved study has the measures of its kept cells alone.
      const { qc } = (study.resultOf("quality") ?? study.resultOf("filter")) as Pick<Quality, "qc">;
      const minGenes = defaultMinGenes(keptGenesOf(study.whole).length, qc.genesDetected);
      return { ...cellTable(table, verdictsOf(CALLER, study)), design, defaultMinGenes: minGenes };
    });
}
