import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { beforeAll, describe, expect, inject, test } from "vitest";
import { entryPoints, markdownExamples } from "../support/examples.js";
import { temporaryFolder } from "../support/folders.js";
import { commitCopy, execute, installApp } from "../support/install.js";

const EXAMPLE = resolve("examples/pbmc700");

const MAIN_JOB = `
import { analyzeCells } from "eigengene/cells";
import { plotEmbedding } from "eigengene/plot";

const { cellNames, clusters, tsne } = await analyzeCells(${JSON.stringify(EXAMPLE)}, { k: 6 });
const figure = tsne && plotEmbedding(tsne.embedding, { groups: clusters.cluster });
console.log(JSON.stringify({ cellNames, cluster: [...clusters.cluster], figure }));
`;

const USAGE = readFileSync("test/package/typed-usage.ts", "utf8");

/** The apps in which each version of TypeScript is installed. */
const compilers = { newest: resolve(".") };
const compilerFolder = temporaryFolder();
beforeAll(() => void (compilers.oldest = installApp(compilerFolder, "typescript@5.4")));

const SETUPS = [
  ["newest", "nodenext", "nodenext", "string"],
  ["newest", "preserve", "bundler", "SVGSVGElement"],
  ["oldest", "nodenext", "nodenext", "string"],
];

describe.each([
  ["npm pack", () => inject("app"), SETUPS],
  // The same build writes its types, so one compiler shows that they are there.
  ["a git URL", (folder) => installApp(folder, commitCopy(folder)), SETUPS.slice(-1)],
])("installed from %s", (_, install, setups) => {
  const folder = temporaryFolder();
  let app;
  beforeAll(() => void (app = install(folder)));

  function runModule(name, code) {
    writeFileSync(join(app, name), code);
    return execute(app, process.execPath, name);
  }

  test("the library and the command run the main job, and agree", () => {
    const { cellNames, cluster, figure } = JSON.parse(runModule("main-job.js", MAIN_JOB));
    expect(new Set(cluster).size).toBe(6);
    expect(figure).toMatch(/^<svg.*data:image\/png/s);

    const printed = execute(app, "npx", "--no", "eigengene", "cells", EXAMPLE, "--out", "results", "--k", "6");
    expect(printed).toContain(join("results", "report.html"));
    const rows = readFileSync(join(app, "results/cells.csv"), "utf8").trim().split("\n").slice(1);
    expect(rows.map((row) => row.split(",")).map((row) => [row[0], Number(row[4])])).toEqual(
      cellNames.map((name, cell) => [name, cluster[cell]]),
    );
  });

  test("every entry point loads with require() too", () => {
    const code = `for (const entry of ${JSON.stringify(entryPoints())}) console.log(Object.keys(require(entry)).length);`;
    for (const names of runModule("entries.cjs", code).trim().split("\n")) expect(Number(names)).toBeGreaterThan(0);
  });

  test("it holds nothing but what was built for users", () => {
    expect(readdirSync(join(app, "node_modules/eigengene/build")).sort()).toEqual([
      "browser",
      "generated",
      "lib",
      "node",
      "site",
      "workbench-page",
    ]);
  });

  test.each(setups)(
    "its types and the README's examples compile in strict mode with the %s TypeScript and module %s",
    (version, module, moduleResolution, figure) => {
      const sources = [
        MAIN_JOB,
        USAGE,
        `import { plotScree } from "eigengene/plot"; export const figure: ${figure} = plotScree({ varianceExplained: [1] });`,
        ...entryPoints().map((entry) => `export * from "${entry}";`),
        ...markdownExamples(["README.md"]).map(({ code }) => code),
      ];
      const files = sources.map((code, index) => {
        writeFileSync(join(app, `typed-${index}.ts`), code);
        return `typed-${index}.ts`;
      });
      const compilerOptions = { strict: true, noEmit: true, target: "es2022", types: [], module, moduleResolution };
      writeFileSync(join(app, "tsconfig.json"), JSON.stringify({ compilerOptions, files }));
      expect(execute(app, process.execPath, join(compilers[version], "node_modules/typescript/bin/tsc"))).toBe("");
    },
  );
});
