import { nodeModule } from "../../core/index.js";
import type { FileStats } from "./stats.js";

/** Node's modules. A `Saver` refuses to be made elsewhere, so the code behind it can count on them. */
export const node = nodeModule as NonNullable<typeof nodeModule>;

/** What is at a path, after any links, or behind a descriptor. In BigInts, since a file's number may have 64 bits. */
export function statsOf(place: string | number): FileStats | undefined {
  const fs = node("node:fs");
  const options = { bigint: true } as const;
  // Whoever opens it next says what is wrong with it.
  return orElse(
    () => (typeof place === "number" ? fs.fstatSync(place, options) : fs.statSync(place, options)),
    undefined,
  );
}

/** For a question to the system that may fail without harm. */
export function orElse<Value>(ask: () => Value, otherwise: Value): Value {
  try {
    return ask();
  } catch {
    return otherwise;
  }
}

/** Whether they are one file, under whatever names. */
export function isSameFile(a: FileStats | undefined, b: FileStats | undefined): boolean {
  return a !== undefined && a.ino === b?.ino && a.dev === b.dev;
}

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}
