// The most that 128-bit vectors can do on this processor: fused multiply-adds that never leave the registers.
import { setFlagsFromString } from "node:v8";
import asc from "assemblyscript/asc";
import { measure } from "./race.js";

/** Enough independent sums to fill two pipes of four stages with room to spare. */
const SUMS = Array.from({ length: 12 }, (_, index) => `sum${index}`);
const PASSES = 100_000;
const CALLS = 200;

const SOURCE = `
export function spin(passes: i32, value: f64): f64 {
  const factor = f64x2.splat(value);
  ${SUMS.map((sum, index) => `let ${sum} = f64x2.splat(value + ${index}.0);`).join("\n")}
  do {
    ${SUMS.map((sum) => `${sum} = f64x2.relaxed_madd(factor, factor, ${sum});`).join("\n")}
  } while (--passes);
  return ${SUMS.map((sum) => `f64x2.extract_lane(${sum}, 0)`).join(" + ")};
}`;

/** One thread's limit in float64, in operations a second. */
export async function fusedMultiplyAddLimit() {
  if (parseInt(process.versions.node) < 21) setFlagsFromString("--experimental-wasm-relaxed-simd");
  const { binary } = await asc.compileString(SOURCE, { optimizeLevel: 3, runtime: "stub", enable: ["relaxed-simd"] });
  const { spin } = new WebAssembly.Instance(new WebAssembly.Module(binary)).exports;
  const { seconds } = await measure(() => {
    for (let call = 0; call < CALLS; call++) spin(PASSES, 0.5);
  });
  return (4 * SUMS.length * PASSES * CALLS) / seconds;
}
