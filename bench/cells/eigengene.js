import { analyzeCells } from "../../build/node/cells.js";
import { init } from "../library.js";
import { report } from "./report.js";

const [folder, embedding] = process.argv.slice(2);
await init({ threads: 2 });
const { cellNames, clusters, seconds } = await analyzeCells(folder, { embedding });
report(cellNames, clusters.cluster, seconds);
