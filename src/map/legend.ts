// What the colours mean, and selecting cells by group.
import { MUTED_COLOR, ZERO_COLOR } from "../plot/colors.js";
import { usualShades } from "../plot/shades.js";
import { inScheme, type Scheme } from "./colors.js";
import type { MapContents, Gradient, Grouping } from "./data.js";
import { part, showValue } from "./parts.js";

export class Legend {
  readonly element = part("div", "key");
  /** The name of each button's group. */
  private readonly groups = new Map<Element | null, string>();

  /** `onChoose` hears of a click on a group, and whether Shift was held. */
  constructor(onChoose: (group: string, adds: boolean) => void, signal: AbortSignal) {
    this.element.setAttribute("role", "group");
    this.element.setAttribute("aria-label", "Legend");
    const choose = ({ target, shiftKey }: MouseEvent): void => {
      const group = this.groups.get((target as Element).closest("button"));
      if (group !== undefined) onChoose(group, shiftKey);
    };
    this.element.addEventListener("click", choose, { signal });
    this.element.addEventListener("keydown", moveFocus, { signal });
  }

  show({ grouping, gradient }: MapContents, title: string | undefined, scheme: Scheme): void {
    this.groups.clear();
    const entries = gradient ? rampEntries(gradient, scheme) : grouping ? this.groupEntries(grouping, scheme) : [];
    this.element.replaceChildren(...(title && entries.length > 0 ? [part("p", "title", title)] : []), ...entries);
  }

  press(chosen: string[]): void {
    for (const [button, group] of this.groups) button?.setAttribute("aria-pressed", `${chosen.includes(group)}`);
  }

  private groupEntries({ listed, codes }: Grouping, scheme: Scheme): HTMLElement[] {
    const buttons = listed.map(({ name, size, color }, place) => {
      const button = entry("button", inScheme(color, scheme), name, size);
      button.tabIndex = place === 0 ? 0 : -1;
      this.groups.set(button, name);
      return button;
    });
    const unlisted = listed.reduce((cells, { size }) => cells - size, codes.length);
    if (unlisted === 0) return buttons;
    const lastListed = listed.at(-1)?.code ?? -1;
    const rest = codes.some((code) => code > lastListed) ? "Other groups" : "No group";
    return [...buttons, entry("p", inScheme(MUTED_COLOR, scheme), rest, unlisted)];
  }
}

/** The legend is one stop for the Tab key, however many groups it has. */
function moveFocus(event: KeyboardEvent): void {
  const focused = event.target as HTMLElement;
  const [next, previous] = [focused.nextElementSibling, focused.previousElementSibling];
  const neighbor = { ArrowDown: next, ArrowRight: next, ArrowUp: previous, ArrowLeft: previous }[event.key];
  if (!(neighbor instanceof HTMLButtonElement)) return;
  event.preventDefault();
  focused.tabIndex = -1;
  neighbor.tabIndex = 0;
  neighbor.focus();
}

function rampEntries({ values, limits, zeros, missing }: Gradient, scheme: Scheme): HTMLElement[] {
  const bar = part("i", "");
  const shades = usualShades(limits).map((shade) => inScheme(shade, scheme));
  bar.style.background = `linear-gradient(to right, ${shades.join()})`;
  const ends = limits.map((limit) => part("span", "", showValue(limit)));
  return [
    zeros + missing < values.length && part("div", "ramp", bar, ...ends),
    zeros > 0 && entry("p", inScheme(ZERO_COLOR, scheme), "Zero", zeros),
    missing > 0 && entry("p", inScheme(MUTED_COLOR, scheme), "Missing", missing),
  ].filter((made) => made !== false);
}

function entry(tag: "button" | "p", color: string, name: string, cells: number): HTMLElement {
  const swatch = part("i", "");
  swatch.style.background = color;
  return part(tag, "entry", swatch, part("span", "", name), part("small", "", showValue(cells)));
}
