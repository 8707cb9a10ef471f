const LONGEST_LABEL = 28;

/** A name, cut to the length that a figure has room for. */
export function shortLabel(name: string): string {
  return name.length > LONGEST_LABEL ? `${name.slice(0, LONGEST_LABEL - 1)}…` : name;
}
