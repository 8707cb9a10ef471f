import { isDeepStrictEqual } from "node:util";
import { expect } from "vitest";
import { EigengeneError } from "../../src/core/index.js";
import { init } from "../../src/engine/index.js";

/** The largest absolute difference between two lists of one length; NaN if either holds one. */
export function largestDifference(actual, expected) {
  expect(actual.length).toBe(expected.length);
  let largest = 0;
  for (let i = 0; i < actual.length; i++) largest = Math.max(largest, Math.abs(actual[i] - expected[i]));
  return largest;
}

/** Expects a call to throw an EigengeneError with this code and a matching message, and returns it. */
export function expectRefusal(call, code, message) {
  let thrown;
  try {
    call();
  } catch (error) {
    thrown = error;
  }
  expect(thrown).toBeInstanceOf(EigengeneError);
  expect(thrown.message).toMatch(message);
  expect(thrown.code).toBe(code);
  return thrown;
}

/** As `expectRefusal`, for a promise. */
export async function expectRejection(promise, code, message) {
  const [{ reason }] = await Promise.allSettled([promise]);
  const rethrow = () => {
    throw reason;
  };
  return expectRefusal(rethrow, code, message);
}

/** Expects the same bits from 1, 2 and 3 threads. The job must be large enough to be shared. */
export async function expectSameOnAnyThreads(compute) {
  const results = [];
  for (const threads of [1, 2, 3]) {
    await init({ threads });
    results.push(await compute());
  }
  await init();
  expect(isDeepStrictEqual(results[1], results[0]), "2 threads give the bits of 1").toBe(true);
  expect(isDeepStrictEqual(results[2], results[0]), "3 threads give the bits of 1").toBe(true);
}

/** Expects a job to be refused under a small `maxMemory`, and to run with just the size that the refusal states. */
export async function expectHonestMemoryEstimate(compute, maxMemory = 2 ** 20) {
  await init({ maxMemory });
  try {
    const { message } = expectRefusal(compute, "out-of-memory", /needs about \d+ MiB/);
    await init({ maxMemory: Number(/about (\d+) MiB/.exec(message)![1]) * 2 ** 20 });
    expect(compute).not.toThrow();
  } finally {
    await init();
  }
}

export const codesOf = ({ diagnostics }) => diagnostics.map(({ code }) => code);
