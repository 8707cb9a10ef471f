// The cells' quality, and the filters to set on it before an analysis.
import type { CellReview, FilterOptions } from "eigengene/cells";
import { plotHistogram, type PlotHistogramOptions } from "eigengene/plot";
import { box, card, element, fill, hint } from "../ui/element.js";
import { checkboxField, type Choice, form, numberField, selectField, submitButton } from "../ui/fields.js";
import { diagnosticMessages } from "../ui/messages.js";
import { quantityOf, shortNumber } from "../ui/numbers.js";
import { ANALYSIS_FIELDS, FILTER_FIELDS, FITTED, INTEGRATE, INTEGRATE_BY, SAMPLES_BY } from "./fields.js";
import type { Counts } from "./source.js";
import { varyingColumns } from "./study/design.js";
import { sampleQualityParts } from "./study/sample-quality.js";
import { analysisWarnings } from "./warnings.js";

export interface AnalysisPlan {
  filters: FilterOptions;
  /** The options of `openCells` that the user has changed. */
  opening: { samplesBy?: string; integrate?: false; integrateBy?: string };
}

/** What the browser checks as a number is typed. */
const BOUNDS: Record<string, { min: number; max?: number; step?: number }> = {
  minGenes: { min: 1, step: 1 },
  maxPercentMito: { min: 0, max: 100 },
  minCells: { min: 0, step: 1 },
};

const PLOT = { width: 400, height: 250, density: false, yLabel: "Cells" };

/** So that a number is typed out before its plot is drawn again. */
const TYPING_MILLISECONDS = 250;

export function qualityScreen(
  { data, quality, review }: Counts,
  status: HTMLElement,
  onAnalyse: (plan: AnalysisPlan) => void,
): HTMLElement {
  const { qc, mitoGenes } = quality;
  const samples = sampleFields(Object.keys(data.cellData), review);
  const hasMito = mitoGenes.length > 0;
  const fields = Object.fromEntries(
    FILTER_FIELDS.map(({ name, label, usual }) => [name, numberField(label, usual, BOUNDS[name])]),
  );
  const { minGenes, maxPercentMito } = fields;
  minGenes.control.valueAsNumber = review.defaultMinGenes;
  const analyse = submitButton("Analyse");
  const verdict = element("p", { className: "verdict", role: "status" });
  const [genesPlot, countsPlot, mitoPlot] = [box("figure"), box("figure"), box("figure")];

  // A barcode without counts has no place on a logarithmic axis.
  const genes = qc.genesDetected.filter((count) => count > 0);
  const counts = qc.totalCounts.filter((count) => count > 0);

  function filters(): Record<string, number> {
    return Object.fromEntries(Object.entries(fields).map(([name, { control }]) => [name, control.valueAsNumber]));
  }
  function countKept(): void {
    const limits = filters();
    const passes = (detected: number, cell: number): boolean =>
      detected >= limits.minGenes && !(qc.percentMito[cell] > limits.maxPercentMito);
    const kept = qc.genesDetected.filter(passes).length;
    const remedy = kept === 0 ? ". Loosen the filters" : "";
    verdict.textContent = `${shortNumber(kept)} of ${quantityOf(qc.genesDetected.length, "cell")} pass${remedy}`;
    analyse.disabled = kept === 0;
  }
  function follow(control: HTMLInputElement, redraw: (limit: number) => void): void {
    let timer: number | undefined;
    control.oninput = () => {
      clearTimeout(timer);
      if (!control.validity.valid) return;
      countKept();
      timer = setTimeout(redraw, TYPING_MILLISECONDS, control.valueAsNumber);
    };
    setTimeout(redraw, 0, control.valueAsNumber);
  }

  countKept();
  follow(minGenes.control, (min) => draw(genesPlot, genes, { xLabel: "Genes detected", log: true, min }));
  setTimeout(() => draw(countsPlot, counts, { xLabel: "Total counts", log: true }));
  if (hasMito) {
    follow(maxPercentMito.control, (limit) =>
      draw(mitoPlot, qc.percentMito, { xLabel: "Mitochondrial %", max: limit < FITTED ? limit : undefined }),
    );
  }

  const shown = Object.values(fields).map((field) => (hasMito || field !== maxPercentMito) && field.element);
  const submit = (): void => onAnalyse({ filters: withFitted(filters()), opening: samples.opening() });
  const filtering = card(
    "Quality and filters",
    hint(
      "Barcodes with few genes are mostly empty droplets. Of those that pass, the analysis also leaves out empty droplets and doublets. ",
      hasMito
        ? `A high mitochondrial share marks damaged cells. At ${FITTED}, the limit is fitted to each sample.`
        : "No gene is known to be mitochondrial, so there is no such filter.",
    ),
    ...diagnosticMessages(analysisWarnings(data), ANALYSIS_FIELDS),
    box("histograms", genesPlot, countsPlot, hasMito && mitoPlot),
    form(submit, ...shown, ...samples.elements, box("row", verdict, analyse)),
    status,
  );
  const bySample = review.table.sample.length > 1 && card("Quality by sample", ...sampleQualityParts(quality, review));
  return box("stack", filtering, bySample);
}

function sampleFields(
  annotations: string[],
  review: CellReview,
): { elements: HTMLElement[]; opening(): AnalysisPlan["opening"] } {
  const count = review.table.sample.length;
  const found: Choice = ["", count > 1 ? `As found (${shortNumber(count)})` : "All one sample"];
  const none: Choice[] = count > 1 ? [["none", "All one sample"]] : [];
  const samplesBy = selectField(SAMPLES_BY.label, [found, ...annotations, ...none]);
  const integrate = checkboxField(INTEGRATE.label, true);
  const batches = [...varyingColumns(review).keys()];
  const integrateBy = selectField(INTEGRATE_BY.label, [["", "Sample"], ...batches]);
  function showIntegrate(): void {
    const { value } = samplesBy.control;
    integrate.element.hidden = value === (count > 1 ? "none" : "");
    // The columns describe the samples that were found, and no others.
    integrateBy.element.hidden = value !== "" || !integrate.control.checked || batches.length === 0;
  }
  samplesBy.control.onchange = integrate.control.onchange = showIntegrate;
  showIntegrate();
  return {
    elements: annotations.length > 0 ? [samplesBy.element, integrate.element, integrateBy.element] : [],
    opening: () => ({
      ...(samplesBy.control.value !== "" && { samplesBy: samplesBy.control.value }),
      ...(!integrate.control.checked && { integrate: false }),
      ...(!integrateBy.element.hidden &&
        integrateBy.control.value !== "" && { integrateBy: integrateBy.control.value }),
    }),
  };
}

function withFitted({ maxPercentMito, ...limits }: Record<string, number>): FilterOptions {
  return maxPercentMito < FITTED ? { ...limits, maxPercentMito } : limits;
}

function draw(place: HTMLElement, values: Int32Array | Float64Array, options: PlotHistogramOptions): void {
  if (values.length > 0) fill(place, plotHistogram(values, { ...PLOT, ...options }));
}
