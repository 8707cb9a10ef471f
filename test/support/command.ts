import { Readable } from "node:stream";
import { vi } from "vitest";
import { createProgram } from "../../src/cli/program.js";

/** Splits a command line as a shell does, at spaces outside double quotes. */
const wordsOf = (line) => line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));

/** Runs `eigengene` within this process, which saves starting one. It gives what `runNode` gives. */
export async function runCommand(line, { cwd, input = "" }) {
  const output = { stdout: "", stderr: "" };
  const spies = [
    vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]) as never),
    vi.spyOn(process.stdout, "write").mockImplementation((text) => Boolean((output.stdout += text))),
    vi.spyOn(console, "log").mockImplementation((text) => (output.stdout += `${text}\n`)),
    vi.spyOn(console, "error").mockImplementation((text) => (output.stderr += `${text}\n`)),
  ];
  const home = process.cwd();
  process.chdir(cwd);
  try {
    await (await createProgram()).parseAsync(wordsOf(line), { from: "user" });
    return { ...output, status: process.exitCode ?? 0 };
  } finally {
    process.exitCode = undefined;
    process.chdir(home);
    for (const spy of spies) spy.mockRestore();
  }
}
