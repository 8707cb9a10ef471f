import { expect, test } from "vitest";
import { pairingColumn } from "../../src/workbench/cells/study/design.js";

const condition = [..."ababab"];

test.each([
  ["donors that have both conditions", { donor: [..."ppqqrr"] }, "donor"],
  ["the finest of several", { sex: [..."ffffmm"], donor: [..."ppqqrr"] }, "donor"],
  ["no donors that have one condition each", { donor: [..."pqpqrs"] }, undefined],
  ["no column that is the same for all", { lab: [..."xxxxxx"] }, undefined],
  ["no column with a gap", { donor: ["p", "p", "q", "q", null, null] }, undefined],
])("a comparison starts adjusted for %s", (_, columns, expected) => {
  expect(pairingColumn({ design: { ...columns, condition } }, "condition")).toBe(expected);
});
