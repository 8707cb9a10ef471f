// The encodings that are read unasked, which are Excel's: UTF-8, UTF-16 and Windows-1252.
// Any bytes pass for Windows-1252, so patterns tell what is no Western text. In them, a byte is the character of its value.

/** One of these settles it. */
const NEVER_WESTERN = [
  // Bytes that Windows-1252 leaves undefined.
  /[\0\x81\x8d\x8f\x90\x9d]/,
  // The commonest characters of UTF-8, in a file that a bad byte has spoilt. But not Portuguese capitals, as in “IRMÃ”.
  /[\xc2\xc3\xce\xcf][\x80-\xbf](?<![A-Z\xc7]\xc3[\x85\x92\x94\x96\x97\xa0\xbb])|\xe2[\x80-\x89]|^\xef\xbb\xbf/,
  // Polish ść, Czech čí, ří and ěř, Turkish üş and üğ, and their like.
  /\x9c\xe6|[\xe8\xf8][\xe1\xed]|\xec[\x9a\x9e\xf8]|\xfc[\xf0\xfe]/,
];

/** Words like these are a slip or a rarity in Western text. */
const SELDOM_WESTERN = [
  // Signs within a word, which are letters in Central Europe, Mac Roman and DOS. A Spanish question ends in "?".
  /[a-z\xea]\xbf[a-z\xe0-\xff]+$/,
  /[a-z][\x82-\x84\x86-\x89\x8b\x98\x9b\xa4\xa5\xa7\xb6\xb9\xbe][a-z]|[a-z](?<!m)\xb3[aeouy]/,
  // Š, Œ, Ž or Ÿ after a small letter: Mac Roman's ä, å, é and ü.
  /[a-z][\x8a\x8c\x8e\x9f]/,
  // Polish ści and śni, and Turkish ğı, ış and a last ş.
  /[a-z]\x9c[cn]i|\xf0\xfd|\xfd\xfe|[a-z]\xfe$/,
  // Rare signs that start many characters of Shift JIS and Big5.
  /[\x82\x83\x88\x98\xa4\xa6\xa8\xaf\xb8].?[\x80-\xff]/,
];

/** Quotation marks, dashes, currencies, the signs of units, and the space that does not break. */
const COMMON_SIGNS =
  /[\x80\x84-\x87\x89\x91-\x97\x99\xa0\xa1\xa3\xa7\xa9-\xab\xae\xb0-\xb3\xb5-\xb7\xb9-\xbf\xd7\xf7]/g;

/** In a larger share of the different words beyond ASCII, oddities are no slips. */
const MOST_ODD_WORDS = 0.1;

/** The label for TextDecoder, or `undefined` where the user must name it. `sample` may end within a character. */
export function usualEncoding(sample: Uint8Array): string | undefined {
  const bytes = Array.from(sample, (byte) => String.fromCharCode(byte)).join("");
  if (/^(\xff\xfe|[^\0]\0[^\0]\0)/.test(bytes)) return "utf-16le";
  if (/^(\xfe\xff|\0[^\0]\0[^\0])/.test(bytes)) return "utf-16be";
  if (isUtf8(sample)) return "utf-8";
  return isWestern(bytes) ? "windows-1252" : undefined;
}

function isWestern(bytes: string): boolean {
  if (NEVER_WESTERN.some((pattern) => pattern.test(bytes))) return false;
  const words = [...new Set(bytes.match(/[A-Za-z\x80-\xff]+\??/g))].filter((word) => /[\x80-\xff]/.test(word));
  const odd = words.filter((word) => isOfAnotherAlphabet(word) || SELDOM_WESTERN.some((pattern) => pattern.test(word)));
  return odd.length <= MOST_ODD_WORDS * words.length;
}

/** Whether it has only accented letters, or four in a row. Nordic words do, but with their own few: þú, æøå, blóðþéttni. */
function isOfAnotherAlphabet(word: string): boolean {
  const letters = word.replace(COMMON_SIGNS, "");
  if (/^(\xfe..?|[\xe4-\xe6\xf5\xf6\xf8]+)$/i.test(letters)) return false;
  return /^[\x80-\xff]{2,}$/.test(letters) || /[\x80-\xff]{4}/.test(letters.replace(/\xf0\xfe|\xe4\xe4/gi, ""));
}

function isUtf8(sample: Uint8Array): boolean {
  try {
    const text = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(sample, { stream: true });
    // A last byte of Windows-1252 could be the start of a character, which proves nothing.
    return !text.includes("\0") && /[^\0-\x7f]/.test(text);
  } catch {
    return false;
  }
}
