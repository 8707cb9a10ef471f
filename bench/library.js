// The built package, as Node loads it for a user.
export * from "../build/lib/index.js";
