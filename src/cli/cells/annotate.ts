// `eigengene annotate`: names for the types of cells.
import type { Command } from "commander";
import type { CellDataSet } from "../../cells/index.js";
import { readFactor, show } from "../../core/index.js";
import { format } from "../../generic/index.js";
import { readGeneSets, readTable, Saver } from "../../io/index.js";
import { runAction } from "../action.js";
import { usageError } from "../messages.js";
import { addStudyFlags, filesRead, SOURCE_HELP } from "./ask.js";

const EXAMPLE = `
Example:
  eigengene annotate results/cells.h5ad --markers blood.gmt --out typed.h5ad`;

interface Flags {
  markers?: string;
  labels?: string;
  reference?: string;
  column?: string;
  name: string;
  by?: string;
  out?: string;
}

export function addAnnotateCommand(program: Command): void {
  const command = program
    .command("annotate")
    .summary("label the types of cells, by marker genes, by hand or from a reference")
    .description('Labels the cells of each cluster, with "unknown" where nothing fits, and saves the study with them.')
    .argument("<source>", SOURCE_HELP)
    .option("--markers <file>", "a GMT file with the marker genes of each type")
    .option("--labels <file>", "a table with a heading and two columns: a cluster, and its label")
    .option("--reference <file>", "a saved study, or another source, whose cells have labels")
    .option("--column <name>", "the reference's annotation that holds its labels (default: that of --name)")
    .option("--name <name>", "what to call the new annotation", "type")
    .option("--by <column>", "the annotation whose groups are labelled (default: cluster)")
    .option("-o, --out <file>", "where to save the labelled study, as .h5ad (default: only print the labels)")
    .addHelpText("after", EXAMPLE);
  const withStudy = addStudyFlags(command);

  command.action((source: string) =>
    runAction(command, async (catchInterrupts) => {
      const flags = command.opts<Flags>();
      const { markers, labels, reference, name, by, out } = flags;
      checkFlags(flags);
      if (out !== undefined) {
        const read = await filesRead(command, source, markers, labels, reference);
        await Saver.prepare(command.name(), [{ place: out, option: "--out" }], read);
      }
      const request = await readRequest(flags);
      await withStudy(source, catchInterrupts(), async (study, supervision) => {
        const { table, diagnostics } = await study.annotate(name, request, { by, ...supervision });
        if (out !== undefined) await study.save(out, supervision);
        const alternative = table.alternative?.map((label) => label ?? "");
        const shown = { ...table, ...(alternative && { alternative }) };
        return { diagnostics, text: format(shown, { maxRows: Infinity, digits: 2 }) };
      });
    }),
  );
}

function checkFlags({ markers, labels, reference, column, out }: Flags): void {
  if ([markers, labels, reference].filter((file) => file !== undefined).length !== 1) {
    throw usageError("give one of --markers, --labels and --reference.");
  }
  if (column !== undefined && reference === undefined) {
    throw usageError("--column is for --reference. To name the new annotation, use --name.");
  }
  if (out !== undefined && !/\.h5ad$/i.test(out)) throw usageError("--out saves a study. End its name in .h5ad.");
}

async function readRequest(flags: Flags): Promise<Parameters<CellDataSet["annotate"]>[1]> {
  const { markers, labels, reference, column } = flags;
  if (markers !== undefined) return { markers: await readGeneSets(markers) };
  return reference === undefined ? readLabelFile(labels as string) : { reference, column };
}

/** The labels are in the second column, unless another is titled `label`. */
async function readLabelFile(path: string): Promise<Map<string, string>> {
  const table = await readTable(path);
  const [first, second] = Object.keys(table);
  if (second === undefined) throw usageError(`${show(path)} needs two columns: a cluster, and its label.`);
  if (/^\d+$/.test(first)) {
    throw usageError(`${show(path)} has no heading. Start it with a line such as cluster,label.`);
  }
  const [groups, texts] = [table[first], table.label ?? table[second]].map((column) => {
    const { levels, codes } = readFactor("annotate", "--labels", column);
    return Array.from(codes, (code): string | undefined => levels[code]);
  });
  const labels = new Map<string, string>();
  for (const [row, group] of groups.entries()) {
    const label = texts[row];
    if (group === undefined || !label) continue;
    if ((labels.get(group) ?? label) !== label) {
      throw usageError(`${show(path)} gives ${show(group)} two labels. Keep one.`);
    }
    labels.set(group, label);
  }
  if (labels.size === 0) throw usageError(`${show(path)} gives no label. Fill in its second column.`);
  return labels;
}
