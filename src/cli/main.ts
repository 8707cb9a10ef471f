#!/usr/bin/env node
// The `eigengene` command.
import { Command } from "commander";
import { version } from "#generated/version";
import { addCellsCommand } from "./cells/command.js";
import { writeError } from "./messages.js";

const program = new Command("eigengene")
  .description("R's statistics and scanpy's single-cell analysis.")
  .version(version)
  .configureOutput({ outputError: writeError });

addCellsCommand(program);

await program.parseAsync();
