// No module of the library does anything but declare. A bundler cannot know that of a constant which is computed, such
// as a table of options, and would keep it with all that it mentions.
import ts from "typescript";

function mayHaveEffects(node) {
  if (ts.isFunctionLike(node) || ts.isLiteralExpression(node) || ts.isIdentifier(node)) return false;
  const isPlain =
    ts.isObjectLiteralExpression(node) ||
    ts.isArrayLiteralExpression(node) ||
    ts.isPropertyAssignment(node) ||
    ts.isShorthandPropertyAssignment(node) ||
    (ts.isPrefixUnaryExpression(node) && ts.isLiteralExpression(node.operand)) ||
    ts.isToken(node);
  return !isPlain || Boolean(ts.forEachChild(node, mayHaveEffects));
}

/** Wraps each such constant of a module in a call that is marked as pure, which every bundler drops if it is unused. */
export function markedPure(code) {
  const file = ts.createSourceFile("module.js", code, ts.ScriptTarget.Latest);
  const declarations = file.statements.flatMap((statement) => statement.declarationList?.declarations ?? []);
  const values = declarations.flatMap(({ initializer }) => initializer ?? []);
  let marked = "";
  let done = 0;
  for (const value of values.filter((value) => !ts.isClassExpression(value) && mayHaveEffects(value))) {
    marked += `${code.slice(done, value.pos)}/*@__PURE__*/(()=>(${code.slice(value.pos, value.end)}))()`;
    done = value.end;
  }
  return marked + code.slice(done);
}
