// For other folders.
export { type Content, type Html, html, htmlPieces } from "./html.js";
export { decimal, percent, significant } from "./numbers.js";
export { figure, htmlTable, page, section } from "./page.js";
