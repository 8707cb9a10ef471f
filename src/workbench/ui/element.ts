// Building elements. A string is always text: there is no way here to parse markup.

/** `false`, `null` and `undefined` are left out, so that a child can depend on a condition. */
export type Child = Node | string | false | null | undefined;

type Tag = keyof HTMLElementTagNameMap;

type Properties<Name extends Tag> = Partial<Omit<HTMLElementTagNameMap[Name], "style" | `${string}HTML`>> & {
  style?: Partial<CSSStyleDeclaration>;
};

/** The share of an element that must be on the screen. */
const MOSTLY = 0.75;

/** A new element with the given DOM properties, such as `className`, `ariaLabel` or `onclick`. */
export function element<Name extends Tag>(
  tag: Name,
  { style, ...properties }: Properties<Name> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Name] {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  Object.assign(made.style, style);
  fill(made, ...children);
  return made;
}

/** Replaces all that an element holds. */
export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== null && child !== undefined));
}

/** A `div` of the given classes. */
export function box(className: string, ...children: Child[]): HTMLDivElement {
  return element("div", { className }, ...children);
}

/** A panel under a heading. */
export function card(title: string, ...children: Child[]): HTMLElement {
  return element("section", { className: "card", ariaLabel: title }, element("h3", {}, title), ...children);
}

export function button(label: string, onclick: () => void, className?: "primary" | "quiet"): HTMLButtonElement {
  return element("button", { type: "button", className: className ?? "", onclick }, label);
}

/** Takes the keyboard, a screen reader and a narrow screen to what has just been shown. */
export function focusHeading(container: Element): void {
  const heading = container.querySelector<HTMLElement>("h2, h3");
  if (heading) Object.assign(heading, { tabIndex: -1 }).focus();
}

/** Scrolls to an element that is mostly off the screen, as on a phone the outcome of a press often is. */
export function reveal(target: Element): void {
  const { top, bottom, height } = target.getBoundingClientRect();
  const shown = Math.min(bottom, innerHeight) - Math.max(top, 0);
  if (shown < MOSTLY * Math.min(height, innerHeight)) target.scrollIntoView({ block: "nearest" });
}

/** Small print. */
export function hint(...children: Child[]): HTMLParagraphElement {
  return element("p", { className: "hint" }, ...children);
}
