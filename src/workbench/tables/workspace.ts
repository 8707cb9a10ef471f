// An open file: how it is read, what it holds, and its analyses.
import { type Overview, surveyTable } from "eigengene/analyses";
import type { EigengeneWorker } from "eigengene/worker";
import { download } from "../ui/download.js";
import { dropZone } from "../ui/drop-zone.js";
import { box, button, card, element, fill, hint } from "../ui/element.js";
import { checkboxField, form, submitButton } from "../ui/fields.js";
import { quantityOf } from "../ui/numbers.js";
import { type Supervision, TaskRunner } from "../ui/task.js";
import { advice, type ControlsFor, errorAdvice } from "./advice.js";
import { AnalysisPanel, type PanelState } from "./analysis-panel.js";
import { questionFields } from "./form.js";
import { RemedyHistory } from "./history.js";
import { preview } from "./preview.js";
import { FormQuestions } from "./questions.js";
import {
  askReader,
  askSamples,
  askSheet,
  fileControls,
  likelySampleSheet,
  newReading,
  readerOptions,
  type Reading,
  readingControls,
  SAMPLE_SHEET,
  SWAP,
  TX2GENE,
} from "./reading.js";
import type { Control } from "./remedies.js";

export interface OpenedFiles {
  file: File;
  samples?: File;
  /** Where the file is a sheet of the samples' own files: all that came with it, and the table of transcripts among those. */
  companions?: File[];
  tx2gene?: File;
}

export class Workspace {
  readonly element: HTMLElement;
  private readonly task = new TaskRunner({}, (error) => errorAdvice(error, this.controls()));
  private readonly history = new RemedyHistory();
  private readonly size = hint();
  private readonly notes = box("notes");
  private readonly swap = checkboxField(SWAP);
  private readonly sheet = box("fields");
  private readonly sampleSheet = box("stack");
  private readonly reader = box("");
  private readonly analysis = box("");
  private readonly output = box("stack");
  private readonly worker: EigengeneWorker;
  private readonly main: Reading;
  private readonly choices: PanelState;
  private samples?: Reading;
  private tx2gene?: File;
  private transpose?: boolean;
  private panel?: AnalysisPanel;

  /** The files of an example can be saved, for its code to read. */
  constructor(
    worker: EigengeneWorker,
    { file, samples, companions, tx2gene }: OpenedFiles,
    choices: PanelState,
    { isExample, onClose }: { isExample: boolean; onClose(): void },
  ) {
    this.worker = worker;
    this.main = newReading(file, companions);
    this.tx2gene = tx2gene;
    this.samples = samples && newReading(samples);
    this.choices = choices;
    this.task.isRevealed = true;
    this.swap.control.onchange = () => {
      this.transpose = this.swap.control.checked;
      void this.read();
    };
    const close = (): void => {
      this.task.cancel();
      this.panel?.cancel();
      onClose();
    };
    const files = isExample ? [file, samples].filter((each) => each !== undefined) : [];
    const source = card(
      file.name,
      box("row spread", this.size, button("Open another", close, "quiet")),
      this.notes,
      this.sheet,
      this.swap.element,
      this.sampleSheet,
      element("details", {}, element("summary", {}, "Reading options"), this.reader),
      files.length > 0 &&
        box(
          "row saving",
          ...files.map((file) => button(`Save ${file.name}`, () => download(file.name, file), "quiet")),
        ),
    );
    this.element = box(
      "workspace",
      box("stack", source, this.analysis),
      box("stack", this.history.element, box("stack reading", this.task.element), this.output),
    );
    this.showQuestions();
  }

  /** Reads the file as the user now wants it. It gives the panel of analyses, unless the reading failed. */
  async read(): Promise<AnalysisPanel | undefined> {
    this.panel?.cancel();
    for (const part of [this.size, this.notes, this.analysis, this.output]) fill(part);
    const retry = button("Read the file", () => void this.read());
    const table = await this.task.run("Reading", (supervision) => this.survey(supervision), retry);
    if (!table) return undefined;
    this.panel = new AnalysisPanel(this.worker, table, this.choices, (own) => this.controls(own));
    this.show(table, this.panel);
    return this.panel;
  }

  private async survey(supervision: Supervision): Promise<Overview> {
    const { worker, main, samples, tx2gene, transpose } = this;
    for (const reading of [main, samples]) {
      if (!reading || reading.sheets) continue;
      reading.sheets = await worker.readSheetNames(reading.file, { signal: supervision.signal });
      if (reading === samples) reading.answers.sheet = likelySampleSheet(main, reading);
      if (reading.sheets.length > 1) this.showQuestions();
    }
    const ofSamples = samples && { samples: samples.file, samplesReader: readerOptions(samples, "table") };
    const { file, companions, answers } = main;
    const ofFile = {
      file,
      companions,
      reader: readerOptions(main, "matrix"),
      ...askSamples(new FormQuestions(answers), main),
    };
    return surveyTable(worker, { ...ofFile, ...ofSamples, tx2gene, transpose }, supervision);
  }

  /** A remedy reads the files again. Given the controls `ofAnalysis`, it then runs that again. */
  private controls(ofAnalysis?: Control[]): ControlsFor {
    const retry = (): void => {
      this.showQuestions();
      void this.read().then((panel) => ofAnalysis && panel?.run());
    };
    const turn = (isSwapped: boolean): void => void (this.transpose = this.swap.control.checked = isSwapped);
    const swap = (): (() => void) => {
      const wasSwapped = this.swap.control.checked;
      turn(!wasSwapped);
      retry();
      return () => turn(wasSwapped);
    };
    const ofReading: ControlsFor = ({ facts }) =>
      facts.inSampleSheet && this.samples
        ? readingControls(this.samples, "table", retry)
        : fileControls(this.main, this.swap.control.checked, retry, swap);
    const retrial = (): (() => void) => {
      const { analysis } = this.choices;
      return () => {
        this.choices.analysis = analysis;
        retry();
      };
    };
    return this.history.track((diagnostic) => [...ofReading(diagnostic), ...(ofAnalysis ?? [])], retrial);
  }

  private show(table: Overview, panel: AnalysisPanel): void {
    const { types } = this.main;
    const retype = (name: string): void => {
      if (types.get(name) === "text") types.delete(name);
      else types.set(name, "text");
      void this.read();
    };
    this.swap.control.checked = table.source.transpose === true;
    fill(this.size, `${quantityOf(table.rows, "row")} × ${quantityOf(table.columns.length, "column")}`);
    fill(this.notes, ...table.diagnostics.map((note) => advice(note, this.controls())));
    fill(this.analysis, panel.element);
    fill(this.output, panel.result, ...preview(table, types, retype));
  }

  private showQuestions(): void {
    const { main, samples } = this;
    fill(this.sheet, this.sheetMenu(main));
    fill(this.reader, this.readerForm(main, "matrix"));
    if (main.companions) return fill(this.sampleSheet, this.transcriptsField());
    if (!samples) {
      const description = "Optional. A row for each sample, with its name and its groups.";
      return fill(
        this.sampleSheet,
        this.zone(SAMPLE_SHEET, description, (file) => this.useSamples(file)),
      );
    }
    const remove = button("Remove", () => this.useSamples(), "quiet");
    fill(
      this.sampleSheet,
      box("row spread", hint(`${SAMPLE_SHEET}: ${samples.file.name}`), remove),
      this.sheetMenu(samples, "Sheet of the samples"),
      element("details", {}, element("summary", {}, "How to read the sample sheet"), this.readerForm(samples, "table")),
    );
  }

  private transcriptsField(): HTMLElement {
    const use = (file?: File): void => {
      this.tx2gene = file;
      this.showQuestions();
      void this.read();
    };
    if (!this.tx2gene) {
      return this.zone(TX2GENE, "For salmon and kallisto: a table of transcripts and their genes.", use);
    }
    return box(
      "row spread",
      hint(`${TX2GENE}: ${this.tx2gene.name}`),
      button("Remove", () => use(), "quiet"),
    );
  }

  private zone(title: string, description: string, use: (file: File) => void): HTMLElement {
    const onFiles = (files: Promise<File[]>): void => {
      void this.task.run("Opening", () => files).then((found) => found && use(found[0]));
    };
    return dropZone({ title, description, onFiles });
  }

  private sheetMenu(reading: Reading, label?: string): HTMLElement | false {
    const menu = questionFields(reading.answers, (ask) => askSheet(ask, reading, label));
    menu.onchange = () => {
      // What was said of one sheet does not hold for the next.
      reading.answers = { sheet: reading.answers.sheet };
      reading.types.clear();
      this.history.clear();
      this.showQuestions();
      void this.read();
    };
    return menu.hasChildNodes() && menu;
  }

  private readerForm(reading: Reading, shape: "table" | "matrix"): HTMLElement {
    const fields = questionFields(reading.answers, (ask) => {
      if (reading === this.main) askSamples(ask, reading);
      askReader(ask, reading, shape);
    });
    return form(() => void this.read(), fields, submitButton("Read again", ""));
  }

  private useSamples(file?: File): void {
    this.samples = file && newReading(file);
    this.transpose = undefined;
    this.history.clear();
    this.showQuestions();
    void this.read();
  }
}
