/**
 * Escapes the characters beyond ASCII that esbuild leaves, as in tagged templates. A single one makes V8 decode the whole
 * file and hold it at two bytes each. An escape means the same except in raw text and after a backslash.
 */
export function inAscii(code) {
  const unsafe = /String\.raw`[^`]*[\x80-\uffff]|\\[\x80-\uffff]/.exec(code);
  if (unsafe) throw new Error(`an escape would change the meaning of ${unsafe[0]}`);
  return code.replace(/[\x80-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
