// Orthogonal polynomials by their three-term recurrence: Forsythe (1957), "Generation and use of orthogonal
// polynomials for data-fitting with a digital computer".
import { meanOf } from "../../describe/index.js";
import { euclideanLength } from "../../linalg/index.js";

/** `p[k + 1] = ((x - center - shifts[k]) * p[k] - lengths[k] * p[k - 1]) / lengths[k + 1]`, from `1 / lengths[0]`. */
export interface Recurrence {
  center: number;
  shifts: number[];
  lengths: number[];
}

/** The next polynomial, before it is divided by its length. */
function raise(x: Float64Array, known: Float64Array[], { center, shifts, lengths }: Recurrence): Float64Array {
  const k = known.length - 1;
  return x.map((value, i) => (value - center - shifts[k]) * known[k][i] - (k > 0 ? lengths[k] * known[k - 1][i] : 0));
}

/** The recurrence of the polynomials that are orthonormal over `x`, which has more distinct values than `degree`. */
export function findRecurrence(x: Float64Array, degree: number): Recurrence {
  const recurrence: Recurrence = { center: meanOf(x), shifts: [], lengths: [Math.sqrt(x.length)] };
  const { center, shifts, lengths } = recurrence;
  const known: Float64Array[] = [x.map(() => 1 / lengths[0])];
  for (let k = 0; k < degree; k++) {
    shifts.push(x.reduce((sum, value, i) => sum + (value - center) * known[k][i] ** 2, 0));
    const next = raise(x, known, recurrence);
    lengths.push(euclideanLength(next));
    known.push(next.map((value) => value / lengths[k + 1]));
  }
  return recurrence;
}

/** The polynomials from degree 1 up, at any points. */
export function polynomialsAt(x: Float64Array, recurrence: Recurrence): Float64Array[] {
  const { lengths } = recurrence;
  const known: Float64Array[] = [x.map(() => 1 / lengths[0])];
  for (const length of lengths.slice(1)) known.push(raise(x, known, recurrence).map((value) => value / length));
  return known.slice(1);
}
