import { resolve } from "node:path";
import { defineConfig } from "vitest/config";

const project = (name, options) => ({ test: { name, testTimeout: 120_000, hookTimeout: 300_000, ...options } });

const UNIT = {
  setupFiles: ["test/support/setup.ts"],
  // Megabytes of text, which there is no need to transform.
  server: { deps: { external: [/browser\/packed\//] } },
  alias: { "#dom": resolve("src/plot/dom/node.ts"), "#painter": resolve("src/plot/saving/painter/node.ts") },
};

/** These need an engine that has not run yet, replace a module, or leave things changed. Each gets a new process. */
const ALONE = [
  "test/engine/*.test.ts",
  "test/io/download.test.ts",
  "test/docs/examples.test.ts",
  "test/sweep/*.test.ts",
];

export default defineConfig({
  test: {
    // By default one core is left idle, which doubles the time on a machine with two.
    maxWorkers: "100%",
    globalSetup: "test/support/run-folder.ts",
    projects: [
      // Loading the library again for each file would take a third of the time.
      project("unit", {
        ...UNIT,
        include: ["test/**/*.test.ts"],
        exclude: ["test/browser/**", "test/dask/**", "test/package/**", ...ALONE],
        isolate: false,
      }),
      project("unit-alone", { ...UNIT, include: ALONE }),
      project("package", { include: ["test/package/**/*.test.ts"], globalSetup: "test/package/setup.ts" }),
      project("dask", { include: ["test/dask/**/*.test.ts"] }),
      project("browser", { include: ["test/browser/**/*.test.ts"] }),
    ],
  },
});
