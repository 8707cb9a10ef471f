import { EigengeneError } from "../../core/index.js";
import type { ModelFrame } from "../design/frame.js";

/** Refuses a fit that has lost its typed arrays and maps, as one does that has been through JSON. */
export function requireIntact(caller: string, fit: { model?: { frame?: ModelFrame } }): void {
  if (fit.model?.frame?.values instanceof Map) return;
  const message = `${caller}: the fit is not whole. Pass it as it was returned, or copy it with structuredClone, not JSON.`;
  throw new EigengeneError("invalid-argument", message);
}
