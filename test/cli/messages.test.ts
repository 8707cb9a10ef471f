import { expect, test } from "vitest";
import { inFlags, oneLine } from "../../src/cli/messages.js";
import { createProgram } from "../../src/cli/program.js";
import { fact, inCode, leaveOut, option, say, set, warning } from "../../src/core/index.js";

const command = (await createProgram()).commands.find((each) => each.name() === "pca");

test.each([
  [set("transpose", true), "Add --transpose."],
  [set("scale", false), "Leave out --scale."],
  [leaveOut("topRows"), "Leave out --top-rows."],
  [leaveOut("logCpm"), "Add --no-log-cpm."],
  [set("header", false), "Set --header to false."],
  [set("rank", 3), "Set --components to 3."],
  [set("missing", ["NA", "lost"]), 'Set --missing to "NA,lost".'],
  [set("columnTypes", { id: "text" }), 'Add --text "id".'],
  [set("samples"), "Give --samples."],
  [say`transpose ${option("x")}`, "Transpose the matrix."],
  [set("columnTypes", { id: "number" }), ""],
  [set("perplexity", 5), ""],
  [inCode("use readTable"), ""],
])("a remedy is worded in the command's flags, or left out: %#", (remedy, expected) => {
  expect(inFlags(warning("doubt", "Set scale.", remedy), command)).toBe(`Set scale. ${expected}`.trim());
});

test("no flag is offered for the sample sheet, to which none applies", () => {
  const problem = say`A row is short.${fact("inSampleSheet", true, "")}`;
  expect(inFlags(warning("doubt", problem, "correct it", set("fill", true)), command)).toBe(
    "A row is short. Correct it.",
  );
});

test("a name cannot break a message's line or steer the terminal", () => {
  expect(oneLine("a\r\nb\u001b[2J\n")).toBe("a b\\u001b[2J");
});
