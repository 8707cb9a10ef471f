// Delimited text. It is apart from the other files' kernels, since every command on a table waits for it to compile.

export { joinLines, printRows } from "../print/table";
