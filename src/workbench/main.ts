// The shell: shows the view that the address names. A view is loaded when first shown, and only hidden after that.
import { element } from "./ui/element.js";
import { errorMessage } from "./ui/messages.js";

interface View {
  mount(container: HTMLElement): void;
}

const VIEWS = new Map<string, () => Promise<View>>([
  ["cells", () => import("./cells/view.js")],
  ["tables", () => import("./tables/view.js")],
  ["race", () => import("./race/view.js")],
]);

const containers = new Map<string, HTMLElement>();

function load(name: string): void {
  const container = element("div", { className: `view ${name}` });
  containers.set(name, container);
  document.querySelector("main")?.append(container);
  VIEWS.get(name)?.()
    .then((view) => view.mount(container))
    .catch((error: unknown) => container.replaceChildren(errorMessage(error)));
}

function showView(): void {
  const asked = location.hash.slice(1);
  const name = VIEWS.has(asked) ? asked : "cells";
  if (!containers.has(name)) load(name);
  for (const [other, container] of containers) container.hidden = other !== name;
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".masthead nav a")) {
    link.ariaCurrent = link.hash === `#${name}` ? "page" : null;
  }
}

/** A file that misses a drop zone would take the page's place, and all the work on it would be lost. */
function takeFiles(event: DragEvent): void {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = (event.target as Element).closest(".takes-drops") ? "copy" : "none";
}

addEventListener("hashchange", showView);
for (const type of ["dragover", "drop"] as const) addEventListener(type, takeFiles);
showView();
