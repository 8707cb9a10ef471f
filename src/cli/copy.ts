// `eigengene copy`: static files for a web server of one's own.
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Argument, type Command } from "commander";
import { runAction } from "./action.js";
import { usageError } from "./messages.js";
import { type Files, workbenchFiles, workerFiles } from "./package-files.js";

const PARTS = { workbench: workbenchFiles, worker: workerFiles };

export function addCopyCommand(program: Command): void {
  const what = "the workbench, or the workers' scripts for a page whose policy forbids blob:";
  const command = program
    .command("copy")
    .summary("write the workbench or the workers' scripts for your web server")
    .description("Writes static files to a folder, which any web server can host at any path.")
    .addArgument(new Argument("<part>", what).choices(Object.keys(PARTS)))
    .argument("<folder>", "a new or empty folder");
  command.action((part: keyof typeof PARTS, folder: string) =>
    runAction(command, async () => {
      const files = await PARTS[part]();
      writeFolder(folder, files);
      console.log(`Wrote ${files.size} files to ${folder}.`);
    }),
  );
}

function writeFolder(folder: string, files: Files): void {
  if (folder === "") throw usageError("the folder's name is empty. Name a new folder.");
  try {
    // Hidden files, such as git's, leave a folder empty.
    if (existsSync(folder) && readdirSync(folder).some((name) => !name.startsWith("."))) {
      throw usageError(`${folder} holds files, which could be lost. Remove it, or name a new folder.`);
    }
    for (const [path, content] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), content);
    }
  } catch (error) {
    const { code, syscall } = error as NodeJS.ErrnoException;
    throw syscall ? usageError(`${folder} cannot be written (${code}). Name another folder.`) : error;
  }
}
