// Pairs the names of samples with a sheet's, where R, a path or a sequencer has changed one or the other.

/** What aligners, counters and instruments put after a sample's name. */
const FILE_ENDING =
  /([._-]?(Aligned|ReadsPerGene)\.\w+|\.(gz|[bs]am|cram|f(ast)?q|txt|[tc]sv|tab|out|cel|raw|mzx?ml|d|wiff)|[._](sorted|sort|dedup|markdup|counts?))+$/i;

/** Illumina's mark of a flow cell's lane, with the numbers of the sample and the read that may stand around it. */
const LANE = /[._-]L00[1-8](?![^._-])/i;
const LANE_AND_NUMBERS = /([._]S\d+)?[._-]L00[1-8]([._]R[12])?([._]001)?$/i;

/** The name that the lanes of one library have in common. Any other name is its own. */
export function withoutLane(name: string): string {
  return name.replace(LANE, "");
}

/** A name's words, in small letters. R makes a dot of any punctuation, and puts an X before what starts with no letter. */
function wordsIn(name: string): string[] {
  const plain = name.normalize("NFKC").toLowerCase();
  return plain.replace(/^x(?=\P{L})/u, "").match(/[\p{L}\p{N}]+/gu) ?? [];
}

function stemOf(path: string): string {
  return path.replace(/^.*[/\\](?=.)/s, "").replace(FILE_ENDING, "");
}

/** For each of `names`, the index of the one of the distinct `labels` that stands for it, or -1. */
export function matchNames(names: readonly string[], labels: readonly string[]): number[] {
  const distinct = [...new Set(names)];
  let places = placesAmong(distinct, labels);
  /** A match fills gaps, and takes no label that another name has. */
  const add = (found: number[]): void => {
    const taken = new Set(places);
    places = places.map((place, at) => (place >= 0 || taken.has(found[at]) ? place : found[at]));
  };
  const plain = (name: string): string => wordsIn(name).join(".");
  const stem = (name: string): string => plain(stemOf(name));
  for (const keyOf of [plain, stem]) {
    if (places.includes(-1)) add(placesAmong(ifUnique(distinct.map(keyOf)), labels.map(keyOf)));
  }
  if (places.includes(-1) && distinct.some((name) => LANE.test(name))) {
    for (const lane of [LANE, LANE_AND_NUMBERS]) {
      const libraries = distinct.map((name) => plain(stemOf(name).replace(lane, "")));
      add(placesAmong(libraries, labels.map(stem)));
    }
  }
  if (places.includes(-1)) places = matchMiddles(distinct.map(wordsIn), labels.map(plain)) ?? places;
  const placeOf = new Map(distinct.map((name, at) => [name, places[at]]));
  return names.map((name) => placeOf.get(name) ?? -1);
}

/** More words than this before or after every name are no folder or suffix. */
const MOST_COMMON_WORDS = 20;

/**
 * Matches every name, or none, once words that all have at either end are cut off: "X.data.s1.bam" or "s1/quant.sf".
 * A bare number is not taken for a name, since that would pair "sample_2" with whatever else is second.
 */
function matchMiddles(names: string[][], labels: string[]): number[] | undefined {
  if (names.length < 2 || names.length > labels.length) return undefined;
  const isCommon = (at: number): boolean => names.every((words) => words.at(at) === names[0].at(at));
  for (let start = 0; start < MOST_COMMON_WORDS; start++) {
    for (let end = 0; end < MOST_COMMON_WORDS; end++) {
      const middles = names.map((words) => words.slice(start, words.length - end).join("."));
      const places = placesAmong(ifUnique(middles), labels);
      if (!places.includes(-1) && middles.some((middle) => /\p{L}/u.test(middle))) return places;
      if (!isCommon(-1 - end)) break;
    }
    if (!isCommon(start)) break;
  }
  return undefined;
}

/** Keys that are alike, as those of "CD4+" and "CD4-" are, tell nothing. They become empty. */
function ifUnique(keys: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  return keys.map((key) => (counts.get(key) === 1 ? key : ""));
}

/** The index of the one label that is the same as each key, or -1. */
export function placesAmong(keys: readonly string[], labels: readonly string[]): number[] {
  const places = new Map<string, number>();
  for (let at = 0; at < labels.length; at++) {
    const known = places.size;
    if (places.set(labels[at], at).size === known) places.set(labels[at], -1);
  }
  places.delete("");
  return keys.map((key) => places.get(key) ?? -1);
}
