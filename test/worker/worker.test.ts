import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import * as cells from "../../src/cells.js";
import * as direct from "../../src/index.js";
import * as io from "../../src/io.js";
import { createWorker } from "../../src/worker/index.js";
import { buffersOf } from "../../src/worker/program/buffers.js";
import { fixture } from "../io/tiny.js";
import { workbook } from "../io/workbook.js";
import { randomCounts, tenxFiles } from "../support/counts.js";
import { temporaryFolder } from "../support/folders.js";

const folder = temporaryFolder();
const path = join(folder, "tiny.h5ad");
writeFileSync(path, fixture("csc-lzf.h5ad"));

const worker = createWorker({ threads: 1 });
afterAll(worker.terminate);

const rng = direct.createRng(1);
const random = (rows, cols) => ({ rows, cols, data: direct.rnorm(rows * cols, { rng }) });
const points = random(150, 4);
const files = Object.entries(tenxFiles(randomCounts(200, 120))).map(([name, text]) => new File([text], name));
const ENDLESS = { maxIter: 1_000_000 };
const ABORTED = { name: "EigengeneError", code: "aborted" };

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error,
  );

function ownWorker(options) {
  const own = createWorker({ threads: 1, ...options });
  onTestFinished(own.terminate);
  return own;
}

/** Options that abort a call once it shows a layout. */
function abortingWhenRunning() {
  const controller = new AbortController();
  return { signal: controller.signal, onProgress: ({ embedding }) => embedding && controller.abort("enough") };
}

async function openFiltered(from = worker) {
  const data = await from.openCells(files);
  onTestFinished(data.close);
  await data.filter({ minGenes: 5 });
  return data;
}

describe("calls", () => {
  test("every function of the entry points is offered, but for those that deal in functions", () => {
    const missing = Object.keys({ ...direct, ...io, ...cells }).filter((name) => !(name in worker));
    expect(missing.sort()).toEqual(["EigengeneError", "bootstrap", "createRng", "explain", "init", "mcmc"]);
  });

  test("a worker can be awaited", async () => expect(await worker).toBe(worker));

  test("results are those of direct calls, and inputs stay whole", async () => {
    const results = await Promise.all([worker.prcomp(points), worker.mean([1, 2]), worker.tTest([1, 2, 4], [5, 7])]);
    expect(results).toEqual([direct.prcomp(points), 1.5, direct.tTest([1, 2, 4], [5, 7])]);
    expect(points.data).toHaveLength(600);
  });

  test("a waiting call sees its arguments as they were when it was made", async () => {
    const x = [1, 2];
    const sums = [worker.sum(x), worker.sum(x)];
    x.push(10);
    expect(await Promise.all(sums)).toEqual([3, 3]);
  });

  test("whole buffers are moved, each once", () => {
    const [whole, larger] = [new Int32Array(2), new Int32Array(4)];
    expect(buffersOf({ a: [whole, null], b: { whole }, part: larger.subarray(1) })).toEqual([whole.buffer]);
  });

  test("an error keeps its class, code and message", async () => {
    const error = await failureOf(worker.solve([[0]]));
    expect(error).toBeInstanceOf(direct.EigengeneError);
    expect(() => direct.solve([[0]])).toThrow(error);
  });

  test("an error keeps its choices", async () => {
    const files = ["b.h5ad", "a.h5ad"].map((name) => new File([], name));
    expect((await failureOf(worker.readCounts(files))).choices).toEqual({ sample: ["a", "b"] });
  });

  test("a function among the arguments is refused by name", async () => {
    await expect(worker.rnorm(1, { rng })).rejects.toThrow(/^rnorm: an argument cannot be copied/);
  });

  test("a signal is not mistaken for data, nor a column called signal for one", async () => {
    const { signal } = new AbortController();
    expect(await worker.crossprod(points, { signal })).toEqual(direct.crossprod(points));
    expect(await worker.crossprod(points, { signal: undefined })).toEqual(direct.crossprod(points));
    const data = { signal: [1, 3, 4], dose: [1, 2, 4] };
    expect((await worker.lm("signal ~ dose", data)).sigma).toBe(direct.lm("signal ~ dose", data).sigma);
  });

  test("the engine gets the settings, and wrong ones are refused at once", async () => {
    const small = ownWorker({ threads: 2, maxMemory: 2 ** 20 });
    expect((await small.engineInfo()).threads).toBe(2);
    await expect(small.svd(random(300, 300))).rejects.toMatchObject({ code: "out-of-memory" });
    expect(() => createWorker({ threads: 0 })).toThrow(/^createWorker: threads/);
    expect(() => createWorker({ workerUrl: "https://" })).toThrow(/^createWorker: workerUrl must be an address/);
  });

  test("t-SNE and UMAP report layouts in the order of the rows", async () => {
    const layouts = [];
    const onProgress = ({ embedding }) => embedding && layouts.push(embedding);
    const { embedding } = await worker.tsne(points, { maxIter: 1, onProgress });
    await worker.umap(points, { epochs: 1, onProgress });
    // UMAP's may be an epoch behind.
    expect(layouts).toEqual([embedding, direct.umap(points, { epochs: 0 }).embedding]);
  });

  test("a listener that throws ends its call with that error", async () => {
    const onProgress = () => JSON.parse("");
    await expect(worker.tsne(points, { ...ENDLESS, onProgress })).rejects.toThrow(SyntaxError);
    expect(await worker.sum([1])).toBe(1);
  });
});

describe("sources", () => {
  test("HDF5 and Zarr are read from a path, a URL and a File", async () => {
    const expected = await io.readCounts(path);
    for (const source of [path, pathToFileURL(path), new File([readFileSync(path)], "tiny.h5ad")]) {
      expect(await worker.readCounts(source)).toEqual(expected);
    }
    expect(await worker.readCounts(fixture("v2.zarr.zip"))).toEqual(await io.readCounts(fixture("v2.zarr.zip")));
  });

  test.each(["seurat5.rds", "seurat2.rda"])("%s is read, with the decoder of its xz or bzip2", async (name) => {
    const file = `test/io/fixtures/${name}`;
    expect(await worker.readCounts(file)).toEqual(await io.readCounts(file));
  });

  test("a workbook is read, however large its sheet", async () => {
    const bytes = workbook({ doses: [["dose"], ...Array.from(random(12_000, 1).data, (dose) => [dose])] });
    expect(await worker.readTable(new File([bytes], "doses.xlsx"))).toEqual(await io.readTable(bytes));
  });

  test("an aborted write leaves no file", async () => {
    const controller = new AbortController();
    const onProgress = () => controller.abort();
    const options = { path: join(folder, "aborted.h5ad"), signal: controller.signal, onProgress };
    await expect(worker.writeH5ad("examples/pbmc700", options)).rejects.toMatchObject(ABORTED);
    await worker.sum([]);
    expect(readdirSync(folder).filter((name) => name.endsWith(".partial"))).toEqual([]);
  });
});

describe("stopping", () => {
  test("a signal stops a running call, and spares the waiting calls and the data sets", async () => {
    const data = await openFiltered();
    const [running, waiting] = [worker.tsne(points, { ...ENDLESS, ...abortingWhenRunning() }), worker.sum([1, 2])];
    expect(await failureOf(running)).toMatchObject({ ...ABORTED, cause: "enough" });
    expect(await waiting).toBe(3);
    expect(Object.keys(await data.results())).toEqual(["filter", "doublets"]);
  });

  test("a signal takes a waiting call out of the line, and one that has fired starts nothing", async () => {
    const controller = new AbortController();
    const [running, waiting] = [worker.sum([1]), worker.tsne(points, { ...ENDLESS, signal: controller.signal })];
    controller.abort();
    await expect(waiting).rejects.toMatchObject(ABORTED);
    await expect(worker.sum([1], { signal: controller.signal })).rejects.toMatchObject(ABORTED);
    expect([await running, await worker.sum([2])]).toEqual([1, 2]);
  });

  test("many calls may share one signal, without a warning from Node", async () => {
    const warn = vi.spyOn(process, "emitWarning");
    onTestFinished(() => warn.mockRestore());
    const controller = new AbortController();
    const calls = Array.from({ length: 20 }, () => failureOf(worker.sum([1], { signal: controller.signal })));
    controller.abort();
    for (const error of await Promise.all(calls)) expect(error).toMatchObject(ABORTED);
    expect(warn).not.toHaveBeenCalled();
    expect(await worker.sum([2])).toBe(2);
  });

  test("terminate rejects the pending calls and the later ones", async () => {
    const own = ownWorker();
    const data = await openFiltered(own);
    const pending = [own.tsne(points, ENDLESS), own.sum([1]), own.openCells(files), data.tsne(ENDLESS)];
    own.terminate();
    for (const error of await Promise.all([...pending, own.sum([]), own.openCells(files), data.pca()].map(failureOf))) {
      expect(error).toMatchObject({ ...ABORTED, message: expect.stringContaining("terminated") });
    }
  });

  test("a worker that dies rejects the pending calls, and the next call starts another", async () => {
    const workerUrl = join(folder, "dying.cjs");
    writeFileSync(workerUrl, `require("node:worker_threads").parentPort.on("message", () => process.exit());`);
    const own = ownWorker({ workerUrl });
    for (const error of await Promise.all([own.sum([1]), own.sum([2])].map(failureOf))) {
      expect(error.code).toBe("engine-failure");
    }
    writeFileSync(workerUrl, (await import("#packed/worker-program")).text);
    expect(await own.sum([3])).toBe(3);
  });
});

describe("a data set", () => {
  test("gives what a local one gives, however often it is asked", async () => {
    const [data, local] = [await openFiltered(), await cells.openCells(files)];
    await local.filter({ minGenes: 5 });
    expect(await data.cluster()).toEqual(await local.cluster());
    expect(await data.markers()).toEqual(await local.markers());
    for (let time = 0; time < 2; time++) {
      expect(await data.results()).toEqual(local.results());
      expect(await data.expression(data.geneNames[0])).toEqual(await local.expression(local.geneNames[0]));
    }
    expect(data.warnings).toEqual(local.warnings);
    await local.close();
  });

  test("is saved in a worker, and resumed in another", async () => {
    const data = await openFiltered();
    await data.cluster();
    await using resumed = await worker.openCells(await data.save(undefined, { onProgress: () => {} }));
    expect(await resumed.results()).toEqual(await data.results());
  });

  test("reports layouts in the order of its cells", async () => {
    const data = await openFiltered();
    const layouts = [];
    const onProgress = ({ embedding }) => embedding && layouts.push(embedding);
    const { embedding } = await data.tsne({ maxIter: 1, onProgress });
    expect(layouts).toEqual([embedding]);
  });

  test("keeps its results when a step is aborted", async () => {
    const data = await openFiltered();
    const [running, waiting] = [data.tsne({ ...ENDLESS, ...abortingWhenRunning() }), data.results()];
    expect(await failureOf(running)).toMatchObject({ ...ABORTED, cause: "enough" });
    expect(Object.keys(await waiting)).toEqual(["filter", "doublets", "selectGenes", "pca"]);
  });

  test("gives a gene while a map is forming, but not before an earlier filter", async () => {
    const data = await openFiltered();
    const [gene] = (await data.results()).filter.geneNames;
    const expected = await data.expression(gene);
    const stopping = new AbortController();
    const forming = failureOf(data.tsne({ ...ENDLESS, signal: stopping.signal }));
    expect(await Promise.all([data.expression(gene), data.expression(gene)])).toEqual([expected, expected]);

    const later = Promise.all([data.filter({ minGenes: 0, targetSum: 1 }), data.expression(gene)]);
    stopping.abort();
    expect(await forming).toMatchObject(ABORTED);
    const [, values] = await later;
    expect(values).not.toEqual(expected);
    expect(values).toEqual(await data.expression(gene));
    await data.close();
  });

  test("stops its calls when it is closed, and refuses later ones", async () => {
    const data = await openFiltered();
    const pending = [data.tsne(ENDLESS), data.pca()].map(failureOf);
    await data.close();
    for (const error of await Promise.all([...pending, failureOf(data.pca())])) {
      expect(error).toMatchObject({ ...ABORTED, message: expect.stringContaining("has been closed") });
    }
  });
});

test("a bundled script, away from any package, reads HDF5 and exits over its idle workers", async () => {
  const contents = `import { createWorker } from "./src/worker/index.ts";
    const data = await createWorker().openCells(${JSON.stringify(path)});
    console.log(data.cellNames.join());`;
  const outfile = join(folder, "bundled.mjs");
  await build({ stdin: { contents, resolveDir: "." }, outfile, bundle: true, format: "esm", platform: "node" });
  const { cellNames } = await io.readCounts(path);
  expect(execFileSync(process.execPath, [outfile], { encoding: "utf8", timeout: 60_000 })).toBe(`${cellNames}\n`);
});

test("an error from the worker keeps its facts and its cause", async () => {
  const missing = join(folder, "missing.csv");
  const { diagnostic, cause } = await failureOf(worker.readTable(missing));
  expect(diagnostic.facts.file).toBe(missing);
  expect(cause).toBeInstanceOf(Error);
  expect(cause.stack).toMatch(/ENOENT.*missing\.csv/);
});
