import { EigengeneError, inCode, is, option, type Phrase, type Rule, say } from "../../core/index.js";
import { findPositiveRoot } from "../../distributions/index.js";

export interface PowerOptions {
  /** The size of each group, or the number of pairs. A solved one is not rounded, so round it up. */
  n?: number | null;
  /** The chance of a false positive. By default 0.05; pass `null` to solve for it. A lower one needs a larger `n`. */
  sigLevel?: number | null;
  /** The chance of finding the effect, commonly 0.8 or 0.9. */
  power?: number | null;
}

export interface SidedPowerOptions extends PowerOptions {
  /** That of the planned test. By default `"two.sided"`; a one-sided test needs about a fifth fewer. */
  alternative?: "two.sided" | "one.sided";
  /**
   * Whether a two-sided rejection on the wrong side counts towards the power. By default false. It matters only where
   * the power is low.
   */
  strict?: boolean;
}

/** What every power calculation gives. Each adds the quantities of its own design. */
export interface PowerResult {
  kind: "power";
  method: string;
  n: number;
  sigLevel: number;
  power: number;
  alternative?: "two.sided" | "one.sided";
  /** What `n` counts. */
  note: string;
}

type Quantity = Rule<number | null>;

/** A number, or `null` for the one to solve for, which is also what leaving it out means. */
export function quantity(bounds?: Parameters<typeof is.number>[0]): Quantity {
  const isNull = is.satisfying("null to solve for it", (value) => value === null);
  return is.either(is.number(bounds), isNull).or(null);
}

export function powerRules(): { sigLevel: Quantity; power: Quantity } {
  return { sigLevel: quantity({ above: 0, below: 1 }).or(0.05), power: quantity({ above: 0, below: 1 }) };
}

export function sideRules(): { alternative: Rule<"two.sided" | "one.sided">; strict: Rule<boolean> } {
  return { alternative: is.oneOf("two.sided", "one.sided").or("two.sided"), strict: is.boolean().or(false) };
}

/** Maps the positive numbers onto the values of a quantity, in the order in which the power grows. */
export type Sweep<Design> = (position: number, design: Design) => number;

/** The sweep from 0 to 1. */
export function share(position: number): number {
  return position / (1 + position);
}

/** A root counts where it gives the power to this share of it. Where there is none, the search ends far from it. */
const POWER_TOLERANCE = 1e-6;

/** Fills in the one quantity that is `null`. */
export function solveDesign<Name extends string>(
  caller: string,
  given: Record<NoInfer<Name> | "power", number | null>,
  sweeps: Record<Name, Sweep<Record<NoInfer<Name>, number>>>,
  powerOf: (design: Record<NoInfer<Name>, number>) => number,
): Record<Name | "power", number> {
  const names = Object.keys(given) as (Name | "power")[];
  const unknowns = names.filter((name) => given[name] === null);
  if (unknowns.length !== 1) {
    const found = unknowns.length === 0 ? "all are given" : say`${mentions(unknowns, " and ")} are missing`;
    const problem = say`exactly one of ${mentions(names, ", ")} must be left out${inCode(" or null")}, to be solved for, but ${found}.`;
    throw new EigengeneError("invalid-option", caller, problem);
  }
  const design = given as Record<Name | "power", number>;
  if (unknowns[0] === "power") return { ...design, power: powerOf(design) };

  const unknown = unknowns[0] as Name;
  const designAt = (position: number): typeof design => ({ ...design, [unknown]: sweeps[unknown](position, design) });
  const excess = (position: number): number => powerOf(designAt(position)) - design.power;
  const root = findPositiveRoot(excess, 1);
  if (root > 0 && root < Infinity && Math.abs(excess(root)) <= POWER_TOLERANCE * design.power) return designAt(root);

  const [reason, wanted] = excess(1) > 0 ? ["is always above it", "more"] : ["stays below it", "less"];
  const problem = say`no value of ${option(unknown)} gives a power of ${{ power: design.power }}: the power ${reason}.`;
  throw new EigengeneError("invalid-option", caller, problem, [`ask for ${wanted}`, "change the design"]);
}

function mentions(names: string[], separator: string): Phrase {
  return names.flatMap((name, at) => say`${at > 0 ? separator : ""}${option(name)}`);
}
