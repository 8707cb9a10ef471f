import { decompress } from "fzstd";

/** The bytes of a module of "#packed", which scripts/packed.js compressed by Zstandard and wrote in base64. */
export function unpack(text: string): Uint8Array {
  const characters = atob(text);
  const compressed = new Uint8Array(characters.length);
  for (let at = 0; at < compressed.length; at++) compressed[at] = characters.charCodeAt(at);
  return decompress(compressed);
}
