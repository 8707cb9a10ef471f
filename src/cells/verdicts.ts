// What a careful analyst would say of an analysis before anything else.
import {
  countOf,
  type Diagnostic,
  type Factor,
  fact,
  note,
  option,
  type Phrase,
  pickNumbers,
  readFactor,
  rowsByCode,
  say,
  set,
  warning,
} from "../core/index.js";
import { medianOf } from "../describe/index.js";
import { collectAfter } from "./collect.js";
import { sampleQualities, type SampleQuality } from "./quality/by-sample.js";
import { KEPT, type Reason, REASONS } from "./quality/reasons.js";
import type { Filtered } from "./quality/result.js";
import { sizesOf } from "./questions/groups.js";
import type { CellClusters } from "./steps/cluster.js";
import type { Study } from "./study.js";

const REMOVED_AS: Record<Reason, string> = {
  "few genes": "for too few genes",
  "many genes": "for too many genes",
  "few counts": "for too few counts",
  "many counts": "for too many counts",
  "not chosen": "as not chosen",
  empty: "as empty",
  damaged: "as damaged",
  doublet: "for holding two cells",
};

/** A sample or a cluster stands out where it has so many times the others' median, or that part of it. */
const TIMES_APART = 2;
const TIMES_FEWER_CELLS = 10;

/** In percentage points: less is no sign of damage, however many times the others' share it is. */
const MORE_MITOCHONDRIAL = 5;
const MORE_LOST = 20;

/** With a median above this percentage, there are no sound cells to fit a limit to. */
const MOSTLY_DAMAGED = 25;

/** A cluster is one sample's, or one condition's, where that has this share of its cells, and a fair share would be under the second. */
const OWN_SHARE = 0.9;
const FAIR_SHARE = 0.7;
const LEAST_CELLS = 10;

/** Of a study that has been filtered. Those on the clusters come once it has some. */
export function verdictsOf(caller: string, study: Study): Diagnostic[] {
  const filtered = study.resultOf("filter") as Filtered;
  const clusters = study.resultOf("cluster") as CellClusters | undefined;
  const onCells = [removals(filtered), ...oddSamples(filtered)];
  if (!clusters) return onCells;
  collectAfter(clusters.cluster.length);
  const ofSamples = Object.fromEntries(
    Object.entries(study.sampleColumns()).map(([name, column]) => [name, readFactor(caller, name, column)]),
  );
  const members = rowsByCode(clusters.cluster, clusters.size.length);
  return [
    ...onCells,
    ...noStructure(clusters),
    ...ownedClusters(filtered.sample, ofSamples, members),
    ...damagedClusters(filtered, members),
  ];
}

function removals({ cellNames, unfiltered }: Filtered): Diagnostic {
  const counts = new Int32Array(REASONS.length);
  for (const code of unfiltered.reason.codes) if (code !== KEPT) counts[code]++;
  const lost = REASONS.flatMap((reason, code) =>
    counts[code] > 0 ? `${counts[code].toLocaleString("en-US")} ${REMOVED_AS[reason]}` : [],
  );
  const kept = fact("kept", cellNames.length, cellNames.length.toLocaleString("en-US"));
  const tail = lost.length > 0 ? ` Left out: ${lost.join(", ")}.` : "";
  return note("cells-removed", say`Kept ${kept} of ${countOf(unfiltered.cells, "barcode")}.${tail}`);
}

function rounded(value: number): string {
  return Math.round(value).toLocaleString("en-US");
}

function oddSamples(filtered: Filtered): Diagnostic[] {
  const all = sampleQualities(filtered);
  return all.flatMap((own) => {
    const { sample, cells, genes, percentMito, percentLost } = own;
    const usual = (metric: keyof Omit<SampleQuality, "sample" | "removed">): number =>
      medianOf(
        Float64Array.from(
          all.filter((other) => other !== own),
          (other) => other[metric],
        ),
      );
    const traits = [
      cells * TIMES_FEWER_CELLS < usual("cells") && `only ${countOf(cells, "cell")} against ${rounded(usual("cells"))}`,
      genes * TIMES_APART < usual("genes") && `${rounded(genes)} genes a cell against ${rounded(usual("genes"))}`,
      isMoreMitochondrial(percentMito, usual("percentMito")) &&
        `${rounded(percentMito)}% mitochondrial counts against ${rounded(usual("percentMito"))}%`,
      percentLost > usual("percentLost") + MORE_LOST &&
        `${rounded(percentLost)}% damaged cells and doublets against ${rounded(usual("percentLost"))}%`,
    ].filter(Boolean);
    if (traits.length > 0) {
      const problem = say`The sample ${{ sample }} stands out from the others, with ${traits.join(", and ")}.`;
      return warning("sample-stands-out", problem, "check it, and think of leaving it out");
    }
    if (!(percentMito > MOSTLY_DAMAGED)) return [];
    const whose: Phrase = sample ? say` of the sample ${{ sample }}` : [];
    const problem = say`Half of the kept cells${whose} have ${rounded(percentMito)}% mitochondrial counts or more, so most may be damaged.`;
    return warning("mostly-damaged", problem, say`${set("maxPercentMito")} to what is usual for this tissue`);
  });
}

function isMoreMitochondrial(percent: number, usual: number): boolean {
  return percent > Math.max(TIMES_APART * usual, usual + MORE_MITOCHONDRIAL);
}

function noStructure({ size, unrefined }: CellClusters): Diagnostic[] {
  if (size.length > 1 || unrefined === undefined) return [];
  const problem =
    "The cells show no separate populations: every split of them is one that noise or a smooth gradient would give too.";
  return [warning("no-structure", problem, say`give a ${option("resolution")} to cut them up all the same`)];
}

function clustersAre(clusters: number[]): Phrase {
  return say`${clusters.length > 1 ? "Clusters" : "Cluster"} ${{ clusters }} ${clusters.length > 1 ? "are" : "is"}`;
}

/** Each cluster is told once: as one sample's if it is, or else by the first column of the samples that accounts for it. */
function ownedClusters(
  sample: Factor | undefined,
  ofSamples: Record<string, Factor>,
  members: Int32Array[],
): Diagnostic[] {
  if (!sample) return [];
  const open = new Set([...members.keys()].filter((cluster) => members[cluster].length >= LEAST_CELLS));
  const claim = (labels: Factor): [string, number[]][] => {
    const { levels, codes } = labels;
    const overall = sizesOf(labels);
    const owned = levels.map((level): [string, number[]] => [level, []]);
    for (const cluster of open) {
      const rows = members[cluster];
      const owner = sizesOf(labels, rows).findIndex(
        (cells, code) => cells >= OWN_SHARE * rows.length && overall[code] < FAIR_SHARE * codes.length,
      );
      if (owner < 0) continue;
      owned[owner][1].push(cluster);
      open.delete(cluster);
    }
    return owned.filter(([, clusters]) => clusters.length > 0);
  };
  const ofOne = claim(sample).map(([name, clusters]) => {
    const problem = say`${clustersAre(clusters)} nearly all from the sample ${{ sample: name }}: a type that only it has, or a fault of its own.`;
    return warning("cluster-of-one-sample", problem);
  });
  const ofSeveral = Object.entries(ofSamples).flatMap(([column, labels]) =>
    claim(labels).map(([level, clusters]) => {
      const problem = say`${clustersAre(clusters)} nearly all from the samples whose ${{ column }} is ${{ level }}: a type that only they have, or their state of one that all have.`;
      return warning(
        "cluster-of-one-condition",
        problem,
        "give the states of a type one label before you compare the samples by type",
      );
    }),
  );
  return [...ofOne, ...ofSeveral];
}

function damagedClusters({ qc }: Filtered, members: Int32Array[]): Diagnostic[] {
  const usual = medianOf(qc.percentMito);
  const damaged = [...members.keys()].filter((cluster) =>
    isMoreMitochondrial(medianOf(pickNumbers(qc.percentMito, members[cluster])), usual),
  );
  if (damaged.length === 0) return [];
  const problem = say`${clustersAre(damaged)} rich in mitochondrial counts, and may be mostly damaged cells.`;
  return [warning("cluster-of-damaged", problem, say`lower ${option("maxPercentMito")} to leave them out`)];
}
