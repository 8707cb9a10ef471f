// Fills the pages of docs/reference. Each `<!-- reference: NAMES -->` gets the entries of those names, up to its
// `<!-- end -->`. A type that no page lists follows the first function that returns it, or else the first entry that
// mentions it.
import { readdirSync, readFileSync } from "node:fs";
import { format, resolveConfig } from "prettier";
import { entryOf } from "./entries.js";
import { isValue, readDeclarations, typesMentioned } from "./model.js";

const FOLDER = "docs/reference";
const REGION = /(<!-- reference: ([^>]*?) -->\n).*?(<!-- end -->)/gs;

const namesIn = (list) => list.trim().split(/[\s,]+/);

/** The page of each name, and the types that follow each listed name. */
function placeNames(pages, declarations) {
  const homes = new Map();
  for (const [page, text] of pages) {
    for (const name of [...text.matchAll(REGION)].flatMap(([, , list]) => namesIn(list))) {
      if (!declarations.has(name)) throw new Error(`${page} lists ${name}, which is not exported`);
      if (homes.has(name)) throw new Error(`${name} is listed in both ${homes.get(name)} and ${page}`);
      homes.set(name, page);
    }
  }
  const returned = (name) => declarations.get(name).signatures?.map(({ type }) => type.reflection?.name) ?? [];
  const results = new Set([...homes.keys()].flatMap(returned));
  function adopt(name, page) {
    const isOwn = (type) => !results.has(type) || returned(name).includes(type);
    const homeless = typesMentioned(declarations.get(name)).filter((type) => !homes.has(type) && isOwn(type));
    for (const type of homeless) homes.set(type, page);
    return homeless.flatMap((type) => [type, ...adopt(type, page)]);
  }
  const followers = new Map([...homes].map(([name, page]) => [name, adopt(name, page)]));
  return { homes, followers };
}

/** The text that each page should have, by its path, and the functions that no page lists. */
export async function writeOutReference() {
  const declarations = await readDeclarations();
  const pages = readdirSync(FOLDER).map((page) => [page, readFileSync(`${FOLDER}/${page}`, "utf8")]);
  const { homes, followers } = placeNames(pages, declarations);

  const texts = new Map();
  for (const [page, text] of pages) {
    const link = (name, label = `\`${name}\``) => {
      const home = homes.get(name);
      return home && `[${label}](${home === page ? "" : home}#${name.toLowerCase()})`;
    };
    const entries = (name) =>
      [name, ...followers.get(name)].map((each) => entryOf(declarations.get(each), link, followers.get(name)));
    const filled = text.replace(REGION, (_, start, list, end) =>
      [start, ...namesIn(list).flatMap(entries), end].join("\n\n"),
    );
    const filepath = `${FOLDER}/${page}`;
    texts.set(filepath, await format(filled, { ...(await resolveConfig(filepath)), filepath }));
  }
  const unlisted = [...declarations.values()].filter((one) => isValue(one) && !homes.has(one.name));
  return { texts, unlisted: unlisted.map(({ name }) => name) };
}
