// Reading files, and the passes over cells. Only "eigengene/io" and "eigengene/cells" use these.

export { crc32 } from "../inflate/checksums";
export { decodeChunks } from "../inflate/chunks";
export { gunzip } from "../inflate/gzip";
export { countLines, parseMarket } from "../parse/market";
export { expandRuns, gatherNonZeros } from "../parse/slices";

export { dealEntries, packBlocks, unpackBlock } from "../cells/pack";
export { copyPicked, countPicked } from "../cells/pick";
export { expressCells, joinExpression, measureCells, sumGeneMoments, surveyCells } from "../cells/passes";
export { projectPairs } from "../cells/doublets";
export { assignSoftly, reweigh, toDirections } from "../cells/harmony";
export { sumGroups } from "../cells/groups";
export { cutCells, joinStripes } from "../cells/cut";
export { fillStripe, rankGenes } from "../cells/markers";
