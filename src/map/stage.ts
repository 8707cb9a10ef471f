// The canvas, with the names that stand on it. It draws at most once a frame, and redoes only what has changed.
import { countOf } from "../core/index.js";
import { Camera, type Place } from "./camera.js";
import { colorByGroup, colorByValue, type Scheme, schemeAt } from "./colors.js";
import type { MapContents } from "./data.js";
import { listen } from "./gestures.js";
import { GroupNames } from "./labels.js";
import { drawLasso, insideOf, isSwipe } from "./lasso.js";
import { paintStrokes, planStrokes, type Strokes } from "./painter.js";
import { part } from "./parts.js";
import { cellsWhere } from "./selection.js";

/** Finer screens than this cost time and show no more. */
const MOST_PIXEL_RATIO = 2;

/** In CSS pixels. Between these, the points of a whole map cover about a seventh of it. */
const RADIUS = { least: 0.6, most: 4.5, share: 0.21 };

const HOVER_REACH = 8;

export interface StageListeners {
  /** There is at least one cell. */
  onLasso(cells: Int32Array): void;
  onHover(cell: number | undefined): void;
  onScheme(): void;
}

export class Stage {
  readonly element: HTMLElement;
  scheme: Scheme = "light";
  private readonly canvas = part("canvas", "");
  private readonly context = this.canvas.getContext("2d", { willReadFrequently: true }) as CanvasRenderingContext2D;
  private readonly camera = new Camera();
  private readonly labels = new GroupNames();
  private readonly listeners: StageListeners;
  private contents: MapContents;
  private selected: Int32Array = new Int32Array(0);
  private size = { width: 0, height: 0 };
  private image?: ImageData;
  private lasso?: Place[];
  /** Dropped when the colours change, and made again for the next frame. */
  private strokes?: Strokes;
  private isFitted = false;
  private isPainted = false;
  private request?: number;

  /** It stops for good at the `signal`. */
  constructor(contents: MapContents, listeners: StageListeners, signal: AbortSignal) {
    this.contents = contents;
    this.listeners = listeners;
    this.labels.setGrouping(contents.grouping);
    this.element = part("div", "map", this.canvas, this.labels.element);
    this.canvas.tabIndex = 0;
    this.canvas.setAttribute("role", "application");
    const cells = countOf(contents.points.rows, "cell");
    this.canvas.setAttribute("aria-label", `Map of ${cells}. Arrow keys pan, + and - zoom, 0 resets.`);

    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.requestFrame(), { signal });
    const resizing = new ResizeObserver(([{ contentRect }]) => {
      this.size = contentRect;
      this.repaint();
    });
    resizing.observe(this.element);
    const stop = (): void => {
      resizing.disconnect();
      if (this.request !== undefined) cancelAnimationFrame(this.request);
    };
    signal.addEventListener("abort", stop, { once: true });

    listen(this.canvas, signal, {
      isLassoing: () => this.element.classList.contains("lassoing"),
      onMove: (move) => this.moveCamera(move),
      onOutline: (lasso) => {
        this.lasso = lasso;
        this.requestFrame();
      },
      onLasso: (lasso) => this.selectInside(lasso),
      onHover: (place) => listeners.onHover(place && this.cellAt(place)),
    });
  }

  show(contents: MapContents, selected: Int32Array): void {
    const { points, grouping, gradient } = this.contents;
    const isRegrouped = contents.grouping !== grouping;
    if (isRegrouped) this.labels.setGrouping(contents.grouping);
    if (isRegrouped || contents.points !== points) this.isFitted = false;
    if (isRegrouped || contents.gradient !== gradient || selected !== this.selected) this.strokes = undefined;
    this.contents = contents;
    this.selected = selected;
    this.repaint();
  }

  moveCamera(move: (camera: Camera) => void): void {
    move(this.camera);
    this.repaint();
  }

  private repaint(): void {
    this.isPainted = false;
    this.requestFrame();
  }

  private requestFrame(): void {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      if (this.size.width >= 1 && this.size.height >= 1) this.draw();
    });
  }

  private draw(): void {
    const { canvas, context, size } = this;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [Math.ceil(ratio * size.width), Math.ceil(ratio * size.height)];
    if (this.image?.width !== width || this.image.height !== height) {
      this.image = new ImageData(width, height);
      Object.assign(canvas, { width, height });
      this.isPainted = false;
    }
    this.followScheme();
    if (!this.isPainted || !this.strokes) this.paintPoints(this.image, ratio);
    context.putImageData(this.image, 0, 0);
    if (this.lasso) drawLasso(context, this.lasso, ratio);
  }

  private followScheme(): void {
    const scheme = schemeAt(this.element, this.context);
    if (scheme === this.scheme) return;
    this.scheme = scheme;
    this.strokes = undefined;
    this.element.classList.toggle("dark", scheme === "dark");
    this.listeners.onScheme();
  }

  private paintPoints(image: ImageData, ratio: number): void {
    const { camera, size } = this;
    const { points, grouping, gradient } = this.contents;
    if (!this.isFitted) {
      camera.fit(points);
      this.labels.anchor(points);
      this.isFitted = true;
    }
    camera.resize(size.width, size.height);
    if (!this.strokes) {
      const coloring = gradient ? colorByValue(gradient) : colorByGroup(points.rows, grouping);
      this.strokes = planStrokes(coloring, this.selected, this.scheme);
    }
    const { scale, left, top } = camera.projection;
    const radius = this.radius();
    paintStrokes(
      image,
      points,
      this.strokes,
      { scale: ratio * scale, left: ratio * left, top: ratio * top },
      ratio * radius,
    );
    // A box behind a name would hide the cells that express a gene.
    this.element.classList.toggle("graded", gradient !== undefined);
    this.labels.place(points, camera.projection, size);
    this.isPainted = true;
  }

  /** Of a cell, in CSS pixels. */
  private radius(): number {
    const spacing = Math.sqrt((this.size.width * this.size.height * this.camera.zoom) / this.contents.points.rows);
    return Math.max(RADIUS.least, Math.min(RADIUS.most, RADIUS.share * spacing));
  }

  /** A swipe, a tap or an outline around nothing is no reason to lose what was selected. */
  private selectInside(lasso: Place[]): void {
    if (isSwipe(lasso)) return;
    const isInside = insideOf(lasso);
    const { rows, data } = this.contents.points;
    const { scale, left, top } = this.camera.projection;
    const cells = cellsWhere(rows, (cell) => isInside(left + scale * data[2 * cell], top - scale * data[2 * cell + 1]));
    if (cells.length > 0) this.listeners.onLasso(cells);
  }

  /** The cell that is seen there, which is the last to be painted, or else the nearest. */
  private cellAt({ x, y }: Place): number | undefined {
    const { rows, data } = this.contents.points;
    const { scale, left, top } = this.camera.projection;
    let nearest: number | undefined;
    let least = HOVER_REACH ** 2;
    const covered = this.radius() ** 2;
    for (let at = rows - 1; at >= 0; at--) {
      const cell = this.strokes?.cells[at] ?? at;
      const squared = (left + scale * data[2 * cell] - x) ** 2 + (top - scale * data[2 * cell + 1] - y) ** 2;
      if (squared <= covered) return cell;
      if (squared < least) [nearest, least] = [cell, squared];
    }
    return nearest;
  }
}
