export const TAB: u8 = 0x09;
export const NEWLINE: u8 = 0x0a;
export const RETURN: u8 = 0x0d;
export const SPACE: u8 = 0x20;
export const EXCLAMATION: u8 = 0x21;
export const QUOTE: u8 = 0x22;
export const HASH: u8 = 0x23;
export const PERCENT: u8 = 0x25;
export const PLUS: u8 = 0x2b;
export const COMMA: u8 = 0x2c;
export const MINUS: u8 = 0x2d;
export const POINT: u8 = 0x2e;
export const ZERO: u8 = 0x30;
export const BACKSLASH: u8 = 0x5c;
export const BACKTICK: u8 = 0x60;
export const LOWER_A: u8 = 0x61;
export const LOWER_E: u8 = 0x65;
export const LOWER_CASE_BIT: u8 = 0x20;

/** The character 0 in each byte of a word. */
export const EIGHT_ZEROS: u64 = 0x3030303030303030;

/** Words as one load or store has them, with the first letter in the lowest byte. */
export const LETTERS_NA: u32 = 0x414e;
export const LETTERS_NAN: u32 = 0x4e614e;
export const LETTERS_INF: u32 = 0x666e49;
