import { analyzeCells } from "../../build/lib/cells.js";
import { init } from "../library.js";
import { report } from "./report.js";

const [folder, threads, embedding] = process.argv.slice(2);
await init({ threads: Number(threads) });
const { cellNames, clusters, seconds } = await analyzeCells(folder, { recipe: "scanpy", embedding });
report(cellNames, clusters.cluster, seconds);
