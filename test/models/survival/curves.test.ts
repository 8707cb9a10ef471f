import { describe, expect, test } from "vitest";
import { coxph, format, survdiff, survfit, tidy } from "../../../src/index.js";
import { codesOf, expectRefusal } from "../../support/checks.js";
import { cohort } from "./cohorts.js";
import { series } from "../../support/data.js";

const time = [1, 2, 3, 4];
const curveOf = (status, name = "status", written = name) =>
  survfit(`Surv(time, ${written}) ~ 1`, { time, [name]: status });

describe("a status", () => {
  test.each([
    [1, 0],
    [2, 1],
    [true, false],
    ["dead", "alive"],
    ["Deceased", "Living"],
    ["1:DECEASED", "0:LIVING"],
    ["0:Dead", "1:Alive"],
    ["1:Recurred/Progressed", "0:DiseaseFree"],
    ["1:hospitalised", "0:at home"],
    ["event", "censored"],
    ["not censored", "censored"],
    ["Y", "N"],
    ["metastasis", "no metastasis"],
    ["relapse", "relapse-free"],
    ["Dead, tumor free", "Alive with tumor"],
  ])("of %j beside %j is the event", (event, other) => {
    expect(curveOf([other, event, other, other]).curves[0].time).toEqual(Float64Array.of(2));
  });

  test("may name several kinds of death, and is noted where it is not 0 and 1", () => {
    const { curves, diagnostics } = curveOf(["Dead with tumor", "Alive", "Dead tumor free", "censored"]);
    expect(curves[0].events).toBe(2);
    expect(diagnostics[0]).toMatchObject({
      code: "status-read",
      facts: { events: ["Dead tumor free", "Dead with tumor"] },
    });
    expect(codesOf(curveOf([1, 2, 2, 1]))).toContain("status-read");
    expect(codesOf(curveOf([1, 0, 0, 1]))).not.toContain("status-read");
  });

  test.each([
    [[0, 1, 2, 2], /values 0, 1, 2.*status == 2/],
    [[0.5, 1, 0, 1], /values 0, 0.5, 1/],
    [["DOD", "NED", "DOD", "NED"], /status == "…"/],
    [["Alive", "Unknown", "Alive", "Alive"], /not clear which/],
    [["alive", "dead", "relapse", "alive"], /status == "dead"/],
  ])("of %j is refused, with the way to say which is the event", (status, message) => {
    expectRefusal(() => curveOf(status), "invalid-argument", message);
  });

  test("called censor is refused, since people code that either way", () => {
    expectRefusal(() => curveOf([1, 0, 0, 0], "censor"), "invalid-argument", /censor == 1.*censor == 0/);
    expect(curveOf([1, 0, 0, 0], "censor", "censor == 1").curves[0].events).toBe(1);
  });

  test.each(["alive", "OS_CNSR", "is_censored", "event_free"])("called %s marks the rows without the event", (name) => {
    expectRefusal(() => curveOf([1, 0, 0, 0], name), "invalid-argument", new RegExp(`${name} == 0`));
    expectRefusal(() => curveOf([..."YNNN"], name), "invalid-argument", new RegExp(`${name} == "N"`));
    for (const written of [`!${name}`, `${name} == 0`])
      expect(curveOf([1, 0, 0, 0], name, written).curves[0].events).toBe(3);
  });
});

test("a negative time and a row that covers no time are refused by their rows, and a missing one is omitted", () => {
  const status = [1, 1, 0, 1];
  expectRefusal(
    () => survfit("Surv(time, status) ~ 1", { time: [1, -99, 3, 4], status }),
    "invalid-argument",
    /row 1.*-99/,
  );
  expectRefusal(
    () => coxph("Surv(from, time, status) ~ 1", { from: [0, 0, 3, 0], time, status }),
    "invalid-argument",
    /row 2/,
  );
  expect(survfit("Surv(time, status) ~ 1", { time: [0, null, 3, 4], status })).toMatchObject({
    omitted: 1,
    curves: [{ n: 3 }],
  });
});

describe("curves", () => {
  test("without censoring are the share that survives, with the binomial's error and the sample's median", () => {
    const [curve] = curveOf([1, 1, 1, 1]).curves;
    expect(curve).toMatchObject({ median: 2.5, survival: Float64Array.of(0.75, 0.5, 0.25, 0) });
    expect(curve.stdError[0]).toBeCloseTo(Math.sqrt((0.75 * 0.25) / 4), 14);
  });

  test("count those who have entered and not left", () => {
    const data = cohort(60);
    for (const { label, time, atRisk } of survfit("Surv(entry, time, status) ~ g", data).curves) {
      const count = (now) =>
        data.g.filter((g, row) => g === label && data.entry[row] < now && data.time[row] >= now).length;
      expect(atRisk).toEqual(time.map(count));
    }
  });

  test("say where a group has no events, or runs out before others enter", () => {
    const data = { from: [0, 2, 0, 0], time, status: [1, 1, 0, 0], g: [..."aabb"], later: [1, 3, 3, 4] };
    const result = survfit("Surv(from, later, status) ~ g", data);
    expect(result.curves[1]).toMatchObject({ label: "b", events: 0, median: NaN, time: new Float64Array(0) });
    expect(codesOf(result)).toEqual(["no-events", "empty-risk-set", "median-not-reached", "no-survivors"]);
    expect(tidy(result).label).toEqual(["a", "a"]);
    expect(format(result)).toMatch(/\nb +2 +0 +NaN/);
  });

  test("are not drawn for each value of a measurement", () => {
    expectRefusal(() => survfit("Surv(time, status) ~ x", cohort(40)), "invalid-argument", /measurement.*x > 5/);
    expect(survfit("Surv(time, status) ~ x > 0", cohort(40)).curves.map(({ label }) => label)).toEqual([
      "FALSE",
      "TRUE",
    ]);
  });
});

describe("the log-rank test", () => {
  test("of two groups is the square of the events' excess over its deviation, also where one has none", () => {
    const result = survdiff("Surv(time, status) ~ g", { time, status: [1, 1, 0, 0], g: [..."aabb"] });
    const [expected, variance] = [2 / 4 + 1 / 3, 1 / 4 + 2 / 9];
    expect(result.groups[0]).toEqual({ label: "a", n: 2, observed: 2, expected: expect.closeTo(expected, 14) });
    expect(result.statistic).toBeCloseTo((2 - expected) ** 2 / variance, 12);
    expect(format(result)).toMatch(/Chisq = 2.88.*observed +expected/s);
  });

  test("has no degree of freedom for a group that is never at risk", () => {
    const data = cohort(60);
    const early = {
      ...data,
      time: data.time.map((own, row) => (row % 3 ? own : 0.5)),
      status: series(60, (row) => +(row % 3 > 0)),
    };
    expect(survdiff("Surv(time, status) ~ g", early).df).toBe(1);
  });

  test("needs events, and two groups that meet", () => {
    const data = cohort(30);
    expectRefusal(() => survdiff("Surv(time, status > 1) ~ g", data), "degenerate-data", /every row is censored/);
    expectRefusal(() => survdiff("Surv(time, status) ~ 1", data), "degenerate-data", /one group/);
    expectRefusal(() => survdiff("Surv(time, status) ~ g + strata(g)", data), "degenerate-data", /nothing to compare/);
  });
});
