import { EigengeneError, isRecord, show } from "../core/index.js";
import { predictPrcomp } from "../explore/index.js";

/** The function for each `kind` of result. Each takes the result first. */
const PREDICTORS = {
  prcomp: predictPrcomp,
};

type Predictors = typeof PREDICTORS;

/** What follows the result in a call for this kind. */
type Arguments<Kind extends keyof Predictors> =
  Parameters<Predictors[Kind]> extends [unknown, ...infer Rest] ? Rest : never;

/**
 * Applies a fitted result to new data, like R's `predict`. What it takes and gives depends on the kind of result: for
 * `prcomp`, observations and their scores.
 *
 * @example
 * predict(prcomp([[2, 1], [3, 4], [5, 4]]), [[4, 3]])
 */
export function predict<Kind extends keyof Predictors>(
  fit: { kind: Kind } & Parameters<Predictors[Kind]>[0],
  ...rest: Arguments<Kind>
): ReturnType<Predictors[Kind]>;
export function predict(fit: unknown, ...rest: unknown[]): unknown {
  const kind = isRecord(fit) ? fit.kind : undefined;
  if (typeof kind === "string" && Object.hasOwn(PREDICTORS, kind)) {
    return Reflect.apply(PREDICTORS[kind as keyof Predictors], undefined, [fit, ...rest]);
  }
  const got = typeof kind === "string" ? `a result of kind ${show(kind)}` : show(fit);
  const message = `predict: the first argument must be a result of ${Object.keys(PREDICTORS).join(", ")}, but got ${got}.`;
  throw new EigengeneError("invalid-argument", message);
}
