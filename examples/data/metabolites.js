// A synthetic study: no metabolite or patient here is real. The seed makes it the same on every run.
import { createRng, matrix, rnorm } from "eigengene";

const METABOLITES = 500;
const SAMPLES = 30;

/**
 * Log concentrations in 15 cases and 15 controls.
 *
 * @param {number} raised How many of the metabolites, from the first on, are higher in the cases.
 */
export function simulateMetabolites(raised) {
  const rng = createRng(2024);
  const group = Array.from({ length: SAMPLES }, (_, sample) => (sample % 2 === 0 ? "case" : "control"));
  const rows = group.map((name) =>
    rnorm(METABOLITES, { rng }).map((noise, metabolite) => noise + (name === "case" && metabolite < raised ? 2 : 0)),
  );
  const colNames = Array.from({ length: METABOLITES }, (_, metabolite) => `m${metabolite + 1}`);
  return { x: matrix(rows, { colNames }), group };
}
