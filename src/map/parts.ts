// The map's elements. A string is always text: nothing here parses markup.
import { STYLE } from "./style.js";

export function part<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** An element whose contents the page's style sheets do not reach. No content security policy forbids an adopted sheet. */
export function isolated(className: string, contents: HTMLElement): HTMLElement {
  const host = part("div", className);
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  const root = host.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [sheet];
  root.append(contents);
  return host;
}

export function toolButton(text: string, onClick: () => void, signal: AbortSignal, label?: string): HTMLButtonElement {
  const made = part("button", "tool", text);
  if (label) made.setAttribute("aria-label", label);
  made.addEventListener("click", onClick, { signal });
  return made;
}

/** A whole number in full, and any other to three digits. */
export function showValue(value: number): string {
  if (Number.isNaN(value)) return "missing";
  return value.toLocaleString(
    "en",
    Math.abs(value) < 100 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 1 },
  );
}
