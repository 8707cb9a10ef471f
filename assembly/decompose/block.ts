// Many reflectors at once, by the tiles of a product. A thread takes a strip of columns through all of them, so the strip
// stays in its cache. Within a panel, the reflectors' inner products stand in for their effects on one another: Joffrain,
// Low, Quintana-Ortí, van de Geijn and Van Zee (2006), "Accumulating Householder transformations, revisited".
import { addMultiple, scale } from "../blas/rows";
import { multiplyTile, packColumns, packPanel, TILE_ROWS } from "../blas/tile";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";

/** Reflectors, rows and columns all go in groups of a tile's side. What the last group lacks is zero. */
const GROUP = TILE_ROWS;

/** Rows that are multiplied at a time, so that a group of reflectors stays in the first cache. */
const PASS_ROWS = 256;

/** Each column of `a` has a reflector below the diagonal. Items are groups of them. */
@unmanaged
class BlockJob {
  a: DenseView<f64>;
  tau: Pointer<f64>;
  /** Multiplies by the transpose of the reflectors' product, so the first acts first and not last. */
  transposed: bool;
  /** The rows of `a`, and the reflectors in a panel, both in whole groups. */
  height: i32;
  width: i32;
  /** The reflectors, packed a group at a time, and again with each panel packed a group of rows at a time. */
  byGroups: Pointer<f64>;
  byRows: Pointer<f64>;
  /** For each group, its inner products with the reflectors of its panel. */
  overlaps: Pointer<f64>;

  /** The group that starts with reflector `first`, from `row` on. */
  groupAt(first: i32, row: i32): Pointer<f64> {
    return this.byGroups.from(first * this.height + row * GROUP);
  }

  /** The group of rows that starts with `row`, in the panel that starts with reflector `panel`. */
  rowsAt(panel: i32, row: i32): Pointer<f64> {
    return this.byRows.from(panel * this.height + row * this.width);
  }

  panelEnd(panel: i32): i32 {
    return min(panel + this.width, (this.a.cols + GROUP - 1) & -GROUP);
  }
}

export function packReflectors(job: BlockJob, task: Task): void {
  const a = job.a;
  for (let first = task.start * GROUP; first < task.end * GROUP; first += GROUP) {
    const group = job.groupAt(first, first);
    packPanel(group, a.at(first, first), a.cols - first, a.colStride, a.rows - first, a.rowStride);
    job.groupAt(first, a.rows).clear((job.height - a.rows) * GROUP);
    for (let row = 0; row < GROUP; row++) {
      for (let k = row; k < GROUP; k++) group[row * GROUP + k] = k == row && first + k < a.cols ? 1.0 : 0.0;
    }
    const place = first % job.width;
    for (let row = first; row < job.height; row += GROUP) {
      const target = job.rowsAt(first - place, row).from(place * GROUP);
      packPanel(target, job.groupAt(first, row), GROUP, GROUP, GROUP, 1);
    }
  }
}

/** Finds the inner products of each group with itself, and with those of its panel that act before it. */
export function overlapReflectors(job: BlockJob, task: Task): void {
  for (let first = task.start * GROUP; first < task.end * GROUP; first += GROUP) {
    const panel = first - (first % job.width);
    const end = job.transposed ? first + GROUP : job.panelEnd(panel);
    for (let other = job.transposed ? panel : first; other < end; other += GROUP) {
      const top = max(first, other);
      const tile = job.overlaps.from(first * job.width + (other - panel) * GROUP);
      multiplyTile(job.groupAt(other, top), job.groupAt(first, top), job.height - top, tile, GROUP, 1.0, false);
    }
  }
}

/** Items are the columns of `c`, and a task's are whole groups. Scratch: `height + width` numbers for each. */
@unmanaged
class ApplyBlockJob extends BlockJob {
  c: DenseView<f64>;
}

/** Turns the products of a panel with a group of columns into the multiples of each reflector that those lose. */
function findMultiples(job: BlockJob, panel: i32, products: Pointer<f64>): void {
  const count = job.panelEnd(panel) - panel;
  const forward = job.transposed;
  for (let done = 0; done < count; done += GROUP) {
    const place = forward ? done : count - GROUP - done;
    const overlaps = job.overlaps.from((panel + place) * job.width);
    const own = products.from(place * GROUP);
    const known = forward ? 0 : (place + GROUP) * GROUP;
    if (done > 0) multiplyTile(overlaps.from(known), products.from(known), done, own, GROUP, -1.0, true);
    for (let turn = 0; turn < GROUP; turn++) {
      const k = forward ? turn : GROUP - 1 - turn;
      const reflector = panel + place + k;
      scale(own.from(k * GROUP), reflector < job.a.cols ? job.tau[reflector] : 0.0, GROUP);
      const end = forward ? GROUP : k;
      for (let later = forward ? k + 1 : 0; later < end; later++) {
        addMultiple(own.from(later * GROUP), -overlaps[(place + k) * GROUP + later], own.from(k * GROUP), GROUP);
      }
    }
  }
}

/** Reflects a packed strip of `cols` columns by one panel. The tiles above the diagonal are zero, and are skipped. */
function reflectStrip(job: BlockJob, panel: i32, strip: Pointer<f64>, cols: i32, products: Pointer<f64>): void {
  const height = job.height;
  const width = job.width;
  const end = job.panelEnd(panel);
  for (let pass = panel; pass < height; pass += PASS_ROWS) {
    for (let first = panel; first < end; first += GROUP) {
      const top = max(pass, first);
      const depth = min(pass + PASS_ROWS, height) - top;
      const group = job.groupAt(first, top);
      for (let col = 0; col < cols; col += GROUP) {
        const tile = products.from(col * width + (first - panel) * GROUP);
        multiplyTile(group, strip.from(col * height + top * GROUP), depth, tile, GROUP, 1.0, pass > panel);
      }
    }
  }
  for (let col = 0; col < cols; col += GROUP) findMultiples(job, panel, products.from(col * width));
  for (let row = panel; row < height; row += GROUP) {
    const rows = job.rowsAt(panel, row);
    const depth = min(row + GROUP, end) - panel;
    for (let col = 0; col < cols; col += GROUP) {
      multiplyTile(rows, products.from(col * width), depth, strip.from(col * height + row * GROUP), GROUP, -1.0, true);
    }
  }
}

/** Multiplies `c` by the product of the reflectors, in place. */
export function applyBlock(job: ApplyBlockJob, task: Task): void {
  const c = job.c;
  const height = job.height;
  const cols = task.end - task.start;
  const paddedCols = (cols + GROUP - 1) & -GROUP;
  const strip = task.scratch.cast<f64>();
  packColumns(strip, height, c, 0, c.rows, task.start, task.end);
  for (let col = 0; col < cols; col += GROUP) {
    strip.from(col * height + c.rows * GROUP).clear((height - c.rows) * GROUP);
  }

  const last = job.a.cols - 1 - ((job.a.cols - 1) % job.width);
  for (let panel = 0; panel <= last; panel += job.width) {
    reflectStrip(job, job.transposed ? panel : last - panel, strip, cols, strip.from(paddedCols * height));
  }

  const step = c.colStride;
  for (let row = 0; row < c.rows; row++) {
    const target = c.at(row, task.start);
    const source = strip.from(row * GROUP);
    let col = 0;
    for (; step == 1 && col + GROUP <= cols; col += GROUP) {
      target.setVector(col, source.vector(col * height));
      target.setVector(col + 2, source.vector(col * height + 2));
    }
    for (; col < cols; col++) target[col * step] = source[(col & -GROUP) * height + (col % GROUP)];
  }
}
