// A report: one page that needs no other file, no script and no network.
import { type Content, Html, html } from "./html.js";
import { STYLE } from "./style.js";

export interface Page {
  /** What kind of report it is. */
  kind: string;
  title: string;
  /** The few numbers that sum the result up. */
  facts: { value: string; label: string }[];
  warnings: string[];
  sections: Content;
  footer: Content;
}

const POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

export function page({ kind, title, facts, warnings, sections, footer }: Page): Html {
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content="${POLICY}" />
        <title>${title} · ${kind}</title>
        <link rel="icon" href="data:," />
        <style>
          ${new Html([STYLE])}
        </style>
      </head>
      <body>
        <header>
          <p class="kind">${kind}</p>
          <h1>${title}</h1>
          <ul class="facts">
            ${facts.map(({ value, label }) => html`<li><b>${value}</b> ${label}</li>`)}
          </ul>
        </header>
        <main>${warnings.map((warning) => html`<p class="warning"><b>Note:</b> ${warning}</p>`)} ${sections}</main>
        <footer>${footer}</footer>
      </body>
    </html>`;
}

/** A heading, a sentence or two on what follows, and panels side by side where there is room. */
export function section(
  title: string,
  summary: Content,
  panels: Content,
  layout: "even" | "wide-first" | "pair-first" | "pairs" | "stacked" = "even",
): Html {
  return html`<section>
    <h2>${title}</h2>
    <p class="summary">${summary}</p>
    <div class="panels ${layout}">${panels}</div>
  </section>`;
}

export function figure(draw: () => string, caption?: Content): Html {
  return html`<figure>${() => new Html([draw()])}${caption && html`<figcaption>${caption}</figcaption>`}</figure>`;
}

export interface TableStyle {
  /** The columns of words. The others are set to the right, as numbers are. */
  isText?: boolean[];
  caption?: Content;
}

/** The first column names the rows. */
export function htmlTable(headings: string[], rows: Content[][], { isText = [], caption }: TableStyle = {}): Html {
  const toCell = (cell: Content, col: number): Html =>
    isText[col] ? html`<td class="text">${cell}</td>` : html`<td>${cell}</td>`;
  const toHeading = (heading: string, col: number): Html =>
    isText[col] ? html`<th scope="col" class="text">${heading}</th>` : html`<th scope="col">${heading}</th>`;
  const toRow = ([name, ...cells]: Content[]): Html =>
    html`<tr>
      <th scope="row">${name}</th>
      ${cells.map((cell, at) => toCell(cell, at + 1))}
    </tr>`;
  return html`<div class="table" tabindex="0">
    <table>
      ${
        caption &&
        html`<caption>
          ${caption}
        </caption>`
      }
      <thead>
        <tr>
          ${headings.map(toHeading)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(toRow)}
      </tbody>
    </table>
  </div>`;
}
