// Fetches the parts of a published study, each only when it is wanted.
import type { Factor, Matrix } from "../../core/index.js";
import { decodeGene } from "../genes.js";
import { DATA_FILES, type GeneIndex, type Manifest, MANIFEST_NAME } from "../manifest.js";
import { decodePoints } from "../points.js";

export class SiteFiles {
  readonly manifest: Manifest;
  private index?: Promise<GeneIndex>;

  private constructor(manifest: Manifest) {
    this.manifest = manifest;
  }

  static async open(): Promise<SiteFiles> {
    // The one file whose name stays when a study is published again.
    return new SiteFiles(await fetchFile(MANIFEST_NAME, (response) => response.json(), { cache: "no-cache" }));
  }

  async points(place: number): Promise<Matrix> {
    return decodePoints(await this.bytes(DATA_FILES.map(place)));
  }

  async column(place: number): Promise<Factor | Float32Array> {
    const { levels } = this.manifest.columns[place];
    const bytes = await this.bytes(DATA_FILES.column(place));
    return levels ? { kind: "factor", levels, codes: new Int32Array(new Int16Array(bytes)) } : new Float32Array(bytes);
  }

  /** All who ask share one request, and one that has failed is made again. */
  geneIndex(): Promise<GeneIndex> {
    return (this.index ??= this.json<GeneIndex>(DATA_FILES.geneIndex).catch((error) => {
      this.index = undefined;
      throw error;
    }));
  }

  async expression(gene: number): Promise<Float64Array> {
    const { packStarts } = await this.geneIndex();
    const pack = packStarts.findLastIndex((start) => start <= gene);
    return decodeGene(await this.bytes(DATA_FILES.pack(pack)), gene - packStarts[pack], this.manifest.cells);
  }

  cellNames(): Promise<string[]> {
    return this.json(DATA_FILES.cellNames);
  }

  private async json<Value>(name: string): Promise<Value> {
    return JSON.parse(new TextDecoder().decode(await this.bytes(name)));
  }

  private bytes(name: string): Promise<ArrayBuffer> {
    const inflate = ({ body }: Response): Promise<ArrayBuffer> =>
      new Response(body?.pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
    return fetchFile(`${this.manifest.data}/${name}`, inflate);
  }
}

async function fetchFile<Value>(
  path: string,
  read: (response: Response) => Promise<Value>,
  options?: RequestInit,
): Promise<Value> {
  function fail(reason: string): never {
    throw new Error(`${path} ${reason}. Reload the page. If that does not help, the site must be uploaded again.`);
  }
  const response = await fetch(path, options).catch(() => fail("could not be fetched"));
  if (!response.ok) fail(`could not be fetched (status ${response.status})`);
  return read(response).catch(() => fail("is damaged or incomplete"));
}
