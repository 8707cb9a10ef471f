import { describe, expect, test } from "vitest";
import {
  createRng,
  differentialExpression,
  factor,
  filterByExpr,
  format,
  logCpm,
  logExpression,
  matchRows,
  median,
  rbinom,
  tidy,
} from "../../src/index.js";
import { codesOf, expectRefusal, largestDifference } from "../support/checks.js";
import { matrixOf, normals, randomMatrix } from "../support/data.js";
import { simulators } from "../support/measurements.js";

const groups = (each) => ({ group: Array.from({ length: 2 * each }, (_, row) => (row < each ? "a" : "b")) });
const map = (x, change) => matrixOf(x.rows, x.cols, (row, col) => change(x.data[row * x.cols + col], row, col));
const run = (x, options?) => differentialExpression(x, "~ group", groups(x.rows / 2), options);

/** In the simulations, every tenth feature is changed. */
function discoveries({ pAdj }) {
  const found = [...pAdj.keys()].filter((gene) => pAdj[gene] < 0.05);
  const right = found.filter((gene) => gene % 10 === 0).length;
  return { right, wrong: found.length - right };
}

const counts = simulators(6, 200, 1).counts["read counts"]();
const amounts = simulators(6, 200, 1).intensities.millimolar();
const deeper = (x) => map(x, (value, row) => value * (row < 3 ? 1 : 3));

describe("the scale of the values", () => {
  test.each([
    ["counts", counts, {}],
    ["the logs of counts", counts, { method: "moderated" }],
    ["intensities", amounts, {}],
  ])("%s are normalised, so that a deeper group changes no more than is so", (_, x, options) => {
    const { right, wrong } = discoveries(run(deeper(x), options));
    expect(right).toBeGreaterThan(14);
    expect(wrong).toBeLessThan(4);
    expect(median(run(deeper(x), { ...options, normalize: false }).shrunkenEstimate)).toBeGreaterThan(1);
  });

  test.each([1e-3, 1, 1e6])(
    "a few intensities are tested as their log2, with nothing added, in a unit of %d",
    (unit) => {
      const x = map(simulators(8, 30, 2).intensities.percentages(), (value) => value * unit);
      const [found, expected] = [run(x), run(map(x, Math.log2), { values: "logarithms" })];
      expect(found).toMatchObject({ values: "intensities", isNormalized: false });
      expect(largestDifference(found.estimate, expected.estimate)).toBeLessThan(1e-12);
      expect(largestDifference(found.meanExpression, expected.meanExpression)).toBeLessThan(1e-12);
    },
  );

  test("zeros of intensities are missing, and a feature that one group lacks is found", () => {
    const gaps = (blank) => (value, row, col) => ((row + col) % 29 === 0 || (col === 1 && row < 3) ? blank : value);
    const lfq = map(amounts, (value, row, col) => Math.round(1e7 * (col === 1 ? 1 + row / 9 : value)));
    const result = run(map(lfq, gaps(0)));
    expect(result.pAdj).toEqual(run(map(lfq, gaps(NaN))).pAdj);
    expect(discoveries(result).right).toBe(20);
    expect(result.estimate[1]).toBe(Infinity);
    expect(result.pAdj[1]).toBeLessThan(0.05);
    expect(result.shrunkenEstimate[1]).toBeGreaterThan(2);
    expect(result.shrunkenEstimate[1]).toBeLessThan(8);
    expect(result.shrunkenEstimate.every(Number.isFinite)).toBe(true);
  });

  test("logarithms that mostly shift one way stop the test until normalize is given", () => {
    const x = map(deeper(amounts), Math.log2);
    expectRefusal(() => run(x), "invalid-argument", /shift the same way.*normalize to true.*normalize to false/);
    expect(largestDifference(run(x, { normalize: true }).pValue, run(amounts).pValue)).toBeLessThan(0.01);
    expect(median(run(x, { normalize: false }).estimate)).toBeCloseTo(Math.log2(3), 1);
    expect(run(x, { method: "lm" }).isNormalized).toBe(false);
  });

  test("values that could be either are asked about", () => {
    const x = { rows: 4, cols: 1, data: Float64Array.of(1.1, 1.9, 0.8, 1.5) };
    expectRefusal(() => run(x), "invalid-argument", /Set values to one of/);
    expect(run(x, { values: "intensities" }).estimate[0]).toBeCloseTo(Math.log2((0.8 * 1.5) / (1.1 * 1.9)) / 2, 12);
  });

  test.each([2, 3, 10])("the false discovery rate holds with %i samples a group", (each) => {
    const { counts: ofCounts, intensities } = simulators(2 * each, 1500, each);
    for (const simulate of [ofCounts["read counts"], intensities["LFQ with zeros"]]) {
      const { right, wrong } = discoveries(run(simulate()));
      const expected = 0.05 * (right + wrong);
      expect(right).toBeGreaterThan(80);
      expect(wrong).toBeLessThan(expected + 2 * Math.sqrt(expected));
    }
  });
});

describe("weak genes", () => {
  const x = simulators(6, 300, 3).counts["mostly empty genes"]();

  test("keep their estimates and p-values, and are those that filterByExpr drops", () => {
    const [result, unfiltered] = [run(x), run(x, { filter: false })];
    const kept = filterByExpr(x, "~ group", groups(3));
    expect(kept).toContain(false);
    expect(Array.from(result.pAdj, (p) => p >= 0)).toEqual(kept);
    expect([...result.pValue, ...unfiltered.pAdj, ...result.shrunkenEstimate].every(Number.isFinite)).toBe(true);
    expect(run(x, { dispersion: 0.1 }).pAdj.every(Number.isFinite)).toBe(true);
  });

  test("are also found among the logs of counts plus 1", () => {
    const logs = map(x, (count) => Math.log2(count + 1));
    expect(codesOf(run(logs, { normalize: true }))).toContain("filtered-features");
  });

  test("do not seem higher in shallow libraries, where their zeros are missing", () => {
    const rng = createRng(1);
    const thinned = (size, row) => (row < 8 ? rbinom(1, { size, prob: 0.3, rng })[0] / 0.3 : size);
    const deep = simulators(16, 600, 2).counts["mostly empty genes"]();
    const result = run(map(deep, (count, row, col) => thinned(count, row) / (3.3 + (col % 7))));
    expect(codesOf(result)).toContain("truncated-features");
    expect(discoveries(result).right).toBeGreaterThan(10);
    expect(discoveries(result).wrong).toBeLessThan(4);
  });

  test("logExpression gives what logCpm does with the test's library sizes", () => {
    const logs = logExpression(x, "~ group", groups(3));
    expect(logs.kept).toEqual(filterByExpr(x, "~ group", groups(3)));
    expect(largestDifference(logs.data, logCpm(x, { normalize: "TMM" }).data)).toBeLessThan(1e-12);
    expect(logCpm(x, { offset: run(x).offset }).data).toEqual(logs.data);
  });
});

describe("the question", () => {
  const samples = { group: [..."abcabcabcabc"], sex: [..."ffffffmmmmmm"], age: Array.from({ length: 12 }, normals(5)) };
  const x = randomMatrix(12, 8);
  const ask = (formula, options?, table = samples) => differentialExpression(x, formula, table, options);
  const expectSame = (a, b) =>
    expect(largestDifference([...a.estimate, ...a.pValue], [...b.estimate, ...b.pValue])).toBeLessThan(1e-10);

  test.each(["batch", "seq_batch", "DonorID"])("is not about %s, even if that comes last", (name) => {
    const sheet = { group: [..."aaabbb"], [name]: [..."uvwuvw"] };
    const run = (formula, options) => differentialExpression(counts, formula, sheet, options);
    expect(run(`~ group + ${name}`).comparison).toBe("group: b against a");
    expect(run(`~ group + ${name}`).estimate[0]).toBeCloseTo(run(`~ ${name} + group`).estimate[0], 6);
    expect(run(`~ ${name}`).comparison).toBe(`${name}: w against u`);
    expect(run(`~ group + ${name}`, { term: name }).comparison).toContain(name);
  });

  test.each(["platelets", "donor_type"])("is about %s where that comes last", (name) => {
    const sheet = { group: [..."aaabbb"], [name]: [..."uvuvuv"] };
    expect(differentialExpression(counts, `~ group + ${name}`, sheet).comparison).toBe(`${name}: v against u`);
  });

  test("without an intercept is still a difference", () => {
    expect(differentialExpression(counts, "~ 0 + group", groups(3)).pValue).toEqual(run(counts).pValue);
    expectSame(ask("~ 0 + group", { term: "group" }), ask("~ group", { term: "group" }));
    const mean = () => differentialExpression(counts, "~ 0 + group", groups(3), { coefficient: "groupb" });
    expectRefusal(mean, "invalid-argument", /is a mean.*Set contrast/);
    expectRefusal(() => ask("~ 0 + group:sex"), "invalid-argument", /is a mean/);
  });

  test("of two levels is their marginal difference under any coding", () => {
    const contrast = ["group", "c", "b"];
    const cells = { "groupc:sexf": 0.5, "groupc:sexm": 0.5, "groupb:sexf": -0.5, "groupb:sexm": -0.5 };
    const expected = ask("~ 0 + age + group:sex", { contrast: cells });
    for (const formula of ["~ age + group * sex", "~ 0 + sex * group + age", "~ age + sex / group"]) {
      expectSame(ask(formula, { contrast }), expected);
    }
    expectSame(ask("~ group * age", { contrast }), ask("~ group * scale(age)", { contrast: [0, -1, 1, 0, 0, 0] }));
    expect(ask("~ group * sex", { contrast }).comparison).toBe("group: c against b");
    expect(ask("~ group * sex", { coefficient: "groupc" }).comparison).toBe("group: c against a, where sex is f");
  });

  test("of a whole term is the analysis of variance, also with a group missing", () => {
    const y = { full: [1, 4, 8, 2, 5, 7, 3, 6, 9], partial: [1, 4, NaN, 2, 5, NaN, 3, 6, NaN] };
    const result = differentialExpression(y, "~ group", { group: [..."abcabcabc"] }, { term: "group", method: "lm" });
    expect(largestDifference(result.statistic, [27, 13.5])).toBeLessThan(1e-10);
    expect(result.pValue[0]).toBeCloseTo(0.001, 12);
    expect(format(result)).toMatch(/any difference among 3 levels[^]*2 differ/);
  });

  test("says how to turn it round where the reference is what is tested", () => {
    const { comparison, notes } = ask(
      "~ strain",
      {},
      { strain: factor(samples.sex.map((sex) => (sex === "f" ? "WT" : "Snf2"))) },
    );
    expect(comparison).toBe("strain: WT against Snf2");
    expect(notes).toContainEqual(expect.stringContaining('contrast to ["strain","Snf2","WT"]'));
  });

  test("takes numbered patients as groups and a dose as a slope, and asks where it cannot tell", () => {
    const numbers = [11, 12, 13, 14, 15, 17, 11, 12, 13, 14, 15, 17];
    const table = { ...samples, mouse: numbers, dose: numbers, kx: numbers };
    expectSame(ask("~ mouse + sex", {}, table), ask("~ factor(mouse) + sex", {}, table));
    expectSame(ask("~ dose + sex", {}, table), ask("~ I(dose) + sex", {}, table));
    expect(ask("~ dose", { contrast: ["dose", 17, 11] }, table).comparison).toBe("dose: 17 against 11");
    expectRefusal(() => ask("~ kx + sex", {}, table), "invalid-argument", /factor\(kx\).*I\(kx\)/);
  });

  test.each([
    [{ contrast: ["group", "d", "a"] }, /no level "d".*"a", "b", "c"/],
    [{ contrast: ["sex", "f", "m"] }, /factors are "group"/],
    [{ contrast: ["group", "a", "a"] }, /twice/],
    [{ contrast: [1, -1] }, /2 weights/],
    [{ contrast: { groupd: 1 } }, /no coefficient "groupd"/],
    [{ term: "sex" }, /no term "sex"/],
    [{ term: "group", coefficient: "groupb" }, /each say what to test/],
  ])("is refused as %j", (options, message) => {
    expectRefusal(() => ask("~ group", options), "invalid-option", message);
  });

  test("saved by an earlier release still prints", () => {
    const earlier = run(counts);
    for (const field of ["values", "comparison", "testedDf", "meanExpression", "shrunkenEstimate"])
      earlier[field] = undefined;
    expect(format(earlier)).toMatch(/groupb in ~ group/);
    expect(Object.keys(tidy(earlier))).toHaveLength(6);
  });
});

describe("samples", () => {
  const id = ["1-wt", "2-wt", "3-wt", "1-ko", "2-ko", "3-ko"];
  const sheet = { Run: id.toReversed(), group: groups(3).group.toReversed() };
  const expected = run(counts).pValue;

  test.each([
    ["R", (name) => `X${name.replace("-", ".")}`],
    ["capitals", (name) => name.toUpperCase()],
    ["a path", (name) => `/data/${name.slice(2)}/${name}.sorted.bam`],
    ["STAR", (name) => `${name}Aligned.sortedByCoord.out.bam`],
    ["a folder each", (name) => `out\\${name}\\quant.sf`],
    ["R and a path", (name) => `X.data.bams.${name.replace("-", ".")}.bam`],
  ])("are matched by name through %s", (_, mangle) => {
    expect(differentialExpression({ ...counts, rowNames: id.map(mangle) }, "~ group", sheet).pValue).toEqual(expected);
  });

  test("are not matched by a likeness that several share, or by a bare number", () => {
    expect(matchRows({ id: ["aa", "Aa"], n: [1, 2] }, ["Aa", "aa"]).n).toEqual([2, 1]);
    expectRefusal(() => matchRows({ id: ["CD4+", "CD4-"] }, ["CD4.", "CD4..1"]), "shape-mismatch", /no column/);
    expectRefusal(() => matchRows({ order: [2, 1] }, ["mouse_1", "mouse_2"]), "shape-mismatch", /no column/);
  });

  test("keep the order of the matrix's own annotations, whatever those name", () => {
    const rowData = { barcode: [..."uvwxyz"], partner: id.toReversed(), ...groups(3) };
    const x = { ...counts, rowNames: id, rowData };
    expect(differentialExpression(x, "~ group", structuredClone(rowData)).estimate).toEqual(run(counts).estimate);
    const series = { title: rowData.barcode, ...groups(3) };
    expect(differentialExpression({ ...counts, rowNames: id }, "~ group", series).pValue).toEqual(expected);
  });

  test("that are numbered are matched too, and go by position only where the numbers agree", () => {
    const Run = [101, 102, 103, 104, 105, 106];
    const named = (prefix) => ({ ...counts, rowNames: Run.map((number) => prefix + number) });
    const reversed = { ...sheet, Run: Run.toReversed() };
    const { estimate } = run(counts);
    expect(differentialExpression(named("X"), "~ group", reversed).estimate).toEqual(estimate);
    expect(differentialExpression(named("S"), "~ group", { id: Run, ...groups(3) }).estimate).toEqual(estimate);
    expectRefusal(() => differentialExpression(named("S"), "~ group", reversed), "shape-mismatch", /do not line up/);
  });

  test("go by position where only the formula's own column is distinct", () => {
    const pair = { ...matrixOf(2, 3, (row, col) => 20 + row * col), rowNames: ["s1", "s2"] };
    expect(run(pair, { dispersion: 0.1 }).samples).toBe(2);
  });

  const halves = matrixOf(12, counts.cols, (row, col) => {
    const count = counts.data[(row % 6) * counts.cols + col];
    return row < 6 ? Math.floor(count / 2) : Math.ceil(count / 2);
  });
  const lanes = { ...halves, rowNames: [1, 2].flatMap((lane) => id.map((name, k) => `${name}_S${k + 1}_L00${lane}`)) };
  const twice = { library: [...id, ...id], group: [...groups(3).group, ...groups(3).group] };

  test("are summed over lanes unasked, and over other technical replicates by sumBy", () => {
    expect(differentialExpression(lanes, "~ group", sheet).pValue).toEqual(expected);
    expect(differentialExpression(lanes, "~ group", twice).pValue).toEqual(expected);
    expect(differentialExpression(halves, "~ group", twice, { sumBy: "library" }).pValue).toEqual(expected);
    expect(differentialExpression(lanes, "~ group", sheet, { sumBy: false }).samples).toBe(12);
    expect(logExpression(halves, "~ group", twice, { sumBy: "library" })).toMatchObject({
      rowNames: id,
      rowData: groups(3),
    });
  });

  test("that differ in the formula are not summed", () => {
    const sum = () => differentialExpression(halves, "~ group", { ...twice, ...groups(6) }, { sumBy: "library" });
    expectRefusal(sum, "invalid-argument", /"1-wt" differ in group/);
  });
});

test("a label such as control is the baseline, unless a coefficient is named or a factor has its own order", () => {
  const group = ["case", "case", "case", "control", "control", "control"];
  const compare = (column, options?) => differentialExpression(amounts, "~ group", { group: column }, options);
  const usual = compare(group);
  expect(usual.comparison).toBe("group: case against control");
  expect(
    largestDifference(usual.estimate, compare(group, { contrast: ["group", "case", "control"] }).estimate),
  ).toBeLessThan(1e-12);
  for (const other of [compare(group, { coefficient: "groupcontrol" }), compare(factor(group))]) {
    expect(other.comparison).toBe("group: control against case");
  }
});
