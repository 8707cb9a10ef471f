import { countOf, say, set } from "../../core/index.js";
import { Footer } from "./footer.js";
import { endsSeries } from "./geo.js";
import { type TableHeading, isBlank, isComment } from "./heading.js";
import type { TableFile } from "./input/file.js";
import type { Row } from "./input/row.js";
import type { TableSettings } from "./options.js";
import { limitOf } from "../source/file.js";

const MOST_ROWS = 2 ** 24;

/** Filling makes fields that the file does not have, so its size does not bound them. */
const MOST_FILLED = 2 ** 25;

/** Picks the rows of data from what follows the header, and checks their length. */
export class Body {
  rows = 0;
  isOver = false;
  private filled = 0;
  private readonly footer = new Footer();
  private readonly file: TableFile;
  private readonly settings: TableSettings;
  private readonly width: number;

  constructor(file: TableFile, settings: TableSettings, { titles }: TableHeading) {
    this.file = file;
    this.settings = settings;
    this.width = titles.length;
  }

  select(batch: Row[]): Row[] {
    const selected: Row[] = [];
    const admit = (row: Row): void => this.admit(row, selected);
    for (const row of batch) {
      this.isOver ||= endsSeries(row);
      if (this.isOver) break;
      if (isBlank(row)) this.footer.addGap();
      else if (!isComment(row, this.width)) this.footer.add(row, this.width, admit);
    }
    if (this.rows <= MOST_ROWS) return selected;
    throw this.file.refusal(
      say`has more than ${limitOf(MOST_ROWS, "row")}.`,
      ["split it", set("maxRows", MOST_ROWS)],
      "limit-exceeded",
    );
  }

  finish(): void {
    if (!this.settings.maxRows) this.footer.refuseStamp(this.file.refusal);
  }

  private admit(row: Row, selected: Row[]): void {
    if (this.isOver) return;
    if (row.width !== this.width) this.fit(row);
    selected.push(row);
    this.isOver = ++this.rows === this.settings.maxRows;
  }

  private fit(row: Row): void {
    const isShort = row.width < this.width;
    if (!isShort && row.extent <= this.width) return;
    const { fields, line } = row;
    if (isShort && this.settings.fill) {
      this.filled += this.width - row.width;
      if (this.filled > MOST_FILLED) {
        const problem = say`lacks more than ${limitOf(MOST_FILLED, "field")} by line ${{ line }}.`;
        throw this.file.refusal(problem, ["check its delimiter"], "limit-exceeded");
      }
      while (fields.length < this.width) fields.push("");
      return;
    }
    const found = say`has ${countOf(fields.length, "field")} at line ${{ line }} (${{ text: fields.join(" ") }})`;
    const remedies = isShort
      ? [
          "complete the line",
          say`${set("fill", true)} to end it with missing values`,
          ...(this.rows > 0 ? [say`${set("maxRows", this.rows)} to stop above it`] : []),
        ]
      : [
          "put quotes around a field that holds the delimiter",
          set("delimiter"),
          say`${set("skip")} to pass over any lines above the header`,
        ];
    throw this.file.refusal(say`${found}, but ${countOf(this.width, "column")}.`, remedies);
  }
}
