// The data files of a site. src/site says what they hold.
import { constants, deflateSync } from "node:zlib";
import type { KeptCells } from "../../../cells/index.js";
import { DATA_FILES, encodeGene, encodePoints, type GeneIndex } from "../../../site/index.js";
import type { TitledMap } from "../maps.js";
import type { SiteColumn } from "./columns.js";

export type WriteFile = (name: string, content: Uint8Array) => void;

/**
 * Genes share a pack up to this many bytes before compression, and one that is larger has its own. The size follows the
 * cells, so that more cells make no more files: hosts limit those, some to 20,000.
 */
const PACK_BYTES = { least: 2 ** 16, perCell: 0.5 };

export async function writeData(
  kept: KeptCells,
  maps: TitledMap[],
  columns: SiteColumn[],
  write: WriteFile,
): Promise<void> {
  const writeJson = (name: string, value: unknown): void => write(name, deflateSync(JSON.stringify(value)));
  maps.forEach(({ points }, place) => write(DATA_FILES.map(place), deflateSync(encodePoints(points))));
  columns.forEach(({ values }, place) => write(DATA_FILES.column(place), deflateSync(values)));
  writeJson(DATA_FILES.cellNames, kept.cellNames);
  const names = kept.geneNames;
  const ids = kept.geneIds.map((id, gene) => (id === names[gene] ? "" : id));
  writeJson(DATA_FILES.geneIndex, { names, ids, packStarts: await writePacks(kept, write) } satisfies GeneIndex);
}

/** Gives the first gene of each pack. */
async function writePacks(kept: KeptCells, write: WriteFile): Promise<number[]> {
  const room = Math.max(PACK_BYTES.least, PACK_BYTES.perCell * kept.cellNames.length);
  const starts = [0];
  let records: Uint8Array[] = [];
  let bytes = 0;
  function flush(): void {
    // Nothing in a record repeats but by chance, and searching for repeats would take most of the time.
    write(DATA_FILES.pack(starts.length - 1), deflateSync(Buffer.concat(records), { strategy: constants.Z_RLE }));
    [records, bytes] = [[], 0];
  }
  await kept.eachGene((gene, rows, expression) => {
    const record = encodeGene(rows, expression);
    if (bytes > 0 && bytes + record.length > room) {
      flush();
      starts.push(gene);
    }
    records.push(record);
    bytes += record.length;
  });
  flush();
  return starts;
}
