// PDFs are read back with PDFium, which shares no code with what wrote them.
import { PDFiumLibrary } from "@hyzyla/pdfium";
import { create } from "fontkit";
import { describe, expect, test } from "vitest";
import { encodeFigure, plotEmbedding, plotHistogram } from "../../src/plot/index.js";
import { textWidth } from "../../src/plot/labels.js";
import { FACES } from "../../src/plot/saving/fonts.js";
import { decodePng } from "./png.js";

const svg = (content, size = 'width="96" height="48"') =>
  `<svg xmlns="http://www.w3.org/2000/svg" ${size}>${content}</svg>`;
const histogram = (title) => plotHistogram([1, 2, 2, 3, 5], { title });
const latin1 = (bytes) => Buffer.from(bytes).toString("latin1");

async function painted(figure, dpi = 96) {
  const bytes = await encodeFigure(figure, "png", { dpi });
  return decodePng(`data:image/png;base64,${Buffer.from(bytes).toString("base64")}`);
}

function colorsOf({ width, height, at }) {
  return new Set(Array.from({ length: width * height }, (_, pixel) => at(pixel % width, Math.floor(pixel / width))));
}

async function pdfOf(figure) {
  const bytes = await encodeFigure(figure, "pdf");
  const pdf = await (await PDFiumLibrary.init()).loadDocument(bytes);
  return { source: latin1(bytes), pages: pdf.getPageCount(), text: pdf.getPage(0).getText() };
}

test("an SVG is the figure's own text", async () => {
  const figure = histogram("µ 細胞");
  expect(new TextDecoder().decode(await encodeFigure(figure, "svg"))).toBe(figure);
});

describe("a PNG", () => {
  test("has 300 pixels to the inch, and records that", async () => {
    const png = Buffer.from(await encodeFigure(svg(""), "png"));
    const resolution = png.indexOf("pHYs") + 4;
    expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([300, 150]);
    expect([png.readUInt32BE(resolution), png.readUInt32BE(resolution + 4), png[resolution + 8]]).toEqual([
      11811, 11811, 1,
    ]);
  });

  test("of panels in millimetres has each panel in its place, on white", async () => {
    const panel = (x, fill) =>
      `<svg x="${x}" y="0" width="100" height="100" viewBox="0 -5 10 10"><path d="M0,-5h10v5H0z" fill="${fill}"/></svg>`;
    const size = 'width="50.8mm" height="25.4mm" viewBox="0 0 200 100"';
    const { width, height, at } = await painted(svg(panel(0, "red") + panel(100, "blue"), size), 100);
    expect([width, height]).toEqual([200, 100]);
    expect([at(2, 2), at(197, 47), at(100, 53)]).toEqual(["#ff0000ff", "#0000ffff", "#ffffffff"]);
  });

  test("has a label's halo beneath its letters", async () => {
    const label = '<g paint-order="stroke" stroke="red" stroke-width="12"><text y="40" font-size="40">Hi</text></g>';
    expect([...colorsOf(await painted(svg(label)))]).toEqual(expect.arrayContaining(["#000000ff", "#ff0000ff"]));
  });

  test.each([96, 300])("has no dark rims around painted points at %i dpi", async (dpi) => {
    const figure = plotEmbedding([[0, 0]], { colors: "#ffff00" });
    const { width, height, at } = await painted(figure, dpi);
    const middle = (x, y) => at(Math.round(0.4 * width) + x, Math.round(0.4 * height) + y);
    const colors = [...colorsOf({ width: Math.round(width / 5), height: Math.round(height / 5), at: middle })];
    expect(colors).toContain("#ffff00ff");
    expect(colors.filter((color) => !/^#f.f./.test(color))).toEqual([]);
  });

  test("has no coloured fringes on black text", async () => {
    const colors = [...colorsOf(await painted(svg('<text y="20" font-size="12">Will it</text>')))];
    expect(colors.length).toBeGreaterThan(2);
    expect(colors.filter((color) => !/^#(..)\1\1ff$/.test(color))).toEqual([]);
  });
});

describe("a PDF", () => {
  test("is one page of the figure's size", async () => {
    const { source, pages } = await pdfOf(svg("", 'width="89mm" height="60mm" viewBox="0 0 445 300"'));
    expect(pages).toBe(1);
    expect(source).toMatch(/MediaBox \[0 0 252\.28\d* 170\.07\d*\]/);
  });

  test("keeps signs, Greek and markup as text, and has no picture", async () => {
    const title = '− ± ² µ αβΩ → ≤ ∞ … 10⁻³ <b> &amp; "q"';
    const { source, text } = await pdfOf(histogram(title));
    expect(text).toContain(title);
    expect(source).not.toContain("/Subtype /Image");
  });

  test("embeds each face that is used", async () => {
    const bold = '<text font-weight="600">a<tspan font-style="italic">b</tspan></text>';
    const { source } = await pdfOf(svg(`<text>a<tspan font-style="italic">b</tspan></text>${bold}`));
    const faces = Array.from(source.matchAll(/FontName \/\w+\+Arimo-(\w+)/g), ([, face]) => face);
    expect(faces.sort()).toEqual(["Bold", "BoldItalic", "Italic", "Regular"]);
  });

  test("keeps a painted layer at its own resolution", async () => {
    const points = Array.from({ length: 3000 }, (_, at) => [at % 60, Math.floor(at / 60)]);
    const figure = plotEmbedding(points);
    expect((await pdfOf(figure)).source).toContain(`/Width ${decodePng(figure).width}`);
  });

  test("joins an accent to its letter", async () => {
    expect((await pdfOf(histogram("i\u0308"))).text).toContain("\u00ef");
  });
});

test.each(["CD4 memory T", "HLA-DRB1", "−log₁₀ p ≤ 0.05", "IFN-γ (µg/ml)", "1,000,000", "Dimension 1 →"])(
  "the font sets %s within its estimated width",
  (label) => {
    const font = create(FACES.regular);
    expect(font.layout(label).advanceWidth / font.unitsPerEm).toBeLessThanOrEqual(textWidth(label, 1));
  },
);

test.each([
  ["a character that the font lacks", [histogram("T 細胞"), "png"], /no "細", which is in the label "T 細胞". Save/],
  ["another format", [svg(""), "tiff"], /format must be .*"pdf"/],
  ["what is no figure", ["plot.svg", "pdf"], /figure must be what a plot returns/],
  ["a size that depends on a page", [svg("", 'width="100%" height="5"'), "pdf"], /width is "100%"/],
  ["too many pixels", [svg("", 'width="960" height="96"'), "png", { dpi: 2400 }], /dpi to 1638 or less/],
  ["a linked picture", [svg('<image href="photo.png"/>'), "pdf"], /linked, not embedded/],
])("%s is refused", async (_, parameters, message) => {
  await expect(encodeFigure(...parameters)).rejects.toThrow(message);
});
