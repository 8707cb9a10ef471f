// All of a data set's kept cells and genes, for a command that writes them in a form of its own.
import type { Matrix, Supervision } from "../../core/index.js";
import { type Columns, listNames } from "../../io/index.js";
import { type GeneListener, visitGenes } from "../passes/by-gene.js";
import { type Phases, runPhases } from "../progress.js";
import { keptGenesOf, keptNames } from "../view.js";
import { needCells, sessionOf } from "./session.js";

export interface KeptCells {
  /** Different for each cell, which the barcodes of several samples may not be. */
  cellNames: string[];
  columns: Columns;
  embeddings: Record<string, Matrix>;
  geneNames: string[];
  geneIds: string[];
  /** Reads the counts once, and tells of each gene in turn, by its place in `geneNames`. Its step is `caller`. */
  eachGene(listener: GeneListener): Promise<void>;
}

const PHASES: Phases = { survey: [0, 0.03], cut: [0.03, 0.1], genes: [0.1, 1] };

export async function keptCellsOf(caller: string, dataSet: object, supervision: Supervision): Promise<KeptCells> {
  const session = sessionOf(dataSet);
  const study = await session.queue.add(caller, supervision, (turn) => needCells(session, caller, turn));
  const { view } = study;
  const genes = keptGenesOf(view);
  return {
    cellNames: listNames(keptNames(view)),
    columns: study.columns(),
    embeddings: study.selection().embeddings,
    geneNames: genes.map((gene) => view.geneNames[gene]),
    geneIds: genes.map((gene) => view.geneIds[gene]),
    eachGene(listener) {
      let place = 0;
      const work = visitGenes(caller, view, session.spilling, (gene, rows, expression) => {
        if (view.keptGenes[gene]) listener(place++, rows, expression);
      });
      return session.queue.add(caller, supervision, (turn) => runPhases(caller, caller, PHASES, work, turn));
    },
  };
}
