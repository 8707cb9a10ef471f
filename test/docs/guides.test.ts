// Follows each guide in an empty project, as a reader does. With DRAW=1, the figures that it makes replace those of docs/images.
import { copyFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import typescript from "typescript";
import { expect, test } from "vitest";
import { markdownExamples, readersProject, WALKTHROUGHS } from "../support/examples.js";
import { COMMAND, runNode } from "../support/processes.js";

/** A command on a line of its own or within backticks. */
const COMMANDS = /(?<=^|`)(?:npx eigengene |node (?=examples\/))([^`\n]+)/gm;
/** The workbench runs until it is stopped, and a file named `your-…` is the reader's own. */
const CANNOT_RUN = /^serve|\byour-/;

/** Node's arguments for each of the page's commands. */
function commandsOf(text) {
  const commands = [...text.replaceAll("\\\n", "").matchAll(COMMANDS)].filter(([, rest]) => !CANNOT_RUN.test(rest));
  return commands.map(([whole, rest]) => {
    const words = rest.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    return whole.startsWith("npx") ? [COMMAND, ...words] : words;
  });
}

/** Saves the page's code in the folder, and gives Node's arguments for each block. */
function programsOf(page, folder) {
  return [...markdownExamples([page]), ...markdownExamples([page], "ts")].map(({ code }, index) => {
    const path = join(folder, `block-${index}.mjs`);
    writeFileSync(path, typescript.transpile(code, { module: "esnext", target: "esnext" }));
    return [path];
  });
}

const squeeze = (text) => text.replace(/ +/g, " ").trim();

test.each(WALKTHROUGHS)("%s runs, prints what it quotes and draws what it shows", async (page) => {
  const folder = readersProject();
  const text = readFileSync(page, "utf8");
  let printed = "";
  for (const parameters of [...commandsOf(text), ...programsOf(page, folder)]) {
    const { stdout, stderr, status } = await runNode(parameters, { cwd: folder });
    expect(status, `${parameters.join(" ")}\n${stderr}`).toBe(0);
    printed += squeeze(stdout + stderr);
  }

  const quoted = markdownExamples([page], "text").flatMap(({ code }) => code.split("\n").map(squeeze));
  expect(quoted.filter((line) => line !== "…" && !printed.includes(line))).toEqual([]);

  const figures = text.match(/(?<=\]\(\.\.\/images\/)[^)]+/g) ?? [];
  expect(figures.filter((name) => !existsSync(join(folder, name)))).toEqual([]);
  if (process.env.DRAW) for (const name of figures) copyFileSync(join(folder, name), join("docs/images", name));
});
