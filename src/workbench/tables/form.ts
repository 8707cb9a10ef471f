// Shows questions as fields.
import { box, element } from "../ui/element.js";
import { checkboxField, field, fileField, selectField, textField } from "../ui/fields.js";
import { type FormAnswers, type FormQuestion, FormQuestions } from "./questions.js";

/** The letters that a field of half the form's width has room for. */
const HALF_LINE = 14;

/** Fields that write into `answers`. They are asked anew after each answer, since some depend on others. */
export function questionFields(answers: FormAnswers, askAll: (ask: FormQuestions) => unknown): HTMLElement {
  const fields = box("questions");

  function labelled(question: FormQuestion): HTMLElement {
    const { element: label, control } = fieldOf(question);
    control.name = question.name;
    label.classList.add(question.kind);
    label.classList.toggle("wide", needsWholeLine(question));
    control.oninput = () => {
      answers[question.name] = answerIn(control as HTMLInputElement, question);
      // No question depends on a later one. Leaving this field where it is keeps its focus and its caret.
      while (label.nextSibling) label.nextSibling.remove();
      showAfter(question.name);
    };
    return label;
  }
  function showAfter(name?: string): void {
    const ask = new FormQuestions(answers);
    askAll(ask);
    fields.append(...ask.asked.slice(ask.asked.findIndex((question) => question.name === name) + 1).map(labelled));
  }
  showAfter();
  return fields;
}

/** Whether what it shows until it is answered would be cut off beside another field. */
function needsWholeLine(question: FormQuestion): boolean {
  if (question.kind === "number") return question.placeholder.length > HALF_LINE;
  if (question.kind !== "choice") return true;
  const [first = ""] = question.choices;
  return (typeof first === "string" ? first : first[1]).length > HALF_LINE;
}

function answerIn(control: HTMLInputElement, { kind }: FormQuestion): FormAnswers[string] {
  if (kind === "file") return control.files?.[0];
  return kind === "tick" ? control.checked : control.value;
}

function fieldOf(question: FormQuestion): { element: HTMLElement; control: HTMLInputElement | HTMLSelectElement } {
  const { label } = question;
  if (question.kind === "tick") return checkboxField(label, question.value);
  if (question.kind === "file") return fileField(label, question.value);
  if (question.kind === "choice") return selectField(label, question.choices, question.value);
  const { value, placeholder } = question;
  if (question.kind === "text") return textField(label, value, placeholder);
  return field(label, element("input", { type: "number", step: "any", value, placeholder }));
}
