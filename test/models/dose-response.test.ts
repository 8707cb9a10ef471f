import { describe, expect, test } from "vitest";
import {
  confint,
  contrast,
  doseResponse,
  emmeans,
  format,
  nls,
  predict,
  revive,
  serialize,
  tidy,
} from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { normals } from "../support/data.js";

const DOSES = [0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100];

/** Three wells at each dose. */
function plate({ ec50 = 1, hill = -1, bottom = 5, top = 100, noise = 3, doses = DOSES, seed = 1 } = {}) {
  const normal = normals(seed);
  const dose = doses.flatMap((own) => [own, own, own]);
  return { dose, y: dose.map((own) => bottom + (top - bottom) / (1 + (ec50 / own) ** hill) + noise * normal()) };
}

const curveOf = (data, options) => doseResponse("y ~ dose", data, options).curves[0];

test.each([
  { ec50: 2, hill: -1.3, bottom: 5, top: 100 },
  { ec50: 0.2, hill: 0.7, bottom: -3e-4, top: 1e-4 },
  { ec50: 4e-9, hill: 2.5, bottom: 1e4, top: 3e6, doses: DOSES.map((dose) => dose * 1e-9) },
])("the curve %j is found with no start, and with a dose of 0", (truth) => {
  const curve = curveOf(plate({ ...truth, noise: 0 }));
  expect(curve.shape).toBe("complete");
  for (const name of ["ec50", "hill", "bottom", "top"]) expect(curve[name] / truth[name]).toBeCloseTo(1, 7);
});

test("the interval is that of nls for the logarithm, and covers the truth as often as it should", () => {
  const data = plate();
  const fit = nls("y ~ b + (t - b) / (1 + exp(h * (m - log(dose))))", data, { start: { m: 0, b: 5, t: 100, h: -1 } });
  const [{ lower, upper }] = confint(fit, { method: "wald" });
  expect(curveOf(data)).toMatchObject({
    lower: expect.closeTo(Math.exp(lower), 6),
    upper: expect.closeTo(Math.exp(upper), 6),
  });
  const curves = Array.from({ length: 200 }, (_, seed) => curveOf(plate({ seed: seed + 1, noise: 6 })));
  expect(curves.filter(({ lower, upper }) => lower < 1 && upper > 1).length / 200).toBeCloseTo(0.95, 1);
});

describe("it says when", () => {
  const expectShape = (data, shape, options) => {
    const { curves, diagnostics } = doseResponse("y ~ dose", data, options);
    expect([curves[0].shape, diagnostics.map(({ code }) => code)]).toEqual([
      shape,
      shape === "complete" ? [] : [`curve-${shape}`],
    ]);
    return curves[0];
  };

  test("the data reach no plateau, which a known one mends", () => {
    const data = plate({ ec50: 60 });
    expectShape(data, "no-plateau");
    expect(expectShape(data, "complete", { bottom: 5 }).ec50 / 60).toBeCloseTo(1, 0.5);
    expect(expectShape({ dose: DOSES, y: DOSES }, "no-plateau").ec50).toBeNaN();
  });

  test("the middle lies below every dose but 0", () => {
    expectShape({ dose: [0, 1, 3, 10, 30, 100], y: [100, 12, 7, 4, 2, 2] }, "no-plateau");
  });

  test("the response is flat, or a step between two doses", () => {
    expect(expectShape(plate({ top: 5 }), "flat").ec50).toBeNaN();
    expect(expectShape(plate({ ec50: 1.7, hill: -40, noise: 0.01 }), "step").ec50).toBeNaN();
  });

  test("a held value contradicts the data", () => {
    expectShape(plate(), "misfit", { hill: 1 });
    expectShape(plate({ top: 1, bottom: 0, noise: 0.03 }), "misfit", { top: 100, bottom: 0 });
  });

  test("but five clear points are a curve", () => {
    const curve = expectShape({ dose: [0.1, 1, 3, 10, 100], y: [99, 80, 45, 22, 2] }, "complete");
    expect(curve.ec50).toBeCloseTo(2.65, 2);
  });
});

describe("groups", () => {
  const parts = { weak: plate({ ec50: 4, seed: 2 }), control: plate({ ec50: 0.5, seed: 3 }), inert: plate({ top: 5 }) };
  const all = (pick) => Object.entries(parts).flatMap(pick);
  const data = {
    drug: all(([name, { dose }]) => dose.map(() => name)),
    mg: all(([, { dose }]) => dose),
    y: all(([, { y }]) => y),
  };
  const result = doseResponse("y ~ mg", data, { by: "drug" });

  test("each get the curve that they would have alone, and one that fails is named", () => {
    expect(tidy(result).ec50).toEqual([curveOf(parts.control).ec50, NaN, curveOf(parts.weak).ec50]);
    expect(result.warnings).toEqual([expect.stringMatching(/no EC50: inert/)]);
    expect(format(result)).toMatch(/3 curves by drug.*inert +30 +NaN/s);
    expect(confint(result).filter(({ label }) => label === "weak")).toHaveLength(4);
  });

  test("predict by their own curves, also once revived", () => {
    const { ec50, top, bottom } = result.curves[2];
    const later = { drug: ["weak", null, "weak"], mg: [ec50, 1, 0] };
    const { fit, lower } = predict(revive(serialize(result)), later, { interval: "confidence" });
    expect([...fit]).toEqual([expect.closeTo((top + bottom) / 2, 9), NaN, top]);
    expect(lower[2]).toBeLessThan(top);
    expectRefusal(() => predict(result, { drug: ["new"], mg: [1] }), "invalid-argument", /no curve of "new"/);
  });

  test("are compared by the ratios of their EC50s", () => {
    const [ratio] = contrast(emmeans(result, "drug"), "control").comparisons;
    expect(ratio).toMatchObject({
      contrast: "weak/control",
      estimate: expect.closeTo(result.curves[2].ec50 / result.curves[0].ec50, 9),
    });
    expect([ratio.lower < 8 && ratio.upper > 8, ratio.df > 26 && ratio.df <= 52]).toEqual([true, true]);
  });
});

test.each([
  ["y ~ log10(dose)", {}, "invalid-argument", /dose itself/],
  ["y ~ dose + g", {}, "invalid-argument", /dose alone.*by/s],
  ["y ~ I(dose - 9)", {}, "invalid-argument", /cannot be negative.*10\^/],
  ["y ~ I(1 * (dose > 1))", {}, "degenerate-data", /2 doses/],
  ["y ~ dose", { top: 0, bottom: 100 }, "invalid-option", /below top/],
])("%s with %j is refused", (formula, options, code, message) => {
  expectRefusal(() => doseResponse(formula, plate(), options), code, message);
});

test("confint and emmeans take the level that the curves were fitted with", () => {
  const plate = {
    dose: [0, 0.1, 0.3, 1, 3, 10, 30, 100],
    effect: [101, 97, 91, 72, 41, 16, 7, 4],
    drug: [..."aaaaaaaa"],
  };
  const fit = doseResponse("effect ~ dose", plate, { by: "drug", confLevel: 0.8 });
  const [{ upper }] = fit.curves;
  expect(Math.exp(confint(fit)[2].upper)).toBeCloseTo(upper, 10);
  expect(emmeans(fit, "drug").means[0].upper).toBeCloseTo(upper, 10);
});
