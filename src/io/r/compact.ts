// The vectors that R writes as a recipe (ALTREP): sequences, numbers that stand for text, and wrapped vectors.
import { isNumbers, NOTHING, keptNumbers, type RValue, withNaN } from "./values.js";

/** The digits of `as.character`. */
const DIGITS = 15;

/** Nothing is expanded until it is asked for, and then only if `requireBacked` lets its length pass. */
export function fromCompact(info: RValue, state: RValue, requireBacked: (length: number) => void): RValue {
  const [name] = info.type === "list" ? info.items : [];
  const [inner = NOTHING] = state.type === "list" ? state.items : [];
  if (name?.type !== "symbol") return NOTHING;
  if (name.name.startsWith("wrap_")) return inner;
  if (name.name === "deferred_string" && isNumbers(inner) && typeof inner.content === "function") {
    const { length, content } = inner;
    const spell = (value: number): string | null => (Number.isNaN(value) ? null : String(+value.toPrecision(DIGITS)));
    return { type: "character", length, content: () => Array.from(withNaN(content()), spell) };
  }
  if (!/^compact_(int|real)seq$/.test(name.name)) return NOTHING;

  const [length, first, step] = keptNumbers(state) ?? [];
  if (!Number.isInteger(length) || length < 0 || !Number.isFinite(first + step)) {
    throw new Error("a sequence is invalid");
  }
  const type = name.name === "compact_intseq" ? "integer" : "double";
  return {
    type,
    length,
    content() {
      requireBacked(length);
      return new (type === "integer" ? Int32Array : Float64Array)(length).map((_, at) => first + at * step);
    },
  };
}
