// A list in one field: entries with commas between them. One that holds a comma stands in quotes, as messages show it.

const ENTRY = /(?:^|,)\s*(?:["“]((?:[^"“”]|"")*)["”]\s*(?=,|$)|([^,]*))/g;

export function splitEntries(text: string): string[] {
  // Otherwise an empty first entry would match no characters, and the search would skip the comma after it.
  const matches = ` ${text}`.matchAll(ENTRY);
  return Array.from(matches, ([, quoted, bare]) => quoted?.replaceAll('""', '"') ?? bare.trim());
}

export function joinEntries(entries: readonly unknown[]): string {
  const spell = (entry: string): string => (/[,"]/.test(entry) ? `"${entry.replaceAll('"', '""')}"` : entry);
  return entries.map(String).map(spell).join(", ");
}
