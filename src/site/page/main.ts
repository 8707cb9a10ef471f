// The page that `eigengene publish` writes. Names from the study reach it only as text.
import { countOf } from "../../core/index.js";
import { type CellMap, type CellMapData, createCellMap } from "../../map/index.js";
import { columnColors, offerColors } from "./coloring.js";
import { SiteFiles } from "./files.js";
import { createLoader } from "./status.js";

const find = <Found extends HTMLElement>(selector: string): Found => document.querySelector(selector) as Found;

async function openSite(): Promise<{ files: SiteFiles; data: CellMapData }> {
  const files = await SiteFiles.open();
  const { title, cells, genes, columns } = files.manifest;
  document.title = find("h1").textContent = title;
  find("#size").textContent = `${countOf(cells, "cell")} × ${countOf(genes, "gene")}`;
  const [embedding, colors] = await Promise.all([files.points(0), columns.length > 0 ? columnColors(files, 0) : {}]);
  return { files, data: { ...colors, embedding } };
}

function offerMaps(files: SiteFiles, map: CellMap): void {
  const menu = find<HTMLSelectElement>("#layout");
  menu.append(...files.manifest.maps.map((name) => new Option(name)));
  find("#layouts").hidden = menu.length < 2;
  const load = createLoader(menu);
  function show(embedding: CellMapData["embedding"]): void {
    map.update({ embedding });
    map.fit();
  }
  menu.onchange = () => load(() => files.points(menu.selectedIndex), show);
}

function offerSelection(files: SiteFiles, map: CellMap): void {
  const [button, load] = [find<HTMLButtonElement>("#save"), createLoader()];
  map.on("select", ({ cells }) => {
    button.disabled = cells.length === 0;
    button.textContent = `Save the names of ${button.disabled ? "selected cells" : countOf(cells.length, "cell")}`;
  });
  function save(names: string[]): void {
    const text = Array.from(map.selection.cells, (cell) => `${names[cell]}\n`).join("");
    const link = Object.assign(document.createElement("a"), { download: "cells.txt" });
    link.href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
    link.click();
  }
  button.onclick = () => load(() => files.cellNames(), save);
}

await createLoader()(openSite, ({ files, data }) => {
  find("form").hidden = false;
  const map = createCellMap(find("#map"), data, { tools: find("#tools") });
  offerMaps(files, map);
  offerSelection(files, map);
  offerColors(files, map);
});
