// The public interface of `eigengene/map`.

export * from "./map/public.js";
