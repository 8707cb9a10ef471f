import { createCellMap } from "eigengene/map";
import { embedding, genes, types } from "./cells.js";

const map = createCellMap(document.querySelector("#map"), { embedding, groups: types, groupLabel: "Cell type" });

const menu = document.querySelector("select");
menu.append(...[...genes.keys()].map((gene) => new Option(gene)));
menu.addEventListener("change", () => map.update({ values: genes.get(menu.value), valueLabel: menu.value }));

map.on("select", ({ cells }) => {
  document.querySelector("[role=status]").textContent = `Selected cells: ${cells.length}`;
});
