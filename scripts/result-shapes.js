// Reads the fields of each kind of result off its type, so that the library can say which one an edited result has lost.
import ts from "typescript";

const KINDS_FILE = "src/generic/kinds.ts";

/** As in src/core/damage.ts, which describes the table. */
const ANY_VALUE = 0;
const LIST = 1;
const TYPED_ARRAY = 2;

/** An alternative that asks all that another does can be left out. */
function leastDemanding(alternatives) {
  const covers = (fields, others) =>
    Object.entries(others).every(([name, place]) => name.endsWith("?") || fields[name] === place);
  const sorted = alternatives.toSorted((a, b) => Object.keys(a).length - Object.keys(b).length);
  return sorted.filter((fields, at) => !sorted.slice(0, at).some((others) => covers(fields, others)));
}

/** `{ shapes, kinds }`: the table of shapes, and the place in it of each kind of result. */
export function findResultShapes() {
  const { config } = ts.readConfigFile("tsconfig.json", ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent({ ...config, include: [KINDS_FILE] }, ts.sys, ".");
  const program = ts.createProgram([KINDS_FILE], { ...options, lib: ["lib.es2023.d.ts"], types: ["node"] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(KINDS_FILE)));
  const results = checker.getDeclaredTypeOfSymbol(exported.find(({ name }) => name === "Results"));

  const shapes = [[], [], []];
  const places = new Map();
  const isList = (type) => type.getProperty("length") && type.getNumberIndexType();
  const isObject = (type) => type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection);

  function placeOf(type) {
    const choices = type.isUnion() ? type.types : [type];
    if (!choices.every(isObject)) return ANY_VALUE;
    const lists = choices.filter(isList);
    if (lists.length > 0) {
      if (lists.length < choices.length) return ANY_VALUE;
      if (lists.every((list) => list.getProperty("BYTES_PER_ELEMENT"))) return TYPED_ARRAY;
      return (choices.length === 1 && placeOf(type.getNumberIndexType())) || LIST;
    }
    if (!places.has(type)) {
      // The place is taken first, since a type may hold itself.
      places.set(type, shapes.push([]) - 1);
      shapes[places.get(type)] = leastDemanding(choices.map(fieldsOf));
    }
    return places.get(type);
  }

  function fieldsOf(type) {
    const fields = type.getProperties().flatMap((field) => {
      const declared = checker.getTypeOfSymbol(field);
      const present = checker.getNonNullableType(declared);
      const place = placeOf(present);
      if (present === declared) return field.name === "kind" ? [] : [[field.name, place]];
      return place === ANY_VALUE ? [] : [[`${field.name}?`, place]];
    });
    const entries = type.getStringIndexType();
    return Object.fromEntries(entries && placeOf(entries) ? [["*", placeOf(entries)]] : fields);
  }

  const kinds = results.getProperties().map((kind) => [kind.name, placeOf(checker.getTypeOfSymbol(kind))]);
  if (kinds.length === 0) throw new Error(`${KINDS_FILE} gives no kinds. Look for a type error: npm run typecheck`);
  return { shapes, kinds: Object.fromEntries(kinds) };
}
