// The choice of an analysis, its questions, and the running of it.
import { type Analysis, listAnalyses, type Overview } from "eigengene/analyses";
import type { EigengeneWorker } from "eigengene/worker";
import { box, card, fill, focusHeading, hint } from "../ui/element.js";
import { form, submitButton } from "../ui/fields.js";
import { TaskRunner } from "../ui/task.js";
import { type ControlsFor, errorAdvice } from "./advice.js";
import { runFromForm, askAnalysis } from "./asking.js";
import { questionFields } from "./form.js";
import { type FormAnswers, FormQuestions } from "./questions.js";
import { type Control, controlsOf } from "./remedies.js";
import { showResult } from "./result.js";
import { tabs } from "./tabs.js";

const ANALYSES = listAnalyses();

/** The name of the analysis on show, and the answers to each. They outlast a new reading of the file. */
export interface PanelState {
  analysis: string;
  answers: Record<string, FormAnswers>;
}

export class AnalysisPanel {
  readonly element: HTMLElement;
  readonly result = box("stack result");
  private readonly task = new TaskRunner({}, (error) => errorAdvice(error, this.controlsOf(this.current().analysis)));
  private readonly tabs = box("");
  private readonly body = box("stack");
  private readonly worker: EigengeneWorker;
  private readonly table: Overview;
  private readonly choices: PanelState;
  private readonly allControls: (own: Control[]) => ControlsFor;

  /** `allControls` adds to the form's own the others that a remedy may name. */
  constructor(
    worker: EigengeneWorker,
    table: Overview,
    choices: PanelState,
    allControls: (own: Control[]) => ControlsFor,
  ) {
    this.worker = worker;
    this.table = table;
    this.choices = choices;
    this.allControls = allControls;
    this.element = card("Analysis", this.tabs, this.body, this.task.element);
    this.show(choices.analysis);
  }

  /** The form may be longer than the screen, so the page scrolls to the progress or the error below it. */
  async run({ isRevealed = true } = {}): Promise<void> {
    this.task.isRevealed = isRevealed;
    const { worker, table } = this;
    const { analysis, answers } = this.current();
    // A result that stayed would be taken for that of the new answers.
    fill(this.result);
    await this.task.run(analysis.progress ?? "Computing", async (supervision) => {
      const outcome = await runFromForm(worker, analysis, new FormQuestions(answers), table, supervision);
      const summary = await outcome.summarize();
      supervision.signal.throwIfAborted();
      const controlsFor = this.controlsOf(analysis);
      showResult(this.result, { analysis, outcome, summary }, { worker, file: table.source.file as File, controlsFor });
      focusHeading(this.result);
    });
  }

  cancel(): void {
    this.task.cancel();
  }

  private controlsOf(analysis: Analysis): ControlsFor {
    const answers = this.choices.answers[analysis.name];
    const ask = new FormQuestions(answers);
    askAnalysis(ask, analysis, this.table);
    const own = controlsOf(ask.asked, answers, () => {
      // A result outlasts its tab, so another may be on show.
      this.show(analysis.name);
      void this.run();
    });
    return this.allControls(own);
  }

  private show(name: string): void {
    this.choose(name);
    const titles = ANALYSES.map(({ title }) => title);
    const choose = (title: string): void => this.choose(ANALYSES[titles.indexOf(title)].name);
    fill(this.tabs, tabs("Analysis", titles, this.current().analysis.title, choose));
  }

  private current(): { analysis: Analysis; answers: FormAnswers } {
    const analysis = ANALYSES.find(({ name }) => name === this.choices.analysis) ?? ANALYSES[0];
    return { analysis, answers: (this.choices.answers[analysis.name] ??= {}) };
  }

  private choose(name: string): void {
    this.choices.analysis = name;
    this.cancel();
    const { analysis, answers } = this.current();
    const fields = questionFields(answers, (ask) => askAnalysis(ask, analysis, this.table));
    fill(
      this.body,
      hint(analysis.description),
      form(() => void this.run(), fields, submitButton("Run")),
    );
  }
}
