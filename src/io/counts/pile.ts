import type { Shelf, Shelved } from "../spill/shelf.js";

const EMPTY = new Uint8Array(0);
const MOST_SPARES = 8;

/**
 * The packed entries ("code") that have come so far for one block of cells: pieces on the shelf, then those waiting to
 * go there.
 */
export class Pile {
  /** At least as many as the code holds. */
  entries = 0;
  waitingBytes = 0;
  private waiting: Uint8Array = EMPTY;
  private readonly pieces: Shelved[] = [];
  private readonly spares: Uint8Array[];

  /** Piles hand their buffers on through `spares`, or a file in the order of its cells would leave each as garbage. */
  constructor(spares: Uint8Array[]) {
    this.spares = spares;
  }

  add(code: Uint8Array, entries: number): void {
    const end = this.waitingBytes + code.length;
    if (this.waiting === EMPTY) this.waiting = this.spares.pop() ?? EMPTY;
    if (end > this.waiting.length) {
      const larger = new Uint8Array(Math.max(end, 2 * this.waiting.length));
      larger.set(this.waiting);
      this.waiting = larger;
    }
    this.waiting.set(code, this.waitingBytes);
    this.waitingBytes = end;
    this.entries += entries;
  }

  shelve(shelf: Shelf): void {
    if (this.waitingBytes > 0) this.pieces.push(shelf.put(this.waiting.subarray(0, this.waitingBytes)));
    this.waiting = EMPTY;
    this.waitingBytes = 0;
  }

  /** Moves all the code to `target`, and returns its length. */
  moveInto(target: Uint8Array, shelf: Shelf): number {
    let length = 0;
    for (const piece of this.pieces) {
      piece.readInto(target.subarray(length));
      shelf.discard(piece);
      length += piece.length;
    }
    target.set(this.waiting.subarray(0, this.waitingBytes), length);
    return length + this.waitingBytes;
  }

  /** Starts again, with the code of the block that it has become. */
  restart({ code, entries }: { code: Shelved; entries: number }): void {
    if (this.waiting !== EMPTY && this.spares.length < MOST_SPARES) this.spares.push(this.waiting);
    this.waiting = EMPTY;
    this.waitingBytes = 0;
    this.pieces.splice(0, Infinity, code);
    this.entries = entries;
  }
}
