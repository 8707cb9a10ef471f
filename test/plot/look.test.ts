// What every figure can be given: colours, a size for print, vector points, facets, logarithmic axes and a place among others.
import { describe, expect, test } from "vitest";
import { coxph, lm, prcomp, survfit } from "../../src/index.js";
import {
  combineFigures,
  groupColors,
  plot,
  plotBox,
  plotEmbedding,
  plotHeatmap,
  plotHistogram,
  plotScatter,
  plotScores,
} from "../../src/plot/index.js";
import { cohort } from "../models/survival/cohorts.js";
import { expectRefusal } from "../support/checks.js";
import { blobs, normals, series } from "../support/data.js";
import { readFigure } from "./geometry.js";
import { decodePng } from "./png.js";

const data = cohort(60);
const { x, z, g } = data;
const root = (svg) => readFigure(svg).all("svg")[0];
const paints = (svg) => new Set(svg.match(/(?<=(fill|stroke)=")#\w+/g));

const GROUPED = {
  plotBox: (options) => plotBox(x, g, options),
  plotScatter: (options) => plotScatter(x, z, { groups: g, fit: true, ...options }),
  plotHistogram: (options) => plotHistogram(x, { groups: g, ...options }),
  plotScores: (options) => plotScores(prcomp({ x, z }), { groups: g, ...options }),
  plotSurvival: (options) => plot(survfit("Surv(time, status) ~ g", data), options),
  plotEmbedding: (options) => plotEmbedding({ x, z }, { groups: g, points: "vector", ...options }),
};

describe.each(Object.entries(GROUPED))("%s", (_, draw) => {
  test("takes colours in order or by name, and leaves none of its own", () => {
    const chosen = paints(draw({ colors: ["red", "#0f0", "rgb(0, 0, 255)"] }));
    expect([...chosen]).toEqual(expect.arrayContaining(["#ff0000", "#00ff00", "#0000ff"]));
    for (const usual of ["#332288", "#cc6677", "#44aa99"]) expect(chosen).not.toContain(usual);
    expect(draw({ colors: { c: "blue", a: "red" } })).toBe(draw({ colors: ["red", "#bbb", "blue"] }));
    expectRefusal(() => draw({ colors: ["red"] }), "invalid-option", /1 colour for 3 groups/);
  });

  test("is as wide as the millimetres say, with type of 7 points", () => {
    const svg = root(draw({ width: "89mm" }));
    expect(svg.getAttribute("width")).toBe("89mm");
    expect(svg.getAttribute("height")).toMatch(/^[\d.]+mm$/);
    const units = Number(svg.getAttribute("viewBox").split(" ")[2]);
    expect(((Number(svg.getAttribute("font-size")) * 89) / units / 25.4) * 72).toBeCloseTo(7, 6);
  });
});

test("colours that cannot be read, or that name no group, are refused", () => {
  for (const colors of ["blurple", ['red" onload="x'], [], { a: 3 }, "rgba(0, 0, 0, 0.5)"]) {
    expectRefusal(() => plotBox(x, g, { colors }), "invalid-option", /CSS colours/);
  }
  expectRefusal(() => plotBox(x, g, { colors: { A: "red" } }), "invalid-option", /none of the groups.*"a"/);
  expectRefusal(() => plotBox(x, g, { width: "5mm" }), "invalid-option", /33mm/);
});

test("a plot without groups takes one colour, and a heat map a gradient", () => {
  expect(paints(plot(coxph("Surv(time, status) ~ z", data), { colors: "navy" }))).toContain("#000080");
  const cells = paints(
    plotHeatmap(
      [
        [0, 1],
        [1, 2],
      ],
      { scale: "none", colors: ["#000", "#f00"] },
    ),
  );
  expect([...cells]).toEqual(expect.arrayContaining(["#000000", "#800000", "#ff0000"]));
});

test("many points are an image in their chosen colour, or shapes on request", () => {
  const many = series(2500, (row) => row % 50);
  const image = plotScatter(many, many, { colors: "red" });
  const shapes = readFigure(plotScatter(many, many, { colors: "red", points: "vector" }));
  const [disc] = shapes.all("circle");
  expect(shapes.all('circle[fill="#ff0000"]')).toHaveLength(2500);
  expect(shapes.all("image")).toHaveLength(0);
  const [across, down] = ["cx", "cy"].map((axis) => Math.floor(2 * shapes.attribute(disc, axis)));
  expect(decodePng(image).at(across, down)).toBe("#ff0000ff");
});

test("facets have their own points on the same axes", () => {
  const figure = readFigure(plotScatter(x, z, { facets: g.map((level, row) => (row < 3 ? null : level)) }));
  expect(figure.texts(".facet text")).toEqual(["a", "b", "c"]);
  expectRefusal(() => plotScatter(x, z, { facets: g, width: "60mm" }), "invalid-option", /3 facets have no room/);
  expect(figure.all('[aria-label="dot"]').map(({ children }) => children.length)).toEqual([19, 19, 19]);
  for (const axis of ["x", "y"]) {
    const ticks = figure.all(`[aria-label="${axis}-axis tick label"]`).map(({ innerHTML }) => innerHTML);
    expect(ticks).toEqual([ticks[0], ticks[0], ticks[0]]);
  }
});

test("on logarithmic axes a power law is straight, and 0 is refused by its place", () => {
  const dose = [1, 10, 100, 1000];
  const squares = dose.map((value) => value ** 2);
  const figure = readFigure(plotScatter(dose, squares, { log: "xy" }));
  for (const axis of ["cx", "cy"]) {
    const places = figure.all("circle").map((dot) => figure.attribute(dot, axis));
    expect(places[3] - places[0]).toBeCloseTo(3 * (places[1] - places[0]), 2);
  }
  expect(figure.ticks("x")).toEqual(expect.arrayContaining(["1", "10", "100", "1,000"]));
  expect(plot(lm("y ~ log(x)", { x: dose, y: [1, 2, 3, 5] }), { log: "x" })).toContain(">1,000<");
  expectRefusal(() => plotBox([2, 0], undefined, { log: true }), "invalid-argument", /x\[1\] is 0/);
});

describe("a map", () => {
  test("draws a gene's zeros in grey, beneath the cells that express it", () => {
    const points = series(200, (row) => [row % 2, 0]);
    const values = series(200, (row) => (row === 0 ? 3 : 0));
    const { at } = decodePng(plotEmbedding(points, { values, width: 200, height: 200 }));
    expect([at(48, 200), at(352, 200)]).toEqual(["#fde725ff", "#d9d9d9ff"]);
  });

  test("that is split shows each cell once, in its place and colour", () => {
    const discsOf = (options) =>
      readFigure(plotEmbedding({ x, z }, { groups: g, points: "vector", ...options }))
        .all("circle")
        .map((disc) => disc.getAttribute("fill"));
    const facets = x.map((value) => (value > 0 ? "treated" : "control"));
    expect(discsOf({ facets }).sort()).toEqual(discsOf({}).sort());
  });

  test("names a group of two islands on one of them, not on a stray between", () => {
    const normal = normals(1);
    const island = (centre) => series(60, () => [centre + normal() / 3, normal() / 3]);
    const points = [...island(-10), ...island(10), [0, 0], ...island(0)];
    const groups = points.map((_, row) => (row <= 120 ? "split" : "middle"));
    const label = readFigure(plotEmbedding(points, { groups }))
      .all(".group-labels text")
      .find(({ textContent }) => textContent === "split");
    expect(Math.abs(Number(/[\d.]+/.exec(label.getAttribute("transform"))) - 320)).toBeGreaterThan(200);
  });

  test("has a colour of its own for each of 30 groups", () => {
    const groups = series(300, (row) => row % 30);
    expect(new Set(groupColors(blobs(300, 2, 30), groups).values()).size).toBe(30);
  });
});

describe("combineFigures", () => {
  const panels = [plotBox(x, g, { width: "60mm", title: "<One>" }), plotHistogram(x, { width: "120mm" }), plotBox(z)];

  test("letters its panels, which keep all their text and their widths", () => {
    const svg = combineFigures([panels.slice(0, 2), panels[2]]);
    const figure = readFigure(svg);
    expect(figure.texts(".letter")).toEqual(["A", "B", "C"]);
    expect(figure.texts("text:not(.letter)")).toEqual(panels.flatMap((panel) => readFigure(panel).texts()));
    expect(root(svg).getAttribute("width")).toBe("180mm");
  });

  test("scales to a width, and can itself be a panel", () => {
    const inner = combineFigures(panels, { width: 900, letters: false });
    expect(root(inner).getAttribute("width")).toBe("900");
    expect(readFigure(combineFigures([inner, inner], { letters: "a" })).texts(".letter")).toEqual(["a", "b"]);
  });

  test("refuses what is no figure", () => {
    expectRefusal(() => combineFigures([panels[0], "<p>"]), "invalid-argument", /what a plot returns/);
    expectRefusal(() => combineFigures(panels[0]), "invalid-argument", /in an array/);
  });
});
