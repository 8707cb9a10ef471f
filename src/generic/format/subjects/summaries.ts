import type { ColumnDescriptions, Density, Description, Histogram } from "../../../describe/index.js";
import type { Printer, Text } from "../printer.js";

/** The length of the tallest bar, in characters. */
const LONGEST_BAR = 40;

export function formatDescription(result: Description, print: Printer): Text[] {
  const fields = ["n", "missing", "min", "q1", "median", "mean", "q3", "max", "sd"] as const;
  return [print.table(fields.map((field) => [field, [result[field]]]))];
}

/** One table for the columns of numbers and one for the others, since their fields differ. */
export function formatColumnDescriptions({ table, omitted }: ColumnDescriptions, print: Printer): Text[] {
  const tables = [table.filter((row) => "mean" in row), table.filter((row) => !("mean" in row))];
  return [...tables.map((rows) => print.records(rows)), print.omitted(omitted)];
}

export function formatHistogram({ breaks, counts, density, right, omitted }: Histogram, print: Printer): Text[] {
  const tallest = density.reduce((most, height) => Math.max(most, height));
  // Edges keep all their digits, or narrow bins far from zero would look alike.
  const edge = (index: number): number => Number(breaks[index].toPrecision(15));
  const bins = Array.from(counts, (_, bin) => {
    const opening = right && bin > 0 ? "(" : "[";
    const closing = right || bin === counts.length - 1 ? "]" : ")";
    return `${opening}${edge(bin)}, ${edge(bin + 1)}${closing}`;
  });
  const bars = Array.from(density, (height) => "#".repeat(Math.ceil((height / tallest) * LONGEST_BAR)));
  return [
    print.table([
      ["Bin", bins],
      ["Count", counts],
      ["Density", density],
      ["", bars],
    ]),
    omitted > 0 && `${print.count(omitted, "value")} omitted as missing or infinite`,
  ];
}

export function formatDensity({ x, y, bw, n }: Density, print: Printer): Text[] {
  const peak = y.reduce((highest, height, at) => (height > y[highest] ? at : highest), 0);
  return [
    `Kernel density of ${print.count(n, "value")}, bandwidth ${print.number(bw)}`,
    print.lines(
      `${print.count(x.length, "point")} from ${print.number(x[0])} to ${print.number(x[x.length - 1])}`,
      `Highest at ${print.equations({ x: x[peak], y: y[peak] })}`,
    ),
  ];
}
