// Writes the types of build/lib: those of the modules that the entry points' own types lead to.
import { posix } from "node:path";
import ts from "typescript";
import { libraryEntries } from "./bundle-library.js";

export function emitTypes(manifest) {
  const names = libraryEntries(manifest);
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, ".");
  const sources = names.map((name) => `src/${name}.ts`);
  const program = ts.createProgram(sources, { ...options, noCheck: true, emitDeclarationOnly: true });

  // A set's loop also visits what is added meanwhile.
  const needed = new Set(sources);
  for (const source of needed) {
    program.emit(program.getSourceFile(source), (path, declarations) => {
      ts.sys.writeFile(path, withoutBufferTypes(declarations));
      // preProcessFile overlooks a namespace that is exported again.
      const { importedFiles } = ts.preProcessFile(declarations.replaceAll("export * as ", "import * as "));
      for (const { fileName } of importedFiles) {
        if (fileName.startsWith(".")) needed.add(posix.join(source, "..", fileName.replace(/js$/, "ts")));
      }
    });
  }
}

/** Typed arrays take a type argument only since TypeScript 5.7. What `slice` returns is the same type, in any version. */
function withoutBufferTypes(declarations) {
  return declarations
    .replace(/\b(\w+\d\w*Array)<ArrayBuffer>/g, 'ReturnType<$1["slice"]>')
    .replace(/\b(\w+\d\w*Array|DataView|ArrayBufferView)<ArrayBuffer(Like)?>/g, "$1");
}
