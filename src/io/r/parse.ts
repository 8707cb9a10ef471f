// R's serialisation in XDR, versions 2 and 3: "R Internals", section 1.8. Code is passed over, and nothing is run.
// A fault in the file is a plain `Error`.
import { say } from "../../core/index.js";
import type { ByteStream, Parsing } from "../source/byte-stream.js";
import type { Refusal } from "../source/file.js";
import { fromCompact } from "./compact.js";
import { NOTHING, type RList, type RNumbers, type RValue } from "./values.js";
import { arrayFor, VectorReader } from "./vectors.js";

/** What becomes of a value: it is kept; kept but for its long vectors of numbers, whose places are noted; or dropped. */
export type Treatment = "keep" | "locate" | "drop";

/** The treatment of the slots that do not simply take their owner's. */
export type Treatments = ReadonlyMap<string, Treatment>;

export interface Parsed {
  /** For a workspace, a list of its objects. */
  root: RValue;
  isWorkspace: boolean;
  /** Refuses a number of cells, genes or the like that is more than a file of this size can be about. */
  requireBacked(length: number): void;
}

/** The low byte of the flags that start each value. */
// prettier-ignore
const TYPE = {
  symbol: 1, pairlist: 2, closure: 3, environment: 4, promise: 5, call: 6, special: 7, builtin: 8, logical: 10,
  integer: 13, double: 14, complex: 15, character: 16, dots: 17, list: 19, expression: 20, bytecode: 21, pointer: 22,
  weakReference: 23, raw: 24, s4: 25, compact: 238, attributedPairlist: 239, attributedCall: 240, repeated: 243,
  repeatable: 244, persistent: 247, package: 248, namespace: 249, reference: 255,
};

/** `NULL`, and the environments and markers that every session has. Their type says all. */
const CONSTANTS = [241, 242, 250, 251, 252, 253, 254];
const PAIRS = [TYPE.pairlist, TYPE.closure, TYPE.promise, TYPE.call, TYPE.dots];
const COMPILED_PAIRS = [TYPE.pairlist, TYPE.call, TYPE.attributedPairlist, TYPE.attributedCall];

const HAS_ATTRIBUTES = 1 << 9;
const HAS_TAG = 1 << 10;

/** A Seurat object is about 15 deep. This many levels fit the stack of a browser's worker. */
const MOST_DEPTH = 400;

/** No longer than this, a vector is not worth reading the file again for. */
const SHORT_VECTOR = 256;

/** About what the heap takes for a value. */
const VALUE_BYTES = 256;

/** A file of any size may be about so many cells or genes. */
const ALWAYS_BACKED = 2 ** 16;

export function parseR(input: ByteStream, treatments: Treatments, refusal: Refusal): Parsing<Parsed> {
  return new RParser(input, treatments, refusal).file();
}

class RParser {
  private readonly input: ByteStream;
  private readonly treatments: Treatments;
  private readonly refusal: Refusal;
  private readonly read: VectorReader;
  /** Symbols, environments and pointers are written once, and after that by their number. */
  private readonly references: RValue[] = [];

  constructor(input: ByteStream, treatments: Treatments, refusal: Refusal) {
    this.input = input;
    this.treatments = treatments;
    this.refusal = refusal;
    this.read = new VectorReader(input, refusal);
  }

  *file(): Parsing<Parsed> {
    const { input, read } = this;
    yield* input.need(1);
    // "RDX3\nX\n" or "X\n".
    const isWorkspace = input.byte() === "R".charCodeAt(0);
    yield* input.skip(isWorkspace ? 6 : 1);
    const version = yield* read.integer();
    // The versions of R that wrote it and that can read it.
    yield* input.skip(8);
    if (version === 3) {
      const length = (yield* read.integer()) & 0xff;
      yield* input.need(length);
      read.isLatin1 = /1252|8859-1|latin1/i.test(String.fromCharCode(...input.take(length)));
    }
    return { root: yield* this.value("locate", 0), isWorkspace, requireBacked: this.requireBacked };
  }

  private readonly requireBacked = (length: number): void => {
    if (length >= 0 && length <= Math.max(this.input.position, ALWAYS_BACKED)) return;
    throw new Error(`it claims a length of ${length} in ${this.input.position} bytes`);
  };

  private *value(treatment: Treatment, depth: number, known?: number): Parsing<RValue> {
    this.requireShallow(depth);
    const flags = known ?? (yield* this.read.integer());
    const type = flags & 0xff;
    if (treatment !== "drop") this.read.charge(VALUE_BYTES);
    if (CONSTANTS.includes(type)) return NOTHING;
    if (PAIRS.includes(type)) return yield* this.pairs(flags, type === TYPE.pairlist ? treatment : "drop", depth);
    switch (type) {
      case TYPE.reference: {
        const found = this.references[(flags >>> 8 || (yield* this.read.integer())) - 1];
        if (found) return found;
        throw new Error("it refers to a value that it lacks");
      }
      case TYPE.symbol:
        return this.remember({ type: "symbol", name: (yield* this.read.strings(1, true))[0] ?? "" });
      case TYPE.persistent:
      case TYPE.package:
      case TYPE.namespace:
        yield* this.input.skip(4);
        yield* this.read.strings(yield* this.read.length(), false);
        return this.remember(NOTHING);
      case TYPE.environment:
        return yield* this.environment(treatment, depth + 1);
      case TYPE.compact: {
        const [info, state] = [yield* this.value(treatment, depth + 1), yield* this.value(treatment, depth + 1)];
        const attributes = yield* this.attributes(treatment, depth + 1);
        return treatment === "drop" ? NOTHING : { ...fromCompact(info, state, this.requireBacked), attributes };
      }
    }
    const body = yield* this.body(type, treatment, depth + 1);
    return flags & HAS_ATTRIBUTES ? { ...body, attributes: yield* this.attributes(treatment, depth + 1) } : body;
  }

  /** What comes before the attributes. */
  private *body(type: number, treatment: Treatment, depth: number): Parsing<RValue> {
    const { input, read } = this;
    switch (type) {
      case TYPE.logical:
        return yield* this.numbers("logical", treatment);
      case TYPE.integer:
        return yield* this.numbers("integer", treatment);
      case TYPE.double:
        return yield* this.numbers("double", treatment);
      case TYPE.character: {
        const strings = yield* read.strings(yield* read.length(), treatment !== "drop");
        return { type: "character", length: strings.length, content: () => strings };
      }
      case TYPE.list:
      case TYPE.expression: {
        const items: RValue[] = [];
        for (let left = yield* read.length(); left > 0; left--) {
          const item = yield* this.value(treatment, depth);
          if (treatment !== "drop") items.push(item);
        }
        return { type: "list", items };
      }
      case TYPE.special:
      case TYPE.builtin:
      case TYPE.raw:
      case TYPE.complex:
        yield* input.skip((yield* read.length()) * (type === TYPE.complex ? 16 : 1));
        return NOTHING;
      case TYPE.pointer:
        this.remember(NOTHING);
        yield* this.drop(2, depth);
        return NOTHING;
      case TYPE.weakReference:
        return this.remember(NOTHING);
      case TYPE.bytecode:
        yield* input.skip(4);
        yield* this.bytecode(depth);
        return NOTHING;
      case TYPE.s4:
        return NOTHING;
    }
    throw new Error(`it has a value of the unknown type ${type}`);
  }

  private *numbers(type: RNumbers["type"], treatment: Treatment): Parsing<RValue> {
    const length = yield* this.read.length();
    if (treatment === "keep" || (treatment === "locate" && length <= SHORT_VECTOR)) {
      const values = yield* this.read.numbers(type, length);
      return { type, length, content: () => values };
    }
    const content = this.input.position;
    yield* this.input.skip(length * arrayFor(type).BYTES_PER_ELEMENT);
    return { type, length, content };
  }

  /** Each pair ends with the rest of the list, which is taken in a loop so that length is not depth. */
  private *pairs(
    first: number,
    treatment: Treatment,
    depth: number,
    areSlots = false,
  ): Parsing<Required<Omit<RList, "attributes">>> {
    const [items, tags]: [RValue[], string[]] = [[], []];
    let flags = first;
    for (; PAIRS.includes(flags & 0xff); flags = yield* this.read.integer()) {
      if (flags & HAS_ATTRIBUTES) yield* this.drop(1, depth + 1);
      const tag = flags & HAS_TAG ? yield* this.value("drop", depth + 1) : NOTHING;
      const name = tag.type === "symbol" ? tag.name : "";
      const own = (areSlots && treatment !== "drop" && this.treatments.get(name)) || treatment;
      const item = yield* this.value(own, depth + 1);
      if (own === "drop") continue;
      items.push(item);
      tags.push(name);
    }
    yield* this.value("drop", depth + 1, flags);
    return { type: "list", items, tags };
  }

  private *attributes(treatment: Treatment, depth: number): Parsing<Map<string, RValue>> {
    const { items, tags } = yield* this.pairs(yield* this.read.integer(), treatment, depth, true);
    return new Map(items.map((item, at) => [tags[at], item]));
  }

  /** Older SummarizedExperiments keep their assays in one. */
  private *environment(treatment: Treatment, depth: number): Parsing<RValue> {
    const variables = this.remember<RList>({ type: "list", items: [] });
    // Whether it is locked, and the environment around it.
    yield* this.input.skip(4);
    yield* this.drop(1, depth);
    const [frame, table] = [yield* this.value(treatment, depth), yield* this.value(treatment, depth)];
    yield* this.drop(1, depth);
    const lists = [frame, ...(table.type === "list" ? table.items : [])].filter((list) => list.type === "list");
    // These may be references to other environments, by which a short file could double its size again and again.
    this.read.charge(VALUE_BYTES * lists.reduce((sum, { items }) => sum + items.length, 0));
    const tags = lists.flatMap(({ items, tags }) => items.map((_, at) => tags?.[at] ?? ""));
    return Object.assign(variables, { items: lists.flatMap(({ items }) => items), tags });
  }

  /** The instructions, and then the constants, each after its type. */
  private *bytecode(depth: number): Parsing<void> {
    yield* this.drop(1, depth);
    for (let left = yield* this.read.length(); left > 0; left--) {
      const type = yield* this.read.integer();
      yield* type === TYPE.bytecode ? this.bytecode(depth + 1) : this.constant(type, depth + 1);
    }
  }

  /** The calls in bytecode have a form of their own, in which a part that occurs twice is written once. */
  private *constant(first: number, depth: number): Parsing<void> {
    this.requireShallow(depth);
    for (let type = first; ; type = yield* this.read.integer()) {
      if (type === TYPE.repeated || type === TYPE.repeatable) yield* this.input.skip(4);
      if (type === TYPE.repeated) return;
      if (type === TYPE.repeatable) type = yield* this.read.integer();
      if (!COMPILED_PAIRS.includes(type)) return yield* this.drop(1, depth);
      // Any attributes, and the tag.
      yield* this.drop(type === TYPE.pairlist || type === TYPE.call ? 1 : 2, depth);
      yield* this.constant(yield* this.read.integer(), depth + 1);
    }
  }

  private *drop(count: number, depth: number): Parsing<void> {
    for (let left = count; left > 0; left--) yield* this.value("drop", depth);
  }

  private remember<Value extends RValue>(value: Value): Value {
    this.read.charge(VALUE_BYTES);
    this.references.push(value);
    return value;
  }

  private requireShallow(depth: number): void {
    if (depth <= MOST_DEPTH) return;
    const problem = say`has values within values to more than the limit of ${{ limit: MOST_DEPTH }} levels.`;
    throw this.refusal(problem, ["in R, save the object without its trees, models and functions"], "limit-exceeded");
  }
}
