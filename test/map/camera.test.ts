import { expect, test } from "vitest";
import { Camera } from "../../src/map/camera.js";

test("what a reader has zoomed in on stays in the middle when the frame changes its size", () => {
  const camera = new Camera();
  camera.fit({ rows: 2, cols: 2, data: Float64Array.of(0, 0, 10, 10) });
  function middleAt(width, height) {
    camera.resize(width, height);
    const { scale, left, top } = camera.projection;
    return [(width / 2 - left) / scale, (top - height / 2) / scale];
  }
  expect(middleAt(800, 600)).toEqual([5, 5]);
  camera.zoomBy(20, 600, 100);
  const zoomed = middleAt(800, 600);
  expect(middleAt(320, 400)).toEqual(zoomed.map((value) => expect.closeTo(value, 9)));
});
