// A summary of each column.
import { defineAnalysis } from "../analysis.js";
import { list, text } from "../question.js";
import { COLUMN_FIGURES, figuresOfColumns } from "../common/column-figures.js";
import { allColumns, groupings } from "../survey.js";

export const DESCRIBE = defineAnalysis({
  name: "describe",
  title: "Describe",
  summary: "summarise the columns of a table",
  description:
    "The quartiles, mean and standard deviation of each column of numbers, and the commonest values of each column of labels.",
  example: "chickwts.csv weight --by feed --plot weights.svg",
  questions: {
    columns: list({
      label: "Column",
      help: "the columns to describe",
      open: "all",
      operand: "optional",
      menu: allColumns,
    }),
    by: text({ label: "Groups", help: "describe each of this column's groups", value: "column", menu: groupings }),
  },
  table: "the summary",
  shown: 100,
  figures: COLUMN_FIGURES,
  async run(script, input, { columns, by }) {
    const data = await input.table();
    const result = await script.define("summary").describeColumns(data, { by, columns });
    const numeric = new Set(result.table.filter((row) => "mean" in row).map((row) => row.column));
    const drawn = numeric.size > 0 ? [...numeric] : result.table.map((row) => row.column);
    // Columns share an axis only if they were named, since they may have different units.
    const together = columns !== undefined && by === undefined && numeric.size > 0;
    return {
      title: by === undefined ? "Summary" : `Summary by ${by}`,
      result,
      table: await script.define("result").tidy(result),
      figures: figuresOfColumns(data, together ? drawn : drawn.slice(0, 1), by),
    };
  },
});
