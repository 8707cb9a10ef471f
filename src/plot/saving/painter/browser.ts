// What "#painter" is everywhere but in Node (see package.json's imports): a canvas, with the browser's own fonts.
import { setAttributes } from "../../element.js";
import type { Painting } from "./painting.js";

/** These have the widths of the font that a PDF embeds. */
const FONT_FAMILY = 'Arial, Arimo, "Liberation Sans", Helvetica, sans-serif';

/** RGBA on white, or `undefined` where the browser refuses a canvas of that size or the image. */
export async function paint({ svg, width, height }: Painting): Promise<Uint8ClampedArray | undefined> {
  setAttributes(svg, { width, height, preserveAspectRatio: "none" });
  for (const element of [svg, ...svg.querySelectorAll("[font-family]")]) {
    element.setAttribute("font-family", FONT_FAMILY);
  }
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg.outerHTML)}`;
  const context = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  if (!context) return undefined;
  try {
    await image.decode();
    context.fillStyle = "white";
    context.fillRect(0, 0, width, height);
    context.drawImage(image, 0, 0, width, height);
    const { data } = context.getImageData(0, 0, width, height);
    // A canvas that is too large stays transparent, with no error.
    return data[3] === 0 ? undefined : data;
  } catch {
    return undefined;
  }
}
