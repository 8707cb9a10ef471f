import { Pointer } from "./pointer";

/** Hands out the parts of a buffer in turn. It takes the first 16 bytes for itself. */
@unmanaged
export class Workspace {
  private spare: usize;

  static at(buffer: Pointer<u8>): Workspace {
    const space = changetype<Workspace>(buffer);
    space.spare = buffer.address + 16;
    return space;
  }

  /** A part that holds whatever was there before. It takes up a multiple of 16 bytes. */
  reserve<Element>(count: i32): Pointer<Element> {
    const part = changetype<Pointer<Element>>(this.spare);
    this.spare = (part.from(count).address + 15) & ~15;
    return part;
  }

  /** A part of zeros. */
  take<Element>(count: i32): Pointer<Element> {
    const part = this.reserve<Element>(count);
    part.clear(count);
    return part;
  }
}
