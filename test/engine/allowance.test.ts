import { execFile } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { coreQuota } from "../../src/engine/allowance.js";
import { fixture } from "../io/tiny.js";
import { temporaryFolder } from "../support/folders.js";
import { COMMAND } from "../support/processes.js";

describe("the quota of cores", () => {
  const quotaWith = (files) => coreQuota((path) => files[path] ?? "");
  const mount = (root, point, type, options = "rw") =>
    `30 25 0:26 ${root} ${point} rw shared:4 - ${type} x ${options}\n`;

  const versionTwo = (group, limits) => ({
    "/proc/self/cgroup": `0::${group}\n`,
    "/proc/self/mountinfo": mount("/", "/", "ext4") + mount("/", "/groups", "cgroup2"),
    ...Object.fromEntries(Object.entries(limits).map(([path, text]) => [`/groups${path}/cpu.max`, `${text}\n`])),
  });

  test.each([
    ["a container's own", "/", { "": "150000 100000" }, 1.5],
    ["none where there is no maximum", "/job", { "/job": "max 100000" }, Infinity],
    ["that of a group around its own", "/pod/job", { "/pod": "200000 100000", "/pod/job": "max 100000" }, 2],
    ["the least of several", "/pod/job", { "/pod": "800000 100000", "/pod/job": "150000 50000" }, 3],
  ])("in version 2 is %s", (_, group, limits, cores) => {
    expect(quotaWith(versionTwo(group, limits))).toBe(cores);
  });

  test.each([
    ["the whole tree", "/", "/groups/cpu/docker/abc"],
    ["a container's part of the tree", "/docker/abc", "/groups/cpu"],
  ])("in version 1 is found in %s", (_, root, folder) => {
    const files = {
      "/proc/self/cgroup": "5:cpuset:/other\n4:cpu,cpuacct:/docker/abc/job\n0::/\n",
      "/proc/self/mountinfo":
        mount("/", "/groups/cpuset", "cgroup", "rw,cpuset") + mount(root, "/groups/cpu", "cgroup", "rw,cpu,cpuacct"),
      [`${folder}/cpu.cfs_quota_us`]: "400000\n",
      [`${folder}/cpu.cfs_period_us`]: "100000\n",
      [`${folder}/job/cpu.cfs_quota_us`]: "-1\n",
      [`${folder}/job/cpu.cfs_period_us`]: "100000\n",
    };
    expect(quotaWith(files)).toBe(4);
    expect(quotaWith({ ...files, [`${folder}/job/cpu.cfs_quota_us`]: "50000\n" })).toBe(0.5);
  });

  test("is none on a system without control groups", () => expect(quotaWith({})).toBe(Infinity));

  test("caps the default number of threads, but not one that is asked for", async () => {
    const script = `
      import fs from "node:fs";
      import os from "node:os";
      import { engineInfo, init } from "eigengene";
      const files = ${JSON.stringify(versionTwo("/", { "": "250000 100000" }))};
      fs.readFileSync = (path) => files[path] ?? "";
      os.availableParallelism = () => 64;
      const byDefault = engineInfo().threads;
      await init({ threads: 4 });
      console.log(byDefault, engineInfo().threads);`;
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script]);
    expect(stdout).toBe("3 4\n");
  });
});

describe.runIf(process.platform === "linux")("under a limit on virtual memory", () => {
  const folder = temporaryFolder();
  const h5ad = join(folder, "tiny.h5ad");
  writeFileSync(h5ad, fixture("dense.h5ad"));
  const READERS = [
    ["HDF5", h5ad],
    ["Zarr", "test/io/fixtures/v2.zarr.zip"],
  ];

  /** `tail` is more of the shell's command line. */
  function runNode(gibibytes, parameters, tail = "") {
    const line = `ulimit -v ${gibibytes * 2 ** 20}; exec "$@" ${tail}`;
    return promisify(execFile)("bash", ["-c", line, "bash", process.execPath, ...parameters]);
  }

  async function runScript(gibibytes, script) {
    const { stdout } = await runNode(gibibytes, ["--disable-wasm-trap-handler", "--input-type=module", "-e", script]);
    return stdout;
  }

  test.each([
    ["the library", `import * as library from "eigengene"; await library.init({ threads: 64 });`],
    ["a worker", `const library = (await import("eigengene/worker")).createWorker({ threads: 64 });`],
  ])("%s takes fewer threads, and does one large job after another", async (_, setUp) => {
    // Each job takes 275 MiB of the engine's memory.
    const script = `${setUp}
      const ones = (rows, cols) => ({ rows, cols, data: new Float64Array(rows * cols).fill(1) });
      const sums = [];
      const [wide, tall] = [ones(2, 9e6), ones(9e6, 2)];
      for (let job = 0; job < 6; job++) sums.push((await library.matmul(wide, tall)).data[0]);
      console.log(JSON.stringify({ sums, ...(await library.engineInfo()) }));`;
    const { sums, threads, heapBytes } = JSON.parse(await runScript(8, script));
    expect(sums).toEqual(Array(6).fill(9e6));
    expect(heapBytes).toBeGreaterThan(2 ** 28);
    expect(threads).toBeGreaterThan(3);
    expect(threads).toBeLessThan(16);
  });

  test("a job that only the limit keeps out is refused with that remedy", async () => {
    const script = `import { matmul } from "eigengene";
      try {
        const data = new Float64Array(18000);
        matmul({ rows: 18000, cols: 1, data }, { rows: 1, cols: 18000, data });
      } catch (error) {
        console.log(error.code, error.message);
      }`;
    expect(await runScript(4, script)).toMatch(/^out-of-memory .*ulimit -v/);
  });

  test.each(READERS)("the %s reader leaves addresses for the data", async (_, path) => {
    const script = `import { readCounts } from "eigengene/io";
      import { init } from "eigengene";
      await init({ threads: 1 });
      await readCounts(${JSON.stringify(path)});
      console.log(new ArrayBuffer(600 * 2 ** 20).byteLength > 0);`;
    expect(await runScript(4, script)).toBe("true\n");
  });

  test.each(READERS)("the %s reader names Node's flag where it finds no addresses", async (format, path) => {
    const script = `import { init } from "eigengene";
      import { readCounts } from "eigengene/io";
      await init({ threads: 1 });
      await readCounts(${JSON.stringify(path)}).catch((error) => console.log(error.code, error.message));`;
    const { stdout } = await runNode(16, ["--input-type=module", "-e", script]);
    expect(stdout).toMatch(new RegExp(`^engine-failure .*${format}.*--disable-wasm-trap-handler`));
  });

  test("the command needs no flag for Node", async () => {
    const out = join(folder, "results");
    await runNode(4, [COMMAND, "cells", "examples/pbmc700", "--out", out, "--threads", "64", "--embedding", "none"]);
    expect(existsSync(join(out, "report.html"))).toBe(true);
  });

  test("the command keeps its open files and its exit code", async () => {
    const input = "3<examples/data/states.csv";
    expect((await runNode(4, [COMMAND, "pca", "/dev/fd/3"], input)).stdout).toContain("PC1");
    await expect(runNode(4, [COMMAND, "pca", join(folder, "missing.csv")])).rejects.toMatchObject({ code: 1 });
  });
});
