// The functions that an analysis calls by name. A namespace is built in the file of its module, and keeps all its
// members: one of an entry point would be in a file that apps share.
export * from "../../index.js";
export * from "../../io.js";
