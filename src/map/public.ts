export { type CellMap, type CellMapEvents, type CellMapOptions, createCellMap } from "./cell-map.js";
export type { CellMapData } from "./data.js";
export { findMaps, type FindMapsOptions } from "./find-maps.js";
export type { CellSelection } from "./selection.js";
