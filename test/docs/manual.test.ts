// The manual has every public function, and its links lead somewhere.
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { writeOutReference } from "../../scripts/reference/pages.js";
import { filesUnder } from "../support/examples.js";

const DOCS = filesUnder("docs", ".md");
const PAGES = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", ...DOCS, ...filesUnder("examples", ".md")];

function proseOf(page) {
  return readFileSync(page, "utf8").replace(/^ *```.*?^ *```/gms, "");
}

/** As GitHub makes them from the headings. */
function anchorsOf(page) {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\d _-]/gu, "")
      .replaceAll(" ", "-"),
  );
}

/** The page's relative links, with their paths from the project's root. */
function linksOf(page) {
  return [...proseOf(page).matchAll(/\]\((?!\w+:)([^)#]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => {
    return { path: path ? join(dirname(page), path) : page, anchor };
  });
}

test.each(PAGES)("every link of %s leads to a file, and to its heading", (page) => {
  const isBroken = ({ path, anchor }) => !existsSync(path) || (anchor && !anchorsOf(path).includes(anchor));
  expect(linksOf(page).filter(isBroken)).toEqual([]);
});

test("the manual's index lists every page", () => {
  const index = join("docs", "README.md");
  const listed = [index, ...linksOf(index).map(({ path }) => path)];
  expect(DOCS.filter((page) => !listed.includes(page))).toEqual([]);
});

test("the reference lists every export, and is what `npm run docs` writes", async () => {
  const { texts, unlisted } = await writeOutReference();
  const stale = [...texts.keys()].filter((page) => readFileSync(page, "utf8") !== texts.get(page));
  expect({ unlisted, stale }).toEqual({ unlisted: [], stale: [] });
});
