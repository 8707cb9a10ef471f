// Delimited text. It is apart from the other files' kernels, since every command on a table waits for it to compile.

export { readFields } from "../parse/fields";
export { splitRows } from "../parse/rows";
export { gatherSpellings } from "../parse/spellings";
export { addToTotals } from "../parse/totals";
export { joinLines, printRows } from "../print/table";
