// The names of coefficients, as a reader would write them.
import type { Model } from "../../models/index.js";

/** "arm: placebo × age" for "armplacebo:age". A name that is not plainly made of the `variables` stays. */
export function coefficientName(name: string, variables: readonly string[]): string {
  const parts = name.split(":").map((part) => {
    if (variables.includes(part)) return part;
    const owners = variables.filter((variable) => part.startsWith(variable));
    return owners.length === 1 ? `${owners[0]}: ${part.slice(owners[0].length)}` : undefined;
  });
  return parts.includes(undefined) ? name : parts.join(" × ");
}

export function termVariables({ design }: Pick<Model, "design">): string[] {
  return [...new Set(design.terms.flatMap(({ variables }) => variables))];
}
