// An HDF5 file as a store.
import type { CompoundMember, Metadata } from "h5wasm";
import { ElementCode } from "#generated/kernels";
import { EigengeneError } from "../../core/index.js";
import type { OpenFile } from "../source/slices.js";
import { invalidStore, type Store, type StoredArray, type StoredNode, type StoredValues } from "../store/store.js";
import { loadChunks } from "./chunks.js";
import { decodeElements, recordField, numberName, elementKind } from "./elements.js";
import { FILTER, SUPERBLOCK_BYTES } from "./encode.js";
import { checked, type Library, loadLibrary, mountFile } from "./library.js";
import { findPlaces, type ChunkPlaces } from "./places.js";

/** Those two, and Fletcher-32, szip, n-bit, scale-offset and LZF. */
const KNOWN_FILTERS = [FILTER.deflate, FILTER.shuffle, 3, 4, 5, 6, 32000];

const ROOT = "/";

export async function openHdf5(caller: string, name: string, file: OpenFile): Promise<Store> {
  return new Hdf5Store(caller, name, await loadLibrary(), file);
}

/** Our writer follows the superblock with a heap of strings. HDF5's own library puts the root's header there. */
function startsWithHeap(file: OpenFile): boolean {
  const signature = new Uint8Array(4);
  if (file.size >= SUPERBLOCK_BYTES + signature.length) file.readInto(signature, SUPERBLOCK_BYTES);
  return String.fromCharCode(...signature) === "GCOL";
}

/** The library's calls return a negative number when they fail. */
function succeeded<Status extends number | bigint>(status: Status): Status {
  if (status < 0) throw new Error("the HDF5 library failed");
  return status;
}

/** A table of records, as AnnData wrote before 0.7, appears as a group with an array for each field. */
class Hdf5Store implements Store {
  readonly caller: string;
  readonly name: string;
  readonly isOwn: boolean;
  private readonly library: Library;
  private readonly file: OpenFile;
  private readonly mountPath: string;
  private readonly id: bigint;

  constructor(caller: string, name: string, library: Library, file: OpenFile) {
    this.caller = caller;
    this.name = name;
    this.isOwn = startsWithHeap(file);
    this.library = library;
    this.file = file;
    this.mountPath = mountFile(library, file);
    try {
      this.id = this.call("its header", () =>
        succeeded(library.open(this.mountPath, library.H5F_ACC_RDONLY, false, -1, -1)),
      );
    } catch (error) {
      library.FS.unlink(this.mountPath);
      throw error;
    }
  }

  close(): void {
    this.library.FS.unlink(this.mountPath);
    this.call("its header", () => this.library.close_file(this.id));
  }

  async get(path: string): Promise<StoredNode | undefined> {
    const { library, id } = this;
    const attribute = (name: string): unknown => this.attribute(path, name);
    const parent = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    if (parent !== "" && this.typeAt(parent) !== library.H5G_GROUP) return this.field(parent, path);

    const type = this.typeAt(path);
    if (type === library.H5G_GROUP) {
      const names = async (): Promise<string[]> => this.call(path, () => library.get_names(id, ROOT + path, false));
      return { kind: "group", path, attribute, names };
    }
    if (type !== library.H5G_DATASET) return undefined;
    const dataset = this.describe(path);
    const fields = dataset.compound_type?.members.map(({ name }) => name);
    if (fields) return { kind: "group", path, attribute, names: async () => fields };
    const elements = elementKind(dataset);
    if (!elements || !dataset.shape) return { kind: "other", path, attribute };
    return {
      kind: "array",
      path,
      attribute,
      type: elements,
      shape: dataset.shape,
      chunks: dataset.chunks ?? undefined,
      read: async (start, count) =>
        this.read(path, dataset, start, count, (bytes) => decodeElements(library, bytes, dataset)),
      load: this.loaderOf(path, dataset),
    };
  }

  /** Whatever it cannot read, `read` can, or says what is wrong with the file. */
  private loaderOf(path: string, dataset: Metadata): StoredArray["load"] {
    const { library, id, file } = this;
    const { shape, size: elementBytes, littleEndian } = dataset;
    const element = ElementCode[numberName(dataset) as keyof typeof ElementCode] as ElementCode | undefined;
    if (element === undefined || !littleEndian || !shape || shape.length > 2) return undefined;
    let places: ChunkPlaces | undefined;
    let filters: number[];
    let hasFailed = false;
    return (scope, box) => {
      if (hasFailed) return undefined;
      try {
        filters ??= this.call(path, () => library.get_dataset_filters(id, ROOT + path)).map((filter) => filter.id);
        const [isShuffled, isDeflated] = [filters[0] === FILTER.shuffle, filters.at(-1) === FILTER.deflate];
        if (filters.length > Number(isShuffled) + Number(isDeflated)) return undefined;
        places ??= findPlaces(file, this.addressOf(path), shape, elementBytes);
        return loadChunks(scope, file, places, { element, elementBytes, isShuffled, isDeflated }, box);
      } catch (error) {
        if (error instanceof EigengeneError) throw error;
        hasFailed = true;
        return undefined;
      }
    };
  }

  /** A reference to an object is the address of its header. */
  private addressOf(path: string): number {
    const reference = this.call(path, () => this.library.create_object_reference(this.id, ROOT + path));
    return Number(new BigUint64Array(Uint8Array.from(reference).buffer)[0]);
  }

  private field(table: string, path: string): StoredNode | undefined {
    if (this.typeAt(table) !== this.library.H5G_DATASET) return undefined;
    const dataset = this.describe(table);
    const isMeant = ({ name }: CompoundMember): boolean => `${table}/${name}` === path;
    const member = dataset.compound_type?.members.find(isMeant);
    if (!member) return undefined;
    const element = member.array_type ?? member;
    const inner = member.array_type?.shape ?? [];
    const type = elementKind(element);
    const attribute = (): undefined => undefined;
    if (!type || dataset.shape?.length !== 1) return { kind: "other", path, attribute };
    const extract = (records: Uint8Array): StoredValues =>
      decodeElements(this.library, recordField(records, dataset.size, member.offset, member.size), element);
    return {
      kind: "array",
      path,
      attribute,
      type,
      shape: [...dataset.shape, ...inner],
      // A record is never cut, so a box always has all of the field.
      chunks: [dataset.chunks?.[0] ?? 1, ...inner],
      read: async ([start], [count]) => this.read(table, dataset, [start], [count], extract),
    };
  }

  private typeAt(path: string): number {
    const type = this.call(path, () => this.library.get_type(this.id, ROOT + path));
    if (type !== this.library.H5G_LINK && type !== this.library.H5G_UDLINK) return type;
    throw this.keptElsewhere(path);
  }

  private describe(path: string): Metadata {
    return this.call(path, () => this.library.get_dataset_metadata(this.id, ROOT + path));
  }

  private keptElsewhere(path: string): Error {
    return invalidStore(this, `has only a link to its ${path}`, "save it with its data in the one file");
  }

  private attribute(path: string, name: string): unknown {
    const { library, id } = this;
    const place = ROOT + path;
    if (!this.call(path, () => library.get_attribute_names(id, place)).includes(name)) return undefined;
    const element = this.call(path, () => library.get_attribute_metadata(id, place, name));
    if (!element.shape || !elementKind(element)) return undefined;
    const values = this.call(path, () =>
      this.withBuffer(element.size * element.total_size, (address, bytes) => {
        succeeded(library.get_attribute_data(id, place, name, address));
        const values = decodeElements(library, bytes(), element);
        if (element.vlen) library.reclaim_vlen_memory(id, place, name, address);
        return values;
      }),
    );
    return element.shape.length === 0 ? values[0] : [...values];
  }

  private read(
    path: string,
    dataset: Metadata,
    start: number[],
    count: number[],
    convert: (bytes: Uint8Array<ArrayBuffer>) => StoredValues,
  ): StoredValues {
    const { library, id } = this;
    const place = ROOT + path;
    // The library reads a virtual dataset whose files it cannot find as zeros.
    if (dataset.virtual_sources?.length) throw this.keptElsewhere(path);
    if (count.includes(0)) return convert(new Uint8Array(0));
    const filters = this.call(path, () => library.get_dataset_filters(id, place));
    const unknown = filters.find((filter) => !KNOWN_FILTERS.includes(filter.id));
    if (unknown) {
      const problem = `has its ${path} compressed with HDF5 filter ${unknown.id}, which cannot be decoded`;
      throw invalidStore(this, problem, "save it with gzip, LZF or no compression");
    }

    const [lengths, offsets, strides] = [count, start, count.map(() => 1)].map((numbers) => numbers.map(BigInt));
    // A lone number has no box to select.
    const box = count.length > 0 ? ([lengths, offsets, strides] as const) : ([null, null, null] as const);
    const size = count.reduce((product, length) => product * length, dataset.size);
    return this.call(path, () =>
      this.withBuffer(size, (address, bytes) => {
        succeeded(library.get_dataset_data(id, place, box[0], box[1], box[2], address));
        const values = convert(bytes());
        const hasStrings = dataset.vlen || dataset.compound_type?.members.some(({ vlen }) => vlen);
        if (hasStrings) library.reclaim_vlen_memory_count(id, place, "", address, lengths);
        return values;
      }),
    );
  }

  /** Lends zeroed memory of the library's. `bytes` copies it out. */
  private withBuffer(
    size: number,
    use: (address: bigint, bytes: () => Uint8Array<ArrayBuffer>) => StoredValues,
  ): StoredValues {
    const { library } = this;
    const address = size < library.MAXIMUM_MEMORY ? library._malloc(size + 1) : 0;
    if (address === 0) throw new Error(`a piece of ${size} bytes does not fit in memory`);
    try {
      library.HEAPU8.fill(0, address, address + size);
      return use(BigInt(address), () => library.HEAPU8.slice(address, address + size));
    } finally {
      library._free(address);
    }
  }

  private call<Result>(place: string, call: () => Result): Result {
    try {
      return checked(this.library, call);
    } catch (error) {
      throw invalidStore(
        this,
        `is truncated or damaged: ${place || "its root"} cannot be read (${(error as Error).message})`,
      );
    }
  }
}
