import js from "@eslint/js";
import { readdirSync, readFileSync } from "node:fs";
import globals from "globals";
import ts from "typescript-eslint";
import { awaitReturnedPromise } from "./scripts/lint/await-returned-promise.js";

/** The folders of src/. Each imports only from the lines above its own, and only through their index.ts. */
const LAYERS = [
  ["core"],
  ["engine"],
  ["linalg", "distributions"],
  ["describe"],
  ["inference", "explore", "graph", "io"],
  ["models"],
  ["learn", "cells"],
  ["generic"],
  ["plot", "report", "worker"],
  ["analyses", "map"],
  ["site"],
  ["cli"],
];

function importRules(folder, depth) {
  const others = (layers) => layers.flat().filter((name) => name !== folder);
  // A bundler keeps all of a namespace that is re-exported, so what must be small imports core/rules.js itself.
  // The map takes its colours without the rest of the figures, and the figures their markers without the readers of files.
  const exceptions = { map: ["plot/colors", "plot/shades"], plot: ["cells/markers/rows"] };
  const direct = ["core/rules", ...(exceptions[folder] ?? [])];
  const patterns = [
    {
      regex: `^(\\.\\./)+(${others(LAYERS.slice(depth)).join("|")})/`,
      message: `${folder}/ may import only from the layers above it (see eslint.config.js).`,
    },
    {
      regex: `^(\\.\\./)+(?!(${direct.join("|")})\\.js$)(${others(LAYERS).join("|")})/(?!index\\.js$)`,
      message: "Import another folder through its index.ts.",
    },
  ];
  if (folder !== "cli") {
    const message = "Bundlers must not see Node's modules: use nodeModule() from core.";
    patterns.push({ regex: "^node:", allowTypeImports: true, message });
  }
  return {
    files: [`src/${folder}/**`],
    rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
  };
}

/** The workbench is a user of the library, and shows what it reads from files as text only. */
const workbenchRules = {
  files: ["src/workbench/**"],
  rules: {
    "@typescript-eslint/no-restricted-imports": [
      "error",
      {
        patterns: [
          {
            regex: `^(#|node:|(\\.\\./)+((src|build|${LAYERS.flat().join("|")})/|(index|io|cells|analyses|map|plot|worker)\\.js$))`,
            message: 'Import the library as its users do: from "eigengene", "eigengene/plot" and so on.',
          },
        ],
      },
    ],
    "no-restricted-properties": [
      "error",
      ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: "Use element()." })),
    ],
  },
};

/** Types are slow to load, so only the files that have an async generator get them. */
const asyncGeneratorRules = {
  files: readdirSync(new URL("src", import.meta.url), { recursive: true })
    .map((path) => `src/${path.replaceAll("\\", "/")}`)
    .filter((path) => path.endsWith(".ts"))
    .filter((path) => /async (function)?\*/.test(readFileSync(new URL(path, import.meta.url), "utf8"))),
  languageOptions: { parserOptions: { projectService: true } },
  plugins: { local: { rules: { "await-returned-promise": awaitReturnedPromise } } },
  rules: { "local/await-returned-promise": "error" },
};

/** TypeScript refuses decorators on functions, so they are blanked, at the same length to keep positions right. */
const assemblyScriptParser = {
  meta: { name: "assemblyscript" },
  parseForESLint(code, options) {
    const decorators = /@(external|inline|lazy|unmanaged|final|operator)\b(\([^)\n]*\))?/g;
    const blanked = code.replace(decorators, (decorator) => " ".repeat(decorator.length));
    return ts.parser.parseForESLint(blanked, options);
  },
};

export default [
  { ignores: ["build/"] },
  js.configs.recommended,
  ...ts.configs.strict,
  { languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["src/**", "assembly/**"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "max-params": ["error", 7],
      curly: ["error", "multi-line"],
    },
  },
  { files: ["src/**"], rules: { eqeqeq: "error" } },
  { files: ["test/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  ...LAYERS.flatMap((layer, depth) => layer.map((folder) => importRules(folder, depth))),
  workbenchRules,
  asyncGeneratorRules,
  {
    files: ["assembly/**"],
    languageOptions: { parser: assemblyScriptParser },
    rules: {
      // Integer literals have 64 bits here.
      "no-loss-of-precision": "off",
      "no-restricted-syntax": [
        "error",
        {
          selector: "Literal[raw=/^\\d+(\\.|[eE][+-]?0+)$/]",
          message: "Write 2.0: Prettier turns 2. into the integer 2.",
        },
      ],
    },
  },
];
