// The kernels' bytes as a string. Base64 spreads a byte over its neighbours, which hides repeats from gzip and costs a
// quarter more to download. Here a byte is always spelt the same: a common one with one character, a rare one with two.

/** The characters run from "#" to "~". */
const FIRST_CODE = 35;
const CHARACTERS = 92;
/** The last two characters each begin a pair. */
const SINGLES = CHARACTERS - 2;

export interface BinaryText {
  /** The values of a byte, the commonest first. `text` spells out places in this list. */
  alphabet: number[];
  text: string;
}

/** One alphabet serves all the modules, since each would cost half a kilobyte. */
export function alphabetOf(bytes: Uint8Array): number[] {
  const counts = new Array<number>(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  return [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
}

export function encodeBinary(bytes: Uint8Array, alphabet = alphabetOf(bytes)): BinaryText {
  const spellings = alphabet.map((_, byte) => spell(alphabet.indexOf(byte)));
  return { alphabet, text: Array.from(bytes, (byte) => spellings[byte]).join("") };
}

function spell(place: number): string {
  const beyond = place - SINGLES;
  const digits = beyond < 0 ? [place] : [SINGLES + Math.floor(beyond / CHARACTERS), beyond % CHARACTERS];
  return String.fromCharCode(...digits.map((digit) => FIRST_CODE + digit));
}

export function decodeBinary({ alphabet, text }: BinaryText): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  let length = 0;
  for (let i = 0; i < text.length; i++) {
    let place = text.charCodeAt(i) - FIRST_CODE;
    if (place >= SINGLES) place = SINGLES + (place - SINGLES) * CHARACTERS + text.charCodeAt(++i) - FIRST_CODE;
    bytes[length++] = alphabet[place];
  }
  return bytes.subarray(0, length);
}
