// Which genes lie on the mitochondrial genome.

/**
 * `MT-CO1` in human, `mt-Co1` in mouse and `mt:CoI` in the fly. A genome's name may come first, and R's `make.names`
 * turns the dash into a dot.
 */
const NAME = /(^|_)mt[-:]|^mt[._][a-z]/i;

/** An Ensembl id may have a version or a symbol beside it. */
const ENSEMBL_ID = /ENS(MUS)?G(\d{11})/;

/** The numbers of Ensembl's ids for the 37 human genes, in their order on the genome. */
const HUMAN = [
  210049, 211459, 210077, 210082, 209082, 198888, 210100, 210107, 210112, 198763, 210117, 210127, 210135, 210140,
  210144, 198804, 210151, 210154, 198712, 210156, 228253, 198899, 198938, 210164, 198840, 210174, 212907, 198886,
  210176, 210184, 210191, 198786, 198695, 210194, 198727, 210195, 210196,
];

/** The mouse's are consecutive, but for that of mt-Nd4l. */
const MOUSE = { first: 64336, last: 64372, nd4l: 65947 };

/** The 13 proteins of an animal's mitochondria, as NCBI names them, and Ensembl in many species. */
const BARE_NAME = /^(ND[1-6]|ND4L|COX[1-3]|ATP[68]|CYTB)$/i;

/** Alone, such a name may be another gene's: COX1 and COX2 also stand for PTGS1 and PTGS2. */
const LEAST_BARE_NAMES = 7;

/** 1 for each mitochondrial gene. */
export function findMitochondrial(names: string[], ids: string[]): Uint8Array {
  const isKnown = Uint8Array.from(names, (name, gene) => Number(isMitochondrial(name, ids[gene])));
  const bare = [...names.keys()].filter((gene) => BARE_NAME.test(names[gene]));
  if (bare.length >= LEAST_BARE_NAMES) for (const gene of bare) isKnown[gene] = 1;
  return isKnown;
}

function isMitochondrial(name: string, id: string): boolean {
  if (NAME.test(name)) return true;
  const [, isMouse, digits] = ENSEMBL_ID.exec(id) ?? ENSEMBL_ID.exec(name) ?? [];
  const number = Number(digits);
  return isMouse ? (number >= MOUSE.first && number <= MOUSE.last) || number === MOUSE.nd4l : HUMAN.includes(number);
}
