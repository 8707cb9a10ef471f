// The menu of annotations and the search for a gene, which take turns to colour the map.
import { isFactor } from "../../core/index.js";
import type { CellMap, CellMapData } from "../../map/index.js";
import type { SiteFiles } from "./files.js";
import { findTypedGene, suggestGenes } from "./search.js";
import { createLoader } from "./status.js";

const menu = document.querySelector("#annotation") as HTMLSelectElement;
const search = document.querySelector("#gene") as HTMLInputElement;
const suggestions = document.querySelector("#suggestions") as HTMLDataListElement;

/** The change to a map that colours it by a column. */
export async function columnColors(files: SiteFiles, place: number): Promise<Partial<CellMapData>> {
  const [{ name }, column] = [files.manifest.columns[place], await files.column(place)];
  return isFactor(column)
    ? { groups: column, groupLabel: name, values: undefined }
    : { values: column, valueLabel: name };
}

async function geneColors(files: SiteFiles, typed: string): Promise<Partial<CellMapData>> {
  const index = await files.geneIndex();
  const gene = findTypedGene(index, typed);
  return { values: await files.expression(gene), valueLabel: index.names[gene] };
}

export function offerColors(files: SiteFiles, map: CellMap): void {
  const { columns } = files.manifest;
  // It is chosen while a gene is shown, so that choosing the same annotation again is a change.
  const none = Object.assign(new Option("None"), { hidden: true, disabled: true });
  menu.append(...columns.map(({ name }) => new Option(name)), none);
  menu.disabled = columns.length === 0;
  const load = createLoader(menu);

  function recolor(colors: Promise<Partial<CellMapData>>, isGene: boolean): void {
    const typed = search.value;
    function show(data: Partial<CellMapData>): void {
      map.update(data);
      const gene = isGene ? (data.valueLabel ?? "") : "";
      if (isGene) none.selected = true;
      // The reader may have started on the next name while this was on its way.
      if (search.value === typed) search.value = gene;
      noteInAddress(gene);
    }
    void load(() => colors, show);
  }
  function chooseGene(typed: string | null): void {
    if (typed) recolor(geneColors(files, typed), true);
  }
  menu.onchange = () => recolor(columnColors(files, menu.selectedIndex), false);
  search.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    chooseGene(search.value.trim());
  });
  search.oninput = (event) => {
    const isSuggestion = !(event instanceof InputEvent) || event.inputType === "insertReplacementText";
    if (isSuggestion) chooseGene(search.value.trim());
    else void suggest(files);
  };
  const followAddress = (): void => chooseGene(new URLSearchParams(location.hash.slice(1)).get("gene"));
  addEventListener("hashchange", followAddress);
  followAddress();
  void suggest(files);
}

async function suggest(files: SiteFiles): Promise<void> {
  // A search fetches the list again, and says why that fails.
  const index = await files.geneIndex().catch(() => undefined);
  if (index) suggestions.replaceChildren(...suggestGenes(index, search.value.trim()).map((name) => new Option(name)));
}

/** The address names the gene, so that it can be passed on. */
function noteInAddress(gene: string): void {
  const hash = gene && `#${new URLSearchParams({ gene })}`;
  history.replaceState(null, "", location.pathname + location.search + hash);
}
