import {
  EigengeneError,
  is,
  readArgument,
  readOptions,
  say,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../../core/index.js";
import { pickAnnotations, pickCells, rowsWhere, WHERE, type Where } from "../../io/index.js";
import type { CellDataSet } from "../data-set.js";
import { screenedDefaults } from "../recipes.js";
import { PARENT_CLUSTER, Study } from "../study.js";
import { keptIndices, viewOf } from "../view.js";
import { needCells, type Session } from "./session.js";

const CALLER = "subset";

/** Labels by annotation, or the rows of `columns()`, which count from 0. */
type Chosen = Where | number[];

const CHOSEN = is.either(WHERE, is.arrayOf(is.integer({ min: 0 })));

export function subsetMethod(
  session: Session,
): (where: Where | number[], options?: Supervision) => Promise<CellDataSet> {
  return async (where, options) => {
    const conditions = readArgument(CALLER, "where", where, CHOSEN);
    return session.queue.add(CALLER, readOptions(CALLER, options, SUPERVISION_OPTIONS), async (supervision) =>
      session.share(subsetOf(CALLER, await needCells(session, CALLER, supervision), conditions)),
    );
  };
}

/**
 * A study of some of the kept cells, on which no step has been taken. It has all the genes again, and no maps, which would
 * be those of the whole. The clusters of the whole are its column `parent_cluster`.
 */
export function subsetOf(caller: string, study: Study, where: Chosen): Study {
  const { source, view, executor, defaults } = study;
  const rows = Array.isArray(where)
    ? checkedRows(caller, where, view.cells)
    : rowsWhere(caller, study.columns(), view.cells, where);
  const kept = keptIndices(view.keptCells);
  const picked = pickCells(
    { ...source, embeddings: {} },
    rows.map((row) => kept[row]),
  );
  const clusters = study.clusterColumn();
  const cellData = { ...picked.cellData, ...(clusters && pickAnnotations({ [PARENT_CLUSTER]: clusters }, rows)) };
  const isScreened = study.recordOf("filter") !== undefined;
  return new Study({
    source: { ...picked, cellData },
    whole: viewOf(picked, view.logged),
    executor,
    defaults: { ...defaults, ...(isScreened && screenedDefaults(view.targetSum)) },
  });
}

function checkedRows(caller: string, rows: number[], cells: number): number[] {
  if (rows.length > 0 && rows.every((row, at) => row < (rows[at + 1] ?? cells))) return rows;
  const problem = say`the rows must be one or more rising numbers below ${{ cells }}, the number of kept cells.`;
  throw new EigengeneError("invalid-argument", caller, problem);
}
