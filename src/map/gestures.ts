// Mouse, touch and keyboard on the map.
import { type Camera, distance, type Place } from "./camera.js";

export interface Gestures {
  /** Whether a plain drag draws a lasso. One with Shift always does. */
  isLassoing(): boolean;
  onMove(move: (camera: Camera) => void): void;
  /** The lasso has grown, or has ended. */
  onOutline(lasso?: Place[]): void;
  onLasso(lasso: Place[]): void;
  onHover(place?: Place): void;
}

const PAN_STEP = 48;
export const ZOOM_STEP = 1.4;

const KEYS = new Map<string, (camera: Camera) => void>([
  ["ArrowLeft", (camera) => camera.pan(PAN_STEP, 0)],
  ["ArrowRight", (camera) => camera.pan(-PAN_STEP, 0)],
  ["ArrowUp", (camera) => camera.pan(0, PAN_STEP)],
  ["ArrowDown", (camera) => camera.pan(0, -PAN_STEP)],
  ["+", (camera) => camera.zoomBy(ZOOM_STEP)],
  ["=", (camera) => camera.zoomBy(ZOOM_STEP)],
  ["-", (camera) => camera.zoomBy(1 / ZOOM_STEP)],
  ["0", (camera) => camera.reset()],
]);

/** The wheel's travel, in pixels, that doubles the scale. A touchpad's pinch comes as a slower wheel with Ctrl. */
const DOUBLING = { wheel: 350, pinch: 70 };

export function listen(canvas: HTMLCanvasElement, signal: AbortSignal, gestures: Gestures): void {
  const pointers = new Map<number, Place>();
  let lasso: Place[] | undefined;
  const placeOf = ({ offsetX, offsetY }: MouseEvent): Place => ({ x: offsetX, y: offsetY });
  const on = <Type extends keyof HTMLElementEventMap>(
    type: Type,
    hear: (event: HTMLElementEventMap[Type]) => void,
  ): void => canvas.addEventListener(type, hear, { signal, passive: false });

  on("pointerdown", (event) => {
    if (event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    lasso = pointers.size === 1 && (event.shiftKey || gestures.isLassoing()) ? [placeOf(event)] : undefined;
    gestures.onOutline(lasso);
    // A finger cannot hover, so a touch names the cell.
    gestures.onHover(placeOf(event));
  });
  on("pointermove", (event) => {
    const [from, to] = [pointers.get(event.pointerId), placeOf(event)];
    if (!from) return gestures.onHover(to);
    const pivot = [...pointers.values()].find((other) => other !== from);
    pointers.set(event.pointerId, to);
    if (lasso) {
      lasso.push(to);
      gestures.onOutline(lasso);
    } else if (pivot) {
      const spread = (distance(to, pivot) + 1) / (distance(from, pivot) + 1);
      gestures.onMove((camera) => camera.zoomBy(spread, pivot.x, pivot.y));
    } else {
      gestures.onMove((camera) => camera.pan(to.x - from.x, to.y - from.y));
    }
  });
  function lift({ pointerId, type }: PointerEvent): void {
    const outline = lasso;
    pointers.delete(pointerId);
    lasso = undefined;
    gestures.onOutline();
    if (outline && type === "pointerup") gestures.onLasso(outline);
  }
  on("pointerup", lift);
  on("pointercancel", lift);
  on("pointerleave", ({ pointerType }) => {
    if (pointerType !== "touch") gestures.onHover();
  });
  on("wheel", (event) => {
    event.preventDefault();
    const factor = 2 ** (-event.deltaY / DOUBLING[event.ctrlKey ? "pinch" : "wheel"]);
    gestures.onMove((camera) => camera.zoomBy(factor, event.offsetX, event.offsetY));
  });
  on("keydown", (event) => {
    const move = KEYS.get(event.key);
    if (!move || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    gestures.onMove(move);
  });
}
