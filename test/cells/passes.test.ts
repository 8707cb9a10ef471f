import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { openCells } from "../../src/cells/index.js";
import { withNamesListed } from "../../src/cells/listed-names.js";
import { cutShard } from "../../src/cells/passes/cut.js";
import { GENE_EXPRESSION } from "../../src/cells/passes/expression.js";
import { localExecutor } from "../../src/cells/passes/local.js";
import { passesOf, SHARD_CELLS, shardsOf } from "../../src/cells/passes/pass.js";
import { GROUP_EXPRESSION, WEIGHTED_EXPRESSION } from "../../src/cells/passes/questions.js";
import { GROUP_SUMS } from "../../src/cells/passes/sums.js";
import { ANTIBODY_COUNTS } from "../../src/cells/questions/antibodies.js";
import { RECIPES } from "../../src/cells/recipes.js";
import { StepRunner } from "../../src/cells/runner.js";
import { Study } from "../../src/cells/study.js";
import { keepCells, viewOf } from "../../src/cells/view.js";
import { Parcels } from "../../src/cli/cells/large/parcels.js";
import { CheckpointStore } from "../../src/cli/cells/large/store.js";
import { runSteps, runStepsAsync } from "../../src/core/index.js";
import { withScopeSteps } from "../../src/engine/index.js";
import { loadCounts, packNames, Shelf } from "../../src/io/index.js";
import { joinReadSamples } from "../../src/io/study/join.js";
import { setOf } from "../../src/io/study/set.js";
import { toRows } from "../../src/linalg/index.js";
import { largestDifference } from "../support/checks.js";
import { randomCounts } from "../support/counts.js";
import { uniforms } from "../support/data.js";
import { temporaryFolder } from "../support/folders.js";

const pack = (source) => runStepsAsync("test", loadCounts("test", source, { shelf: new Shelf("test") }));
const inScope = (work) => runSteps(withScopeSteps("test", work));
const backwards = (list, work) => list.toReversed().map(work).toReversed();

const store = new CheckpointStore(temporaryFolder());
let parcels = 0;

/** A value as another process would get it. */
function sent(value) {
  new Parcels(store).write(String(++parcels), value);
  return new Parcels(store).read(String(parcels));
}

/** Maps the shards from the last to the first. Nothing but copies goes in or comes out. */
function distantExecutor(seen) {
  const executor = {
    async *run(_, view, pass, parameters) {
      const shards = shardsOf(view);
      if (shards.length > 1) seen.add(pass.name);
      const values = backwards(shards, (shard) =>
        sent(inScope((scope) => pass.map(scope, sent(shard), sent(parameters)))),
      );
      yield* [];
      return values.reduce((merged, value) => sent(pass.merge(merged, value)));
    },
    async *shuffle(_, view, shuffle, stripes, parameters) {
      if (stripes.length > 1) seen.add(shuffle.name);
      const cut = (shard) => inScope((scope) => cutShard(scope, sent(shard), sent(stripes), new Shelf("test")));
      const cuts = backwards(shardsOf(view), cut);
      yield* [];
      return backwards(stripes, (stripe) => {
        const pieces = cuts.map((pieces) => pieces[stripes.indexOf(stripe)]);
        return sent(inScope((scope) => shuffle.reduce(scope, sent(pieces), sent(stripe), sent(parameters))));
      });
    },
    async *each(caller, work, jobs) {
      for (const { prepare, take } of jobs) {
        const { view, input } = sent(prepare());
        take(sent(yield* sent(work).run(passesOf(caller, executor), view, input)));
      }
    },
  };
  return executor;
}

/** Takes every step that reads counts, on the samples as one study. */
async function analyse(samples, executor, { recipe = "scanpy", ...options }, changes = {}) {
  const named = samples.map((counts, at) => ({ ...counts, cellNames: packNames(counts.cellNames), sample: `s${at}` }));
  const source = { ...joinReadSamples("test", named), ...changes };
  const defaults = { ...RECIPES[recipe], ...options };
  const runner = new StepRunner(new Study({ source, whole: viewOf(source, false), executor, defaults }), false);
  for (const step of ["filter", "pca", "markers"]) await runner.need("test", step, {});
  const expression = await runStepsAsync("test", executor.run("test", runner.study.view, GENE_EXPRESSION, 3));
  const run = (pass, parameters) => runStepsAsync("test", executor.run("test", runner.study.view, pass, parameters));
  const groupOfCell = new Int32Array(runner.study.view.cells).map((_, cell) => cell % 2);
  const grouping = { groupOfCell, groups: 2, genes: [3, 7] };
  const questions = [
    await run(GROUP_SUMS, grouping),
    await run(GROUP_EXPRESSION, grouping),
    await run(WEIGHTED_EXPRESSION, { genes: [3, 7], weights: { rows: 2, cols: 1, data: Float64Array.of(1, -2) } }),
    await run(ANTIBODY_COUNTS, [3]),
  ];
  const results = Object.fromEntries(runner.study.records.map(({ step, result }) => [step, result]));
  for (const step of ["filter", "doublets"]) results[step] = withNamesListed(results[step]);
  return { ...results, questions, expression: expression.flatMap((part) => [...part]) };
}

/** Consecutive rows as samples. Each has the given genes, in that order. */
function samplesOf(rows, genesOfSample) {
  const size = rows.length / genesOfSample.length;
  const samples = genesOfSample.map((genes, sample) => ({
    counts: rows.slice(sample * size, (sample + 1) * size).map((row) => genes.map((gene) => row[gene])),
    cellNames: Array.from({ length: size }, (_, cell) => String(sample * size + cell)),
    geneNames: genes.map(String),
  }));
  return Promise.all(samples.map(pack));
}

const genesBelow = (count) => [...Array(count).keys()];

/** Every third barcode is one of 300 cells. The others hold 30 counts, each from a cell that is picked at random. */
function rawDroplets() {
  const cells = toRows(randomCounts(300, 120, { density: 8 }));
  const molecules = cells.flatMap((row) => row.flatMap((count, gene) => Array(count).fill(gene)));
  const uniform = uniforms(2);
  function empty() {
    const row = Array(120).fill(0);
    for (let count = 0; count < 30; count++) row[molecules[Math.floor(uniform() * molecules.length)]]++;
    return row;
  }
  return cells.flatMap((row) => [row, empty(), empty()]);
}

describe("passes", () => {
  it("all give the same bits when their shards travel as copies and are mapped out of order", async () => {
    const seen = new Set();
    // With over 6,000 variable genes the components come from a pass for each product.
    for (const [cells, genes, options] of [
      [1800, 301, { minGenes: 150, components: 5, k: 3, scale: true, regressOut: ["total_counts"] }],
      [30, 6500, { minCells: 1, variableGenes: 6100, components: 2, k: 2 }],
    ]) {
      const all = genesBelow(genes);
      const samples = await samplesOf(toRows(randomCounts(cells, genes, { density: 1.5 })), [
        all,
        all.toReversed(),
        all,
      ]);
      const here = await analyse(samples, localExecutor({}), options);
      expect(await analyse(samples, distantExecutor(seen), options)).toEqual(here);
    }

    // Droplets and doublets are looked for in each sample, so here one sample has several shards.
    const droplets = await samplesOf(rawDroplets(), [genesBelow(120), genesBelow(120).toReversed()]);
    const options = { recipe: "default", minGenes: 5, flavor: "vst", variableGenes: 60, components: 4 };
    const here = await analyse(droplets, localExecutor({}), options, { samples: undefined });
    expect(here.doublets.cellNames.length).toBeLessThan(310);
    expect(await analyse(droplets, distantExecutor(seen), options, { samples: undefined })).toEqual(here);

    const files = readdirSync("src/cells", { recursive: true }).filter((name) => name.endsWith(".ts"));
    const source = files.map((name) => readFileSync(`src/cells/${name}`, "utf8")).join("\n");
    // One that is made inside a function holds that function's variables, and never travels.
    const defined = [...source.matchAll(/^(?:export )?const \w+: (?:Pass|Shuffle)<[^=]+=\s+\{\s+name: "(\w+)"/gm)].map(
      ([, name]) => name,
    );
    // Those of a sketch travel in test/dask.
    expect([...seen, "places", "regions"].sort()).toEqual(defined.sort());
  });

  it("see samples with other genes, in other orders, as the one matrix of the genes that all list", async () => {
    const all = genesBelow(301);
    // All list the first genes, so that those have one number in both studies.
    const genesOfSample = [
      all,
      all.map((gene) => (gene * 17) % 301).filter((gene, at) => gene < 10 || at >= 40),
      all.filter((gene) => gene < 10 || gene % 5 > 0),
    ];
    const shared = all.filter((gene) => genesOfSample.every((genes) => genes.includes(gene)));
    const rows = toRows(randomCounts(1800, 301, { density: 1.5 }));
    const keep = rows.map((_, cell) => cell % 7 > 0);
    const options = { minGenes: 0, keep, components: 4, groupBy: rows.map((_, cell) => cell % 4) };
    const joined = await analyse(await samplesOf(rows, genesOfSample), localExecutor({}), options);
    const whole = await analyse(await samplesOf(rows, [shared]), localExecutor({}), options);

    expect(whole.filter.cellNames.length).toBeLessThan(1800);
    for (const names of ["cellNames", "geneNames"]) expect(joined.filter[names]).toEqual(whole.filter[names]);
    // A cell's quality is that in its own file.
    const totalOf = (cell) => genesOfSample[Math.floor(cell / 600)].reduce((sum, gene) => sum + rows[cell][gene], 0);
    expect([...joined.filter.qc.totalCounts]).toEqual(joined.filter.cellNames.map(totalOf));
    for (const name of ["selectGenes", "markers", "expression"]) expect(joined[name]).toEqual(whole[name]);
    expect(largestDifference(joined.pca.scores.data, whole.pca.scores.data)).toBeLessThan(1e-7);
  });

  it("join the shards of one long sample", async () => {
    const cells = 2 * SHARD_CELLS + 700;
    const counts = Array.from({ length: cells }, (_, cell) => [1 + (cell % 7), cell % 3, cell % 2]);
    await using study = await openCells({ counts });
    const { cellNames, qc } = await study.filter({ minGenes: 2 });
    const kept = counts.filter((row) => row[1] + row[2] > 0);
    expect(cellNames).toHaveLength(kept.length);
    expect(
      largestDifference(
        qc.totalCounts,
        kept.map(([a, b, c]) => a + b + c),
      ),
    ).toBe(0);
    const expected = kept.map(([a, b, c]) => Math.log1p((1e4 * c) / (a + b + c)));
    expect(largestDifference(await study.expression("2"), expected)).toBeLessThan(1e-12);
    const { table } = await study.markers(
      kept.map((row) => row[2]),
      { markerGenes: 1 },
    );
    expect([table.gene[1], table.auc[1]]).toEqual(["2", 1]);
  });
});

describe("a view", () => {
  it("copies no count in leaving out cells, and has no shard for blocks that keep none", async () => {
    const sample = await pack(randomCounts(2000, 10));
    const view = keepCells(viewOf(setOf(sample), false), (row) => row === 5 || row >= 1600);
    const [shard, ...others] = shardsOf(view);
    expect([view.cells, shard.cells, others]).toEqual([401, 401, []]);
    expect(shard.blocks).toHaveLength(2);
    expect(shard.blocks[1].code).toBe(sample.blocks[3].code);
  });
});
