import { choose, EigengeneError, leaveOut, show } from "../../core/index.js";

/** The names, with `-1`, `-2` and so on after repeats, passing over any such name that is taken. */
export function makeUnique(names: readonly string[]): string[] {
  const taken = new Set(names);
  const lastSuffix = new Map<string, number>();
  return names.map((name) => {
    let suffix = lastSuffix.get(name);
    let unique = name;
    while (suffix !== undefined && taken.has(unique)) unique = `${name}-${++suffix}`;
    lastSuffix.set(name, suffix ?? 0);
    taken.add(unique);
    return unique;
  });
}

/** The names of cells or genes that have none: "0", "1" and so on. */
export function indexNames(length: number): string[] {
  return Array.from({ length }, (_, index) => String(index));
}

const NOUNS = { sample: "sample", genome: "genome", featureType: "feature type" };

/** The sample, genome or type that the user chose, or the only one. The name `""` stands for one that has none. */
export function chooseOne(
  caller: string,
  option: "sample" | "genome" | "featureType",
  given: string | undefined,
  found: readonly string[],
): string {
  const names = [...new Set(found)].sort();
  if (given === undefined && names.length === 1) return names[0];
  const chosen =
    names.find((name) => name === given) ?? names.find((name) => name.toLowerCase() === given?.toLowerCase());
  if (chosen !== undefined) return chosen;

  const remedy = names.join("") === "" ? leaveOut(option) : choose(option, names);
  const noun = NOUNS[option];
  const problem = given === undefined ? `${names.length} ${noun}s` : `no ${noun} ${show(given)}`;
  throw new EigengeneError("invalid-option", caller, `the source has ${problem}.`, [remedy]);
}
