// Labels that print alike are one label, though a copy from a web page or a Mac has spelt some of them otherwise.

/** Any other text is as it prints. */
const IRREGULAR = /[^ -~]|^ | $| {2}/;

/** A text with its accents composed, its spaces plain and single, and nothing that has no width. */
export function asPrinted(text: string): string {
  if (!IRREGULAR.test(text)) return text;
  const visible = text.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible.replace(/\s+/g, " ").trim().normalize();
}

/**
 * The labels, with those that print alike in one spelling; the same array if none do. Only labels that have a twin are
 * changed, so that all the others still match those of other files.
 */
export function unifySpellings<Text extends string | null>(labels: Text[]): Text[] {
  if (!labels.some((label) => label !== null && IRREGULAR.test(label))) return labels;
  const firstSpellings = new Map<string, string>();
  const replacements = new Map<string | null, string>();
  for (const label of new Set(labels)) {
    if (label === null) continue;
    const printed = asPrinted(label);
    const twin = firstSpellings.get(printed);
    if (twin === undefined) firstSpellings.set(printed, label);
    else replacements.set(label, printed).set(twin, printed);
  }
  return replacements.size === 0 ? labels : labels.map((label) => (replacements.get(label) as Text) ?? label);
}

/** For each label, the index of the level that is spelt the same, or else that prints the same, or else -1. */
export function findLevels(labels: readonly string[], levels: readonly string[]): number[] {
  const positions = new Map<string, number>();
  for (let position = 0; position < levels.length; position++) positions.set(levels[position], position);
  let printed: Map<string, number> | undefined;
  return labels.map((label) => {
    const exact = positions.get(label);
    if (exact !== undefined) return exact;
    printed ??= new Map(levels.map((level, position) => [asPrinted(level), position]));
    return printed.get(asPrinted(label)) ?? -1;
  });
}
