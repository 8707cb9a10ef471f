export { format, type FormatOptions } from "./format/format.js";
