// For the command that writes a site. The page that reads one is in page/.
export { encodeGene } from "./genes.js";
export { type ColumnEntry, DATA_FILES, type GeneIndex, type Manifest, MANIFEST_NAME } from "./manifest.js";
export { encodePoints, isPlaced } from "./points.js";
