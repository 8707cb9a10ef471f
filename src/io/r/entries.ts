// The entries of one of R's matrices, a piece at a time. A fault in them is a plain `Error`.
import type { AsyncSteps, Progress } from "../../core/index.js";
import { bytesOf } from "../source/bytes.js";
import type { Shelf, Shelved } from "../spill/shelf.js";
import type { Cursor } from "./cursor.js";
import type { RMatrix } from "./matrix.js";
import { keptNumbers, type RNumbers, withNaN } from "./values.js";
import { PIECE_LENGTH } from "./vectors.js";

/** Its arrays may be changed, and last until the next piece is asked for. Zeros may be among the values. */
export interface EntryPiece {
  rows: Int32Array;
  cols: Int32Array;
  values: Float64Array;
}

/** Fills `target` with the rows, or the columns, of the entries from `start` on. It is asked for them in order. */
type IndexFiller = (target: Int32Array, start: number) => void;

/** Progress comes between the pieces, while the file is read. */
export async function* entryPieces(
  matrix: RMatrix,
  cursor: Cursor,
  shelf: Shelf,
): AsyncGenerator<EntryPiece | Progress, void, void> {
  const { sparse } = matrix;
  async function* placesOf(indices: RNumbers | undefined, limit: number): AsyncSteps<IndexFiller> {
    if (indices) return yield* shelvedPlaces(indices, limit, cursor, shelf);
    return placesInRuns(sparse?.p as RNumbers, matrix.values[0].length);
  }
  const [fillRows, fillCols] = sparse
    ? [yield* placesOf(sparse.i, matrix.rows), yield* placesOf(sparse.j, matrix.cols)]
    : densePlaces(matrix.rows);

  const room = Math.min(PIECE_LENGTH, matrix.values[0]?.length ?? 0);
  const [allRows, allCols] = [new Int32Array(room), new Int32Array(room)];
  let done = 0;
  for (const vector of matrix.values) {
    for (let start = 0; start < vector.length; start += PIECE_LENGTH) {
      const values = withNaN(yield* cursor.piece(vector, start));
      const [rows, cols] = [allRows.subarray(0, values.length), allCols.subarray(0, values.length)];
      fillRows(rows, done);
      fillCols(cols, done);
      done += values.length;
      yield { rows, cols, values };
    }
  }
}

function densePlaces(rows: number): IndexFiller[] {
  return [
    (target, start) => {
      for (let at = 0, row = start % rows; at < target.length; at++, row = row + 1 < rows ? row + 1 : 0) {
        target[at] = row;
      }
    },
    (target, start) => {
      for (let at = 0, col = Math.floor(start / rows); at < target.length; at = ++col * rows - start) {
        target.fill(col, at, (col + 1) * rows - start);
      }
    },
  ];
}

/** The file has all the indices before the first value, so they wait on the shelf, which may be a disk. */
async function* shelvedPlaces(indices: RNumbers, limit: number, cursor: Cursor, shelf: Shelf): AsyncSteps<IndexFiller> {
  const pieces: Shelved[] = [];
  for (let start = 0; start < indices.length; start += PIECE_LENGTH) {
    const piece = yield* cursor.piece(indices, start);
    for (let at = 0; at < piece.length; at++) {
      if (piece[at] < 0 || piece[at] >= limit) throw new Error(`a matrix has the index ${piece[at]}, of ${limit}`);
    }
    pieces.push(shelf.put(bytesOf(piece)));
  }
  return (target, start) => {
    pieces[start / PIECE_LENGTH].readInto(bytesOf(target));
    shelf.discard(pieces[start / PIECE_LENGTH]);
  };
}

function placesInRuns(vector: RNumbers, total: number): IndexFiller {
  const pointers = keptNumbers(vector) ?? [];
  const rises = pointers.every((pointer, at) => pointer >= (pointers[at - 1] ?? 0));
  if (!rises || pointers[0] !== 0 || pointers.at(-1) !== total) {
    throw new Error(`a matrix's pointers do not rise from 0 to ${total}`);
  }
  let run = 0;
  return (target, start) => {
    for (let at = 0; at < target.length; at++) {
      while (pointers[run + 1] <= start + at) run++;
      target[at] = run;
    }
  };
}
