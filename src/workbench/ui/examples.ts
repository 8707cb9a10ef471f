/** A file of the site's folder of examples, under the last part of its path. */
export async function fetchExample(path: string, signal: AbortSignal): Promise<File> {
  const response = await fetch(`examples/${path}`, { signal });
  if (!response.ok) {
    throw new Error(`This site lacks examples/${path}. Copy all that "eigengene copy workbench" writes to it.`);
  }
  return new File([await response.blob()], path.slice(path.lastIndexOf("/") + 1));
}
