import { createCellMap } from "eigengene/map";
import { embedding, genes, types } from "./cells.js";

const place = document.getElementById("map");
const menu = document.querySelector("select");
const status = document.querySelector("[role=status]");
if (!place || !menu || !status) throw new Error("index.html lacks a part of the app.");

const map = createCellMap(place, { embedding, groups: types, groupLabel: "Cell type" });

menu.append(...[...genes.keys()].map((gene) => new Option(gene)));
menu.addEventListener("change", () => map.update({ values: genes.get(menu.value), valueLabel: menu.value }));

map.on("select", ({ cells }) => {
  status.textContent = `Selected cells: ${cells.length}`;
});
