import { analyzeCells } from "../../build/node/cells/index.js";
import { init } from "../library.js";
import { report } from "./report.js";

await init({ threads: 2 });
const { cellNames, clusters, seconds } = await analyzeCells(process.argv[2], { clusters: "kmeans", k: 12 });
report(cellNames, clusters.cluster, seconds);
