#!/usr/bin/env node
// The `eigengene` command.
import { isShortOfAddresses, restartWithFewAddresses } from "./address-space.js";
import { createProgram } from "./program.js";
import { guardStandardStreams } from "./standard-streams.js";

guardStandardStreams();
if (isShortOfAddresses()) await restartWithFewAddresses();
else await (await createProgram(process.argv[2])).parseAsync();
