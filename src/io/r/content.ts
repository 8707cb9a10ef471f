// The bytes of a file that R has saved, without whichever compression R gave them.
import { EigengeneError } from "../../core/index.js";
import { bunzip } from "../source/bunzip.js";
import { readContent, readHead, type Reading } from "../source/content.js";
import { damagedFile, type SourceFile } from "../source/file.js";
import { BZIP2_SIGNATURE, R_SIGNATURE, XZ_SIGNATURE } from "../source/format.js";
import { unxz } from "../source/unxz.js";

export const R_ENDING = /\.(rds|rda|rdata)(\.(gz|bz2|xz))?$/i;

export interface RFile {
  file: SourceFile;
  /** Gzip is taken off any file, and so is not named. */
  compression?: "xz" | "bzip2";
}

/** The file as one of R's, if it is that. `head` is as `formatOf` takes it. */
export async function asRFile(reading: Reading, file: SourceFile, head: string): Promise<RFile | undefined> {
  if (R_SIGNATURE.test(head)) return { file };
  const compression = XZ_SIGNATURE.test(head) ? "xz" : BZIP2_SIGNATURE.test(head) ? "bzip2" : undefined;
  if (!compression) return undefined;
  try {
    return R_SIGNATURE.test(await readHead(readUnpacked(reading, { file, compression })))
      ? { file, compression }
      : undefined;
  } catch (error) {
    const isDamaged = error instanceof EigengeneError && error.code === "invalid-file";
    if (isDamaged && !R_ENDING.test(file.name)) return undefined;
    throw error;
  }
}

export async function* readUnpacked(reading: Reading, { file, compression }: RFile): AsyncGenerator<Uint8Array> {
  const chunks = readContent(reading, file);
  if (!compression) return yield* chunks;
  try {
    yield* compression === "xz" ? unxz(chunks) : bunzip(chunks);
  } catch (error) {
    throw damagedFile(reading.caller, file, `${compression} file`, error);
  } finally {
    // Not awaited, since a read may be waiting for a server.
    chunks.return(undefined).catch(() => undefined);
  }
}
