// The encodings that are read unasked, which are Excel's: UTF-8, UTF-16 and Windows-1252.

/** Any bytes pass for Windows-1252, but these patterns are no Western text. Each byte is the character of its value. */
const NOT_WESTERN = [
  // Bytes that it leaves undefined, and accents without a letter. They start many characters of Shift JIS.
  /[\0\x81\x83\x88\x8d\x8f\x90\x98\x9d]/,
  // Words of another alphabet.
  /([\x80-\xff])(?!\1)[\x80-\xff]{3}|(?<![a-z])[\xc0-\xff]{3}(?![a-z])/i,
  // Signs within a word, which are letters in Central Europe.
  /[a-z][\xa3\xa5\xb9\xbe\xbf][a-z]|[a-z]\xb3[aeouy]/i,
  // The commonest characters of UTF-8, in a file that a bad byte has spoilt.
  /[\xc2\xc3\xce\xcf][\x80-\xbf]|\xe2[\x80-\x89]|^\xef\xbb\xbf/,
];

/** The label for TextDecoder, or `undefined` where the user must name it. `sample` may end within a character. */
export function usualEncoding(sample: Uint8Array): string | undefined {
  const bytes = Array.from(sample, (byte) => String.fromCharCode(byte)).join("");
  if (/^(\xff\xfe|[^\0]\0[^\0]\0)/.test(bytes)) return "utf-16le";
  if (/^(\xfe\xff|\0[^\0]\0[^\0])/.test(bytes)) return "utf-16be";
  if (isUtf8(sample)) return "utf-8";
  return NOT_WESTERN.some((pattern) => pattern.test(bytes)) ? undefined : "windows-1252";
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
