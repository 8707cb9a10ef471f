// Why a barcode is left out.
import type { Factor } from "../../core/index.js";

/** In the order in which they are asked. A barcode has the first that holds. */
export const REASONS = [
  "few genes",
  "many genes",
  "few counts",
  "many counts",
  "not chosen",
  "empty",
  "damaged",
  "doublet",
] as const;

export type Reason = (typeof REASONS)[number];

/** The code of a barcode that is kept, which as a label is missing. */
export const KEPT = -1;

export function reasonCode(reason: Reason): number {
  return REASONS.indexOf(reason);
}

export function reasonFactor(codes: Int32Array): Factor {
  return { kind: "factor", levels: [...REASONS], codes };
}
