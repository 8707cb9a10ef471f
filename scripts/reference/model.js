// The public names and their doc comments, as TypeDoc reads them.
import { readFileSync } from "node:fs";
import { Application, makeRecursiveVisitor, ReflectionKind } from "typedoc";

/** A longer type is left to the editor, where it can be unfolded. */
export const LONGEST_TYPE = 100;

const MOST_ALTERNATIVES = 12;

const NAMED_TYPE = ReflectionKind.Interface | ReflectionKind.TypeAlias | ReflectionKind.Class;

/** The source of each entry point of the package. */
function entrySources() {
  const { exports } = JSON.parse(readFileSync("package.json", "utf8"));
  const built = Object.values(exports).flatMap((targets) => targets.default ?? []);
  return built.map((path) => path.replace("./build/lib", "src").replace(/js$/, "ts"));
}

/** Every exported declaration, by its name. */
export async function readDeclarations() {
  const application = await Application.bootstrap({
    entryPoints: entrySources(),
    tsconfig: "tsconfig.json",
    // The type checker has its own run.
    skipErrorChecking: true,
    disableSources: true,
    excludeInternal: true,
    excludePrivate: true,
    excludeProtected: true,
    sort: ["source-order"],
    readme: "none",
    logLevel: "Error",
  });
  const project = await application.convert();
  const declarations = project.children.flatMap((entry) => entry.children);
  const originals = declarations.filter((declaration) => !declaration.kindOf(ReflectionKind.Reference));
  const byName = new Map(originals.map((declaration) => [declaration.name, declaration]));
  const twin = originals.find((declaration) => byName.get(declaration.name) !== declaration);
  if (twin) throw new Error(`two exports are named ${twin.name}`);
  return byName;
}

/** Whether a program can import it, where a type is only the compiler's. */
export function isValue(declaration) {
  return declaration.kindOf(ReflectionKind.Function | ReflectionKind.Variable | ReflectionKind.Class);
}

/** A short union of literals that a field names as its type. It reads best spelt out in place. */
export function choicesOf({ type }) {
  const named = type?.reflection?.type;
  const isChoice = named?.type === "union" && named.types.every((one) => one.type === "literal");
  return isChoice && String(named).length <= LONGEST_TYPE ? named : undefined;
}

/** The exported types that a declaration mentions, at any depth of its own text. */
export function typesMentioned(declaration) {
  const found = new Set();
  const visitor = makeRecursiveVisitor({
    reference: ({ reflection }) => reflection?.kindOf(NAMED_TYPE) && found.add(reflection.name),
    reflection: (type) => visit(type.declaration),
  });
  function visit(reflection) {
    if (reflection.kindOf(ReflectionKind.Property) && choicesOf(reflection)) return;
    // A union of all kinds of result is no place to describe any of them.
    if (reflection.type?.type === "union" && reflection.type.types.length > MOST_ALTERNATIVES) return;
    reflection.traverse((child) => void (child.inheritedFrom || visit(child)));
    for (const type of [reflection.type, ...(reflection.extendedTypes ?? [])]) type?.visit(visitor);
  }
  visit(declaration);
  return [...found];
}
