import { Pointer } from "./pointer";

/** One thread's share of a job. src/engine/dispatch.ts fills these fields, in this order. */
@unmanaged
export class Task {
  /** Where to put a partial result, so that the host can combine them in an order that threads do not change. */
  index: i32;
  /** The items to do: from `start` up to, but not including, `end`. */
  start: i32;
  end: i32;
  /** Space that no other thread touches. It holds whatever an earlier task left there. */
  scratch: Pointer<u8>;
}
