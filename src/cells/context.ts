// What a step sees of a study.
import { didYouMean, EigengeneError, findNonFinite, leaveOut, type Matrix, say, type Words } from "../core/index.js";
import { annotationNamed, type Columns } from "../io/index.js";
import { passesOf } from "./passes/pass.js";
import { cellsOfSample, samplesIn } from "./samples.js";
import type { Context, NeighborGraph, Named } from "./step.js";
import { factsOf, STEP_LIST } from "./steps/index.js";
import type { StepRecord, Study } from "./study.js";
import type { View } from "./view.js";

/** Each step whose result is asked for is added to `inputs`. */
export function contextOf(study: Study, caller: string, isStepwise: boolean, inputs = new Set<string>()): Context {
  const { source, whole, records, executor } = study;

  function use(wanted: (record: StepRecord) => unknown): StepRecord | undefined {
    const record = records.findLast(wanted);
    if (record) inputs.add(record.step);
    return record;
  }
  function makerOf(kind: keyof Named, name: string): StepRecord | undefined {
    return use(({ named }) => Object.hasOwn(named[kind] ?? {}, name));
  }
  function view(): View {
    return use(({ narrows }) => narrows)?.view ?? whole;
  }

  function column(name: string, ...remedies: Words[]): Columns[string] {
    view();
    const isOwn = Object.hasOwn(source.cellData, name);
    const clusters = !isOwn && name === "cluster" && use(({ step }) => step === "cluster") && study.clusterColumn();
    if (clusters) return clusters;
    const maker = isOwn ? undefined : makerOf("cellData", name);
    const one = annotationNamed(caller, maker?.named.cellData ?? source.cellData, name, ...remedies);
    return study.narrowed({ cellData: { one } }, maker?.view ?? whole).cellData.one;
  }
  function basis(given?: string): string {
    // Integrating later on changes the usual one.
    if (given === undefined) inputs.add("integrate");
    return given ?? factsOf(study).usualBasis;
  }
  function embedding(name: string): Matrix {
    view();
    const maker = makerOf("embeddings", name);
    const embeddings = maker?.named.embeddings ?? source.embeddings;
    if (!Object.hasOwn(embeddings, name)) {
      const names = Object.keys(embeddings);
      const known =
        names.length > 0
          ? say`${didYouMean(name, names)} It has ${{ names }}.`
          : " It has none at all; an AnnData or loom file may.";
      throw new EigengeneError("invalid-argument", caller, say`the source has no embedding ${{ name }}.${known}`, [
        say`${leaveOut("basis")} to use the principal components`,
      ]);
    }
    const points = study.narrowed({ embeddings: { one: embeddings[name] } }, maker?.view ?? whole).embeddings.one;
    if (maker || findNonFinite(points.data) < 0) return points;
    const problem = say`the embedding ${{ name }} has no place for some of the kept cells.`;
    throw new EigengeneError("non-finite", caller, problem, ["use another", "leave those cells out of the source"]);
  }

  return {
    ...passesOf(caller, executor),
    isStepwise,
    view,
    column,
    columnNames: () => Object.keys(source.cellData),
    basis,
    embedding,
    graph: (name) => makerOf("graphs", name)?.named.graphs?.[name] as NeighborGraph,
    resultOf(step) {
      const record = use((record) => STEP_LIST.some(([name, entry]) => name === record.step && entry === step));
      return (record && study.resultOf(record.step)) as never;
    },
    pass: (pass, parameters, cells = view()) => executor.run(caller, cells, pass, parameters),
    eachSample(work, cells, inputOf, take) {
      const jobs = samplesIn(cells).map((sample) => ({
        cells: sample.rows.length,
        prepare: () => ({ view: cellsOfSample(cells, sample), input: inputOf(sample) }),
        take: (value: Parameters<typeof take>[0]) => take(value, sample),
      }));
      return executor.each(caller, work, jobs);
    },
  };
}
