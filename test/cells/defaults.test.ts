import { describe, expect, test } from "vitest";
import { analyzeCells, openCells } from "../../src/cells/index.js";
import { adjustedRandIndex, knn, mean } from "../../src/index.js";
import { readCounts, writeH5ad } from "../../src/io/index.js";
import { GENES, labelOf, simulator, sourceOf } from "../support/cells.js";

const QUICK = { minGenes: 30, components: 15, variableGenes: 300, embedding: "none", markerGenes: 0 };

/** How many barcodes of each label had each fate. */
async function fatesOf(cells, options) {
  await using study = await openCells(sourceOf(cells));
  const { reason } = (await study.filter({ minGenes: 30, ...options })).unfiltered;
  const fates = {};
  for (const [cell, { label }] of cells.entries()) {
    const fate = reason.levels[reason.codes[cell]] ?? "kept";
    (fates[label] ??= {})[fate] = (fates[label][fate] ?? 0) + 1;
  }
  return fates;
}

const codesOf = ({ verdicts }) => verdicts.map(({ code }) => code);

describe("the filter", () => {
  const { draw, ofTypes, profileOf } = simulator();
  const sound = ofTypes([200, 200, 200]);
  const soup = profileOf(0).map((own, gene) => own + profileOf(1)[gene] + profileOf(2)[gene]);
  const small = draw("small", profileOf(3), 20, { depth: 130 });

  test("asks fewer genes of a small panel's cells, unless the usual limit costs little or is scanpy's", async () => {
    const own = simulator(5);
    const shallow = own.draw("shallow", own.profileOf(0), 100, { depth: 150 });
    async function filtered(cells, options) {
      await using study = await openCells(sourceOf(cells), options);
      const { cellNames } = await study.filter({ dropEmpty: false, maxPercentMito: 100, doublets: false });
      return [
        cellNames.filter((name) => labelOf(name) === "shallow").length,
        study.warnings.filter((text) => text.includes("minGenes")),
      ];
    }
    const deep = own.ofTypes([200], { depth: 3000 });
    expect(await filtered([...deep, ...shallow])).toEqual([
      100,
      ["Used minGenes 20 instead of 200, because the data has only 400 genes."],
    ]);
    expect(await filtered([...deep, ...shallow.slice(0, 5)])).toEqual([0, []]);
    expect(await filtered([...deep, ...shallow], { recipe: "scanpy" })).toEqual([0, []]);
  });

  test("leaves out empty droplets, and keeps a type that is as shallow", async () => {
    const droplets = [...draw("empty", soup, 400, { depth: 110 }), ...draw("empty", soup, 700, { depth: 10 })];
    const fates = await fatesOf([...sound, ...small, ...droplets]);
    expect(fates.empty.empty).toBeGreaterThan(380);
    expect(fates.empty.kept ?? 0).toBeLessThan(8);
    expect(fates.small.kept).toBeGreaterThan(17);
    expect((await fatesOf([...sound, ...droplets], { dropEmpty: false })).empty.empty).toBeUndefined();
  });

  test("tells the droplets that a filtered matrix has left from a large population of small cells", async () => {
    const left = await fatesOf([...sound, ...draw("empty", soup, 200, { depth: 110 })]);
    expect(left.empty.empty).toBeGreaterThan(190);
    const neutrophils = await fatesOf([...sound, ...draw("small", profileOf(3), 200, { depth: 110 })]);
    expect(neutrophils.small.empty).toBeUndefined();
  });

  test("leaves out damaged cells, and keeps deep ones that are rich in mitochondria", async () => {
    const withMito = (type, times) => profileOf(type).map((own, gene) => (gene < 5 ? times * own : own));
    const cells = [
      ...sound,
      ...draw("leaky", withMito(0, 30), 50, { depth: 500 }),
      ...draw("muscle", withMito(4, 7), 40, { depth: 3000 }),
    ];
    const fates = await fatesOf(cells, { doublets: false });
    expect([fates.leaky, fates.muscle, fates["type 0"]]).toEqual([{ damaged: 50 }, { kept: 40 }, { kept: 200 }]);
    expect((await fatesOf(cells, { doublets: false, maxPercentMito: 4 })).muscle).toEqual({ damaged: 40 });
  });

  test("leaves out doublets, and spares a rare type", async () => {
    const pairs = Array.from({ length: 40 }, (_, pair) => {
      const [first, second] = [sound[pair], sound[200 + 7 * pair]];
      return { label: "pair", counts: first.counts.map((count, gene) => count + second.counts[gene]) };
    });
    const fates = await fatesOf([...sound, ...draw("rare", profileOf(5), 15), ...pairs]);
    expect(fates.pair.doublet).toBeGreaterThan(35);
    expect(fates.rare.kept).toBeGreaterThan(13);
    expect(fates["type 0"].kept).toBeGreaterThan(194);
  });

  test.each([300, 25])("takes none of %i large cells for a doublet with a small one", async (cells) => {
    const fates = await fatesOf([...sound, ...draw("large", profileOf(6), cells, { depth: 12_000 })]);
    expect(fates.large.kept).toBeGreaterThan(0.9 * cells);
  });

  test("finds no doublets among cells of one type", async () => {
    expect(await fatesOf(ofTypes([500], { size: 3 }))).toEqual({ "type 0": { kept: 500 } });
  });

  test("lists the cells that later results have, and gives each limit's reason", async () => {
    await using study = await openCells(sourceOf(sound));
    const keep = sound.map((_, cell) => cell > 0);
    const limits = { minGenes: 200, maxGenes: 360, minCounts: 700, maxCounts: 1500, keep };
    const { cellNames, qc, unfiltered } = await study.filter(limits);
    const reasons = new Set(Array.from(unfiltered.reason.codes, (code) => unfiltered.reason.levels[code]));
    expect([...reasons]).toEqual(expect.arrayContaining(["few counts", "many counts"]));
    expect([Math.min(...qc.totalCounts) >= 700, Math.max(...qc.totalCounts) <= 1500, unfiltered.kept[0]]).toEqual([
      true,
      true,
      0,
    ]);
    expect((await study.columns()).barcode).toEqual(cellNames);
    await expect(study.filter({ keep: [true] })).rejects.toThrow(/keep has length 1.*600 cells/);
  });
});

describe("clusters", () => {
  test.each([
    ["counting alone", {}],
    ["genes that vary widely", { size: 0.7, depth: 3000 }],
  ])("of the noise of %s are one, which the verdicts say", async (_, options) => {
    const source = sourceOf(simulator(2).ofTypes([600], options));
    const analysis = await analyzeCells(source, QUICK);
    expect([analysis.clusters.size.length, analysis.clusters.unrefined > 3]).toEqual([1, true]);
    expect(codesOf(analysis)).toEqual(["cells-removed", "no-structure"]);
    expect((await analyzeCells(source, { ...QUICK, resolution: 1 })).clusters.size.length).toBeGreaterThan(3);
  });

  test("part two types that shallow cells bridge, and leave a gradient whole", async () => {
    const { draw, profileOf } = simulator(1);
    const [first, second] = [profileOf(0), profileOf(1)];
    const blend = (share) => first.map((mean, gene) => (1 - share) * mean + share * second[gene]);
    const gradient = (cells, depth) =>
      Array.from({ length: cells }, (_, at) => draw("between", blend(0.25 + at / cells / 2), 1, { depth })).flat();
    const options = { ...QUICK, doublets: false, dropEmpty: false, maxPercentMito: 100 };
    const types = [...draw("a", blend(0.25), 600, { depth: 600 }), ...draw("b", blend(0.75), 150, { depth: 600 })];

    const { clusters } = await analyzeCells(sourceOf([...types, ...gradient(300, 300)]), options);
    expect(clusters.size).toHaveLength(2);
    const labels = types.map(({ label }) => label);
    expect(adjustedRandIndex(labels, clusters.cluster.slice(0, types.length))).toBeGreaterThan(0.75);
    expect((await analyzeCells(sourceOf(gradient(900, 1000)), options)).clusters.size).toHaveLength(1);
  });

  test("are the types, down to one of a hundredth, and the options repeat them", async () => {
    const source = sourceOf(simulator(3).ofTypes([600, 300, 100, 10], { size: 5 }));
    const { cellNames, clusters, options } = await analyzeCells(source, QUICK);
    expect(adjustedRandIndex(cellNames.map(labelOf), clusters.cluster)).toBe(1);
    expect(clusters.size).toHaveLength(4);
    expect((await analyzeCells(source, options)).clusters).toEqual(clusters);
  });
});

describe("several samples", () => {
  const { ofTypes, shift } = simulator(4);
  const samples = [
    [120, 120, 0],
    [120, 120, 80],
    [200, 40, 0],
  ].map((sizes, at) => ({ sample: `s${at}`, source: sourceOf(ofTypes(sizes, { batch: shift(0.35) })) }));

  /** The share of the cells' neighbours that are of another sample. */
  function mixing(scores, { codes }) {
    const { indices } = knn(scores, 10);
    return mean(Array.from(indices, (other, at) => Number(codes[other] !== codes[Math.floor(at / 10)])));
  }

  test("are mixed, and a type that only one has stays its own", async () => {
    const analysis = await analyzeCells(samples, QUICK);
    const { cellNames, sample, pca, integration, clusters } = analysis;
    expect(mixing(pca.scores, sample)).toBeLessThan(0.05);
    expect(mixing(integration.scores, sample)).toBeGreaterThan(0.5);
    expect(adjustedRandIndex(cellNames.map(labelOf), clusters.cluster)).toBe(1);
    expect(analysis.verdicts.at(-1)).toMatchObject({
      code: "cluster-of-one-sample",
      facts: { sample: "s1", clusters: [2] },
    });
  });

  test.each([{ integrate: false }, { recipe: "scanpy" }])("stay apart with %o", async (options) => {
    const { integration, clusters } = await analyzeCells(samples, { ...QUICK, ...options });
    expect([integration, clusters.size.length > 5]).toEqual([undefined, true]);
  });

  test("of noise alone are one cluster", async () => {
    const noise = [0, 1].map((at) => ({ sample: `s${at}`, source: sourceOf(ofTypes([250], { batch: shift(0.3) })) }));
    expect((await analyzeCells(noise, QUICK)).clusters.size).toHaveLength(1);
  });

  test("give no marker that only tells of the sample where a group is common", async () => {
    const two = [0, 1].map(() => ofTypes([200], { batch: shift(0.5) }));
    const group = two.flatMap((cells, at) => cells.map((_, cell) => (cell % 5 === 0 ? at : 1 - at)));
    const sample = two.flatMap((cells, at) => cells.map(() => `s${at}`));
    await using study = await openCells(sourceOf(two.flat(), { sample, state: group }));
    await study.filter({ minGenes: 30 });
    const found = async (options) => (await study.markers("state", options)).table.pAdj.filter((p) => p < 0.05).length;
    expect(await found()).toBe(0);
    expect(await found({ withinSamples: false })).toBeGreaterThan(100);
  });

  test("a cluster that only the samples of one condition have is named", async () => {
    const four = [0, 1, 2, 3].map((at) => ({
      sample: `s${at}`,
      condition: at < 2 ? "control" : "treated",
      source: sourceOf(ofTypes([60, at < 2 ? 0 : 30])),
    }));
    expect((await analyzeCells(four, QUICK)).verdicts.slice(1)).toMatchObject([
      { code: "cluster-of-one-condition", facts: { column: "condition", level: "treated", clusters: [1] } },
    ]);
  });

  test("one that is shallow is named", async () => {
    const shallow = { sample: "thin", source: sourceOf(ofTypes([60, 60], { depth: 120 })) };
    const { verdicts } = await analyzeCells([...samples, shallow], QUICK);
    expect(verdicts.filter(({ code }) => code === "sample-stands-out").map(({ facts }) => facts.sample)).toEqual([
      "thin",
    ]);
  });
});

describe("the markers of a condition", () => {
  const { ofTypes, shift } = simulator(5);
  const cells = Array.from({ length: 6 }, (_, donor) => {
    const batch = shift(0.2);
    if (donor >= 3) batch[GENES - 1] *= 8;
    return ofTypes([60], { batch });
  }).flat();
  const donor = cells.map((_, cell) => `d${Math.floor(cell / 60)}`);
  const condition = cells.map((_, cell) => (cell < 180 ? "control" : "treated"));
  const options = { ...QUICK, markerGenes: 100, groupBy: "condition" };
  const found = ({ markers: { table } }) => table.gene.filter((_, row) => table.pAdj[row] < 0.01);

  test.each(["sample", "donor"])("are tested with each %s as a replicate", async (title) => {
    const analysis = await analyzeCells(sourceOf(cells, { [title]: donor, condition }), options);
    expect([analysis.markers.compared, found(analysis)]).toEqual(["samples", [`G${GENES - 1}`]]);
  });

  test("are many and false by scanpy's recipe", async () => {
    const analysis = await analyzeCells(sourceOf(cells, { donor, condition }), { ...options, recipe: "scanpy" });
    expect(found(analysis).length).toBeGreaterThan(20);
  });

  test.each([
    [{ condition }, /the samples are not known.*samplesBy/],
    [{ condition, sample: condition }, /"control" has only 1 sample/],
  ])("are refused without replicates", async (cellData, message) => {
    await expect(analyzeCells(sourceOf(cells, cellData), options)).rejects.toThrow(message);
  });
});

test("variable genes can be those within cut-offs, or Seurat's", async () => {
  await using study = await openCells(sourceOf(simulator(6).ofTypes([100, 100])), { recipe: "scanpy" });
  await study.filter({ minGenes: 30 });
  const isMarker = (name) => Number(name.slice(1)) % 12 < 2;
  const byVariance = await study.selectGenes({ flavor: "vst", variableGenes: 40 });
  const byCutOff = await study.selectGenes({ minDispersion: 1 });
  expect(byVariance.filter(isMarker).length).toBeGreaterThan(36);
  expect(byCutOff.filter(isMarker).length).toBeGreaterThan(0.4 * byCutOff.length);
  expect((await study.selectGenes({ minDispersion: 1, maxMean: 4 })).length).toBeLessThan(byCutOff.length);
  await expect(study.selectGenes({ minMean: 50 })).rejects.toThrow(/no gene is within minMean/);
});

describe("the title of a column", () => {
  const cells = simulator(7).ofTypes([40, 40]);
  const types = cells.map(({ label }) => label);
  async function comparedBy(title, others) {
    await using study = await openCells(sourceOf(cells, { [title]: types, ...others }));
    await study.filter({ minGenes: 30 });
    return (await study.markers(title)).compared;
  }

  test.each(["cell_type", "lifetime", "unstimulated_type", "estimated_type"])("%s is no condition", async (title) => {
    expect(await comparedBy(title)).toBe("cells");
  });

  test.each(["timepoint", "collectionTime", "is_stimulated", "pretreatment"])("%s is a condition", async (title) => {
    await expect(comparedBy(title)).rejects.toThrow(/the samples are not known/);
  });

  test("names replicates only if it does not merely describe them", async () => {
    const numbers = cells.map((_, cell) => Math.floor(cell / 10));
    await expect(comparedBy("condition", { library_size: numbers })).rejects.toThrow(/the samples are not known/);
    expect(await comparedBy("condition", { donor_sex: types, donor_id: numbers })).toBe("samples");
  });

  test("does not put an earlier analysis's clusters in the place of those that stand", async () => {
    await using study = await openCells(sourceOf(cells, { cluster: cells.map((_, cell) => cell % 2) }));
    await study.filter({ minGenes: 30 });
    await study.pca({ components: 5 });
    const { cluster } = await study.cluster();
    const codesBy = async (by) => (await study.annotate("type", { 0: "A", 1: "B" }, { by })).labels.codes;
    expect(adjustedRandIndex(await codesBy(), cluster)).toBe(1);
    expect(adjustedRandIndex(await codesBy("cluster"), cluster)).toBeLessThan(0.1);
  });
});

test("samples whose logarithms have different bases are refused", async () => {
  const cells = simulator(8).ofTypes([30]);
  const logged = (base) =>
    cells.map(({ label, counts }) => {
      const total = counts.reduce((sum, count) => sum + count);
      return { label, counts: counts.map((count) => Math.log1p((1e4 * count) / total) / Math.log(base)) };
    });
  const samples = [Math.E, 2].map((base, at) => ({ sample: `s${at}`, source: sourceOf(logged(base)) }));
  await expect(openCells(samples, { input: "logNormalized" })).rejects.toThrow(/"s0".*"s1".*different bases/);
});

test("the file of an analysis has the samples that samplesBy gave", async () => {
  const cells = simulator(9).ofTypes([30, 30]);
  const source = sourceOf(cells, { lane: cells.map((_, cell) => `lane ${cell % 2}`) });
  const analysis = await analyzeCells(source, { ...QUICK, samplesBy: "lane" });
  const { cellData } = await readCounts(await writeH5ad(source, { analysis }));
  expect(cellData.sample).toEqual(analysis.sample);
});
