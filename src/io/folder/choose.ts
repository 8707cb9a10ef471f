// Chooses the counts to read. Among samples and genomes the user must say; among the forms of one sample, we do.
import { choose, type Diagnostic, note, say } from "../../core/index.js";
import { chooseOne } from "../counts/names.js";
import type { ReadCountsOptions } from "../counts/request.js";
import { baseName, folderName, type SourceFile } from "../source/file.js";
import { type CountsCandidate, isFromAligner, isStoreName } from "./candidates.js";
import { prefixOf } from "./layouts.js";

export type SampleChoice = Pick<ReadCountsOptions, "sample" | "genome">;

export interface ChosenCounts {
  chosen: CountsCandidate;
  /** The matrices to add to it. */
  addends: SourceFile[];
  /** The genome that was asked for, unless a folder of that name has settled it. */
  genome?: string;
  diagnostics: Diagnostic[];
}

export function chooseCandidate(
  caller: string,
  all: CountsCandidate[],
  { sample, genome }: SampleChoice,
): ChosenCounts {
  const usual = bestForms(all);
  let asked = all;
  if (sample !== undefined) {
    const offered = namesForChoice(usual);
    const picked = usual.filter((_, at) => offered[at] === sample);
    // With the forms that were passed over, so that the note can name them.
    const forms = all.filter((other) => !usual.includes(other) && picked.some((one) => one.sample === other.sample));
    asked = picked.length > 0 ? [...picked, ...forms] : answeringTo(all, sample);
    if (asked.length === 0) chooseOne(caller, "sample", sample, offered);
  }
  const inGenome = asked.filter((one) => one.matrix && ownFolder(one).toLowerCase() === genome?.toLowerCase());
  if (inGenome.length > 0) asked = inGenome;

  const best = bestForms(asked);
  const names = namesForChoice(best);
  if (new Set(names).size > 1) chooseOne(caller, "sample", undefined, names);
  if (best.length > 1) {
    const genomes = best.map((candidate) => candidate.genome);
    chooseOne(caller, "genome", genome, genomes);
  }
  const [chosen] = best;
  const parts = partsWith(chosen, asked);
  return {
    chosen,
    addends: parts.slice(1).map(({ file }) => file),
    genome: inGenome.length > 0 ? undefined : genome,
    diagnostics: noteOn(parts, asked),
  };
}

/** The names by which each sample can be chosen. */
export function sampleNames(all: CountsCandidate[]): string[] {
  return [...new Set(namesForChoice(bestForms(all)))].sort(new Intl.Collator("en", { numeric: true }).compare);
}

/** A candidate and, if it is only a part of the counts, the other parts. */
function partsWith(chosen: CountsCandidate, candidates: CountsCandidate[]): CountsCandidate[] {
  const isPart = ({ file, matrix, stem }: CountsCandidate): boolean =>
    stem === chosen.stem &&
    folderName(file.name) === folderName(chosen.file.name) &&
    prefixOf(file.name, matrix?.layout.parts ?? []) !== undefined;
  return [chosen, ...(isPart(chosen) ? candidates.filter((other) => other !== chosen && isPart(other)) : [])];
}

function ownFolder({ file }: CountsCandidate): string {
  return baseName(folderName(file.name).slice(0, -1));
}

/** Those that have a name as that of their file or of a folder above it, in its letter case if any has. */
function answeringTo(candidates: CountsCandidate[], name: string): CountsCandidate[] {
  const namesOf = (candidate: CountsCandidate): string[] => {
    const { sample, stem, path, file } = candidate;
    return [sample, stem, path, locationOf(candidate), file.name, ownFolder(candidate), ...path.split("/")];
  };
  const matching = (fold: (text: string) => string): CountsCandidate[] =>
    candidates.filter((candidate) => namesOf(candidate).some((own) => fold(own) === fold(name)));
  const exact = matching(String);
  return exact.length > 0 ? exact : matching((text) => text.toLowerCase());
}

/** The best form of each sample: filtered before raw, and then by rank. */
function bestForms(all: CountsCandidate[]): CountsCandidate[] {
  const fromAligner = all.filter((candidate) => isFromAligner(candidate, all));
  const candidates = all.some(({ matrix }) => matrix) ? fromAligner : all;
  const filtered = new Set(candidates.filter(({ filtering }) => filtering === "filtered").map(({ sample }) => sample));
  // The raw matrix of `cellranger multi` has no sample's name, since it is of them all.
  const kept = candidates.filter(
    ({ filtering, sample }) => filtering !== "raw" || !(filtered.has(sample) || (sample === "" && filtered.size > 0)),
  );
  return kept.filter((candidate) => !kept.some((other) => isBetter(other, candidate)));
}

function isBetter(one: CountsCandidate, other: CountsCandidate): boolean {
  if (one.sample !== other.sample) return false;
  if (one.filtering === other.filtering) return one.rank < other.rank;
  // DRAGEN marks only its filtered matrix, and BD Rhapsody only its raw one. Of somebody's own stores, a name tells less.
  if (isStoreName(one.file.name) || isStoreName(other.file.name)) return false;
  return one.filtering === "filtered" || other.filtering === "raw";
}

/** The plainest names that tell samples apart. The genomes of one sample share theirs. */
function namesForChoice(candidates: CountsCandidate[]): string[] {
  const isOneSample = candidates.every(({ sample, genome }) => genome && sample === candidates[0].sample);
  if (isOneSample && new Set(candidates.map(({ genome }) => genome)).size === candidates.length) {
    return candidates.map(({ sample }) => sample);
  }
  if (candidates.length === 1) return [candidates[0].stem || candidates[0].sample];
  const tellsApart = (names: string[]): boolean =>
    !names.includes("") && new Set(names.map((name, at) => `${name}/${candidates[at].genome}`)).size === names.length;
  const ways = [candidates.map(({ stem }) => stem), candidates.map(({ sample }) => sample), candidates.map(locationOf)];
  return ways.find(tellsApart) ?? candidates.map(({ path }) => path);
}

/** Its folder, where the file's own name says nothing. */
function locationOf({ path, stem, matrix }: CountsCandidate): string {
  return (matrix && stem === "" && folderName(path).slice(0, -1)) || path;
}

function noteOn(parts: CountsCandidate[], candidates: CountsCandidate[]): Diagnostic[] {
  const read = parts.map(locationOf);
  const others = candidates.filter((other) => !parts.includes(other)).map(locationOf);
  const done = say`${parts.length > 1 ? "Summed" : "Read"} ${{ read }}`;
  if (others.length > 0) {
    return [
      note("matrix-chosen", say`${done}, and not ${{ others }}.`, say`${choose("sample", others)} to read another`),
    ];
  }
  return parts.length > 1
    ? [note("matrices-summed", say`${done}.`, say`${choose("sample", read)} to read it alone`)]
    : [];
}
