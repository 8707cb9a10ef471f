// The source as TypeScript's compiler sees it, and where a value in it may have come from.
import { readdirSync } from "node:fs";
import { relative, resolve } from "node:path";
import ts from "typescript";

const ENTRY_POINTS = ["src/index.ts", "src/io.ts", "src/cells.ts", "src/plot.ts", "src/analyses.ts", "src/map.ts"];

export class Source {
  /** `planted` holds the text of further files, by their paths. */
  constructor(planted = {}) {
    const paths = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
    const options = {
      lib: ["lib.es2023.d.ts"],
      types: [],
      module: ts.ModuleKind.NodeNext,
      paths: { eigengene: [resolve("src/index.ts")], "eigengene/*": [resolve("src/*.ts")] },
    };
    const host = ts.createCompilerHost(options, true);
    host.jsDocParsingMode = ts.JSDocParsingMode.ParseNone;
    const { readFile, fileExists } = host;
    host.readFile = (path) => planted[relative(".", path)] ?? readFile(path);
    // Other packages make none of our diagnostics, and reading their types would take most of the time.
    host.fileExists = (path) => !path.includes("node_modules") && fileExists(path);
    const roots = [...paths.map((path) => `src/${path}`), ...Object.keys(planted)].map((path) => resolve(path));
    const program = ts.createProgram(roots, options, host);
    this.checker = program.getTypeChecker();
    this.nodes = roots.flatMap((path) => descendantsOf(program.getSourceFile(path)));
    this.calls = new Map();
    for (const node of this.nodes.filter(ts.isCallOrNewExpression)) {
      const name = lastNameOf(node.expression);
      if (!this.calls.has(name)) this.calls.set(name, []);
      this.calls.get(name).push(node);
    }
    const exported = ENTRY_POINTS.flatMap((path) =>
      this.checker.getExportsOfModule(this.checker.getSymbolAtLocation(program.getSourceFile(resolve(path)))),
    );
    /** The declarations of each public function, which are several where it is overloaded. */
    this.publicFunctions = new Map(
      exported
        .map((symbol) => [symbol.name, this.original(symbol).declarations?.filter(ts.isFunctionDeclaration) ?? []])
        .filter(([, declarations]) => declarations.length > 0),
    );
  }

  original(symbol) {
    return symbol?.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
  }

  declarationOf(node) {
    const symbol = ts.isShorthandPropertyAssignment(node)
      ? this.checker.getShorthandAssignmentValueSymbol(node)
      : this.checker.getSymbolAtLocation(node);
    return this.original(symbol)?.declarations?.at(-1);
  }

  /** The name of what a call or a template calls, if that is declared in src/core. */
  coreNameOf(node) {
    const callee = node.tag ?? node.expression;
    const declaration = ts.isIdentifier(callee) && this.declarationOf(callee);
    return declaration && pathOf(declaration).startsWith("src/core/") ? callee.text : undefined;
  }

  /** What is passed for a parameter, by every call of its function. */
  argumentsFor(parameter) {
    const owner = parameter.parent;
    const named = ts.isConstructorDeclaration(owner) || !owner.name ? owner.parent : owner;
    const at = owner.parameters.indexOf(parameter);
    const isClosure = ts.isArrowFunction(owner) || ts.isObjectLiteralExpression(owner.parent);
    const mayCall = ({ expression }) => {
      const declaration = this.declarationOf(expression);
      // A closure that was handed on is known only by its name.
      const isHandedOn =
        isClosure && declaration && !isFunction(declaration) && folderOf(expression) === folderOf(owner);
      return declaration === named || isHandedOn;
    };
    const calls = named.name ? (this.calls.get(named.name.text) ?? []).filter(mayCall) : [];
    return calls.flatMap((call) => call.arguments?.slice(at, parameter.dotDotDotToken ? undefined : at + 1) ?? []);
  }

  /** The expressions whose value `node` may simply pass on. Of a list, they are its entries. */
  sourcesOf(node) {
    if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse];
    if (ts.isArrayLiteralExpression(node)) return [...node.elements];
    if (ts.isBinaryExpression(node)) {
      const operator = node.operatorToken.getText();
      return operator === "&&" ? [node.right] : ["||", "??"].includes(operator) ? [node.left, node.right] : [];
    }
    if (ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSpreadElement(node)) {
      return [node.expression];
    }
    if (ts.isElementAccessExpression(node)) {
      const tables = [node.expression, ...this.sourcesOf(node.expression)];
      const values = tables.filter(ts.isObjectLiteralExpression).flatMap(({ properties }) => [...properties]);
      const entries = tables.filter(ts.isArrayLiteralExpression);
      return [...values.flatMap(({ initializer }) => initializer ?? []), ...entries];
    }
    if (ts.isCallExpression(node)) {
      const declaration = this.declarationOf(node.expression);
      return declaration && isFunction(declaration) ? returnedBy(declaration.initializer ?? declaration) : [];
    }
    if (!ts.isIdentifier(node) && !ts.isPropertyAccessExpression(node)) return [];
    const declaration = this.declarationOf(node);
    if (!declaration) return [];
    const passed = ts.isParameter(declaration) ? this.argumentsFor(declaration) : [];
    return [...passed, ...(declaration.initializer ? [declaration.initializer] : [])];
  }
}

function isFunction(declaration) {
  return Boolean((declaration.initializer ?? declaration).body);
}

function returnedBy({ body }) {
  if (!ts.isBlock(body)) return [body];
  const own = (node) => ts.isReturnStatement(node) && ts.findAncestor(node, ts.isFunctionLike).body === body;
  return descendantsOf(body)
    .filter(own)
    .flatMap(({ expression }) => expression ?? []);
}

export function descendantsOf(node, found = []) {
  found.push(node);
  ts.forEachChild(node, (child) => void descendantsOf(child, found));
  return found;
}

/** `c` of `a.b.c`. */
export function lastNameOf(node) {
  return ts.isPropertyAccessExpression(node) ? node.name.text : ts.isIdentifier(node) ? node.text : undefined;
}

const SOURCE_ROOT = resolve(".").length + 1;

export function pathOf(node) {
  return node.getSourceFile().fileName.slice(SOURCE_ROOT);
}

export function folderOf(node) {
  return pathOf(node).split("/")[1];
}

export function placeOf(node) {
  return `${pathOf(node)}:${node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}
