// From plain data to the group that format.ts describes.
import { asList, EigengeneError, isSequence, say, TYPED_ARRAYS } from "../../../core/index.js";
import type { Hdf5Group, Hdf5Node } from "../../hdf5/write.js";
import { array, mapping } from "../elements.js";
import { unstructured } from "../unstructured.js";
import { DEEPEST, RECORD_VERSION } from "./format.js";
import { checksumOf, type FileParts, type List, partsOf } from "./parts.js";

/** A shorter list is not worth looking for elsewhere, and might be found there by chance. */
const LEAST_SHARED_LENGTH = 32;

export function recordGroup(caller: string, data: object, file: FileParts): Hdf5Group {
  const parts = [...partsOf(file)];
  const stored = parts.flatMap(([place, { values }]): [string, List][] => ("pages" in values ? [] : [[place, values]]));
  const arrays: [string, Hdf5Node][] = [];

  function placeOf(list: List): string | undefined {
    return list.length < LEAST_SHARED_LENGTH ? undefined : stored.find(([, other]) => areEqual(list, other))?.[0];
  }
  function store(numbers: Float64Array): string {
    const place = `arrays/${arrays.length}`;
    arrays.push([String(arrays.length), numberNode(numbers)]);
    stored.push([place, numbers]);
    return place;
  }
  function encode(given: unknown, field: string, depth: number): unknown {
    if (given === null || typeof given === "string" || typeof given === "boolean") return given;
    if (given === undefined) return { $: "undefined" };
    if (typeof given === "bigint") return String(given);
    if (Object.is(given, -0)) return { $: "number", value: "-0" };
    if (typeof given === "number") return Number.isFinite(given) ? given : { $: "number", value: String(given) };
    // Labels that a user gave to a step may be another library's column.
    const value = isSequence(given) ? asList(given) : given;
    // Unlike instanceof, the tag also knows what comes from another frame or context.
    const type = Object.prototype.toString.call(value).slice("[object ".length, -1);
    if (Object.hasOwn(TYPED_ARRAYS, type)) {
      return { $: type, at: placeOf(value as List) ?? store(value as Float64Array) };
    }
    if (depth < DEEPEST && isSequence(value)) {
      const at = placeOf(value);
      return at ? { $: "Array", at } : Array.from(value, (entry) => encode(entry, field, depth + 1));
    }
    if (depth < DEEPEST && type === "Object") {
      const fields = Object.entries(value as object);
      return Object.fromEntries(
        fields.map(([name, part]) => [name.replace(/^\$/, "$$$$"), encode(part, name, depth + 1)]),
      );
    }
    const problem = say`${{ field }} is not plain data, so it cannot be saved.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["take that step again with plain lists"]);
  }

  const checksums = Object.fromEntries(parts.map(([place, part]) => [place, checksumOf(caller, part)]));
  const text = new TextEncoder().encode(JSON.stringify({ checksums, data: encode(data, "record", 0) }));
  const { attributes, children } = unstructured({ version: BigInt(RECORD_VERSION) });
  return { attributes, children: { ...children, text: array("uint8", text), arrays: mapping(arrays) } };
}

function areEqual(a: List, b: List): boolean {
  if (a === b) return true;
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (!Object.is(a[at], b[at])) return false;
  return true;
}

/** Float64 holds the values of every other type. */
function numberNode(numbers: ArrayLike<number>): Hdf5Node {
  if (numbers instanceof Uint8Array) return array("uint8", numbers);
  if (numbers instanceof Int32Array) return array("int32", numbers);
  if (numbers instanceof Float32Array) return array("float32", numbers);
  return array("float64", numbers instanceof Float64Array ? numbers : Float64Array.from(numbers));
}
