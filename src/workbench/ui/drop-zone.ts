import { box, button, type Child, element, hint } from "./element.js";

export interface DropZoneOptions {
  title: string;
  /** The kinds of file that are welcome. */
  description: string;
  /** Whether folders are taken. A file from one has its path, such as "run/hg19/genes.tsv", as its name. */
  folders?: boolean;
  /** More buttons, after those that choose files. */
  actions?: Child[];
  /** Gets at least one file, or the reason why there is none. */
  onFiles(files: Promise<File[]>): void;
}

/** More than a Zarr store of a million cells has. A drop of a whole disk by mistake stops here. */
const MOST_FILES = 50_000;

/** A place to drop files, with buttons that choose them. */
export function dropZone({ title, description, folders, actions = [], onFiles }: DropZoneOptions): HTMLElement {
  const onChosen = (files: File[]): void => onFiles(Promise.resolve(files));
  const buttons = [
    fileButton(folders ? "Choose files" : "Choose a file", { multiple: folders ?? false }, onChosen),
    folders && fileButton("Choose a folder", { multiple: true, webkitdirectory: true }, onChosen),
  ];
  const zone = box("drop-zone", element("h2", {}, title), hint(description), box("row", ...buttons, ...actions));
  takeDrops(zone, { folders, onFiles });
  return zone;
}

/** A button that asks for files. `onChosen` gets at least one. */
export function fileButton(
  label: string,
  kind: Partial<Pick<HTMLInputElement, "multiple" | "webkitdirectory">>,
  onChosen: (files: File[]) => void,
): HTMLElement {
  const input = element("input", { type: "file", hidden: true, ...kind });
  input.onchange = () => {
    const files = [...(input.files ?? [])].map((file) => renamed(file, file.webkitRelativePath || file.name));
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
    if (files.length > 0) onChosen(files);
  };
  const opener = button(label, () => input.click());
  return element("span", {}, input, opener);
}

/** Lets files be dropped anywhere on an element, which has the class `over` while they are held above it. */
export function takeDrops(
  target: HTMLElement,
  { folders, onFiles }: Pick<DropZoneOptions, "folders" | "onFiles">,
): void {
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes("Files") ?? false;
  target.classList.add("takes-drops");
  target.ondragover = (event) => void target.classList.toggle("over", hasFiles(event));
  target.ondragleave = () => target.classList.remove("over");
  target.ondrop = (event) => {
    target.classList.remove("over");
    if (event.dataTransfer && hasFiles(event)) onFiles(droppedFiles(event.dataTransfer, folders));
  };
}

async function droppedFiles({ items }: DataTransfer, folders = false): Promise<File[]> {
  // The items are gone once the event has been handled, so all are taken before the first wait.
  const pending = [...items].map((item) => item.webkitGetAsEntry() ?? item.getAsFile());
  const files: File[] = [];
  for (const entry of pending) {
    if (entry instanceof File) files.push(entry);
    else if (entry?.isFile) files.push(await fileOf(entry as FileSystemFileEntry));
    else if (entry && !folders) throw new Error(`"${entry.name}" is a folder. Drop a file instead.`);
    else if (entry) pending.push(...(await entriesOf(entry as FileSystemDirectoryEntry)));
    if (pending.length > MOST_FILES) throw new Error("That folder holds too many files. Drop only the data's own.");
  }
  if (files.length === 0) throw new Error("That folder is empty.");
  return files;
}

async function fileOf(entry: FileSystemFileEntry): Promise<File> {
  return renamed(await new Promise<File>(entry.file.bind(entry)), entry.fullPath.slice(1));
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  while (entries.length <= MOST_FILES) {
    const batch = await new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    if (batch.length === 0) break;
    entries.push(...batch);
  }
  return entries;
}

/** The bytes are not copied. */
function renamed(file: File, name: string): File {
  return name === file.name ? file : new File([file], name);
}
