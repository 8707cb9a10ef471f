// Packs the library and installs it in an empty app, once for all the tests of this folder: `inject("app")` is its path.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installApp, packTarball } from "../support/install.js";

export default function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), "eigengene-"));
  const tarball = packTarball(folder);
  project.provide("tarball", tarball);
  project.provide("app", installApp(folder, tarball));
  return () => rmSync(folder, { recursive: true, force: true });
}
