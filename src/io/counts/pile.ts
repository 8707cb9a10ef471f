import type { Shelf, Shelved } from "../spill/shelf.js";

const EMPTY = new Uint8Array(0);

/** The code that has come for a block so far: pieces on the shelf, and then what is waiting to go there. */
export class Pile {
  /** At least as many as the code holds. */
  entries = 0;
  waitingBytes = 0;
  private waiting = EMPTY;
  private readonly pieces: Shelved[] = [];

  add(code: Uint8Array, entries: number): void {
    const end = this.waitingBytes + code.length;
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

  /** Moves all the code to `target`, and returns its length. That is the end of the pile. */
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

  /** A pile that starts with the code of a packed block. */
  static of({ code, entries }: { code: Shelved; entries: number }): Pile {
    const pile = new Pile();
    pile.pieces.push(code);
    pile.entries = entries;
    return pile;
  }
}
