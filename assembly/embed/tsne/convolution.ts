// The repulsion at the nodes of a grid is a convolution of their masses: Linderman et al. (2019), "Fast interpolation-based
// t-SNE for improved visualization of single-cell RNA-seq data". The grid is padded to twice its side, so that nothing
// wraps around, and the two components of the force are the real and imaginary parts of one convolution.
import { addProduct, storeTransposed, sumLanesF32 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { ones } from "../layout";
import { ENTRY, imaginaryOf, realOf, setEntry, setProduct, transform, transformBack } from "./fourier";
import { Grid } from "./grid";

/**
 * Between its passes, a transform is kept in strips of four columns, an entry for each row. Items are fours of rows or of
 * columns. Scratch: `2 * side` entries.
 */
@unmanaged
class TransformJob {
  grid: Grid;
  /** As `transform` takes them. */
  roots: Pointer<f32>;
  strips: Pointer<f32>;
}

/** Makes the spectrum of a kernel, in `2 * side` rows of strips. */
@unmanaged
class SpectrumJob extends TransformJob {
  /** The kernel is the force `q² (dx + i dy)`, or else `q`. */
  ofForce: bool;
  /** What each frequency along an axis is multiplied by. */
  gains: Pointer<f32>;
}

/** Has `side` rows of strips: the rows of padding are zeros on the way there, and not needed on the way back. */
@unmanaged
class ConvolutionJob extends TransformJob {
  forceSpectrum: Pointer<f32>;
  cauchySpectrum: Pointer<f32>;
  /** For each strip, its part of the sum of `q` over all pairs, each point with itself included. */
  sums: Pointer<f64>;
}

/** Copies 4 × 4 floats, transposed. A step is the distance between two vectors. */
@inline
function transposeTile(source: Pointer<f32>, sourceStep: i32, target: Pointer<f32>, targetStep: i32): void {
  const a = source.vector(0);
  const b = source.vector(sourceStep);
  const c = source.vector(2 * sourceStep);
  const d = source.vector(3 * sourceStep);
  storeTransposed<f32>(a, b, c, d, target, targetStep);
}


@inline
function transposeEntries(source: Pointer<f32>, target: Pointer<f32>): void {
  transposeTile(source, ENTRY, target, ENTRY);
  transposeTile(source.from(4), ENTRY, target.from(4), ENTRY);
}

/** Transforms the four rows from `top` on, which are in `lines`, into strips of `rows` rows. */
function transformRows(job: TransformJob, lines: Pointer<f32>, top: i32, rows: i32): void {
  const length = 2 * job.grid.side;
  transform(lines, length, job.roots);
  for (let col = 0; col < length; col += 4) {
    transposeEntries(lines.from(col * ENTRY), job.strips.from(((col >> 2) * rows + top) * ENTRY));
  }
}

/** The second half of the padded grid stands for negative offsets. */
@inline
function offsetAt(grid: Grid, node: i32): f32 {
  return grid.spacing * <f32>(node < grid.side ? node : node - 2 * grid.side);
}

export function tsneSpectrumRows(job: SpectrumJob, task: Task): void {
  const grid = job.grid;
  const lines = task.scratch.cast<f32>();
  for (let top = 4 * task.start; top < 4 * task.end; top += 4) {
    const dy = f32x4(offsetAt(grid, top), offsetAt(grid, top + 1), offsetAt(grid, top + 2), offsetAt(grid, top + 3));
    for (let col = 0; col < 2 * grid.side; col++) {
      const dx = f32x4.splat(offsetAt(grid, col));
      const kernel = f32x4.div(ones(), addProduct<f32>(addProduct<f32>(ones(), dx, dx), dy, dy));
      const push = f32x4.mul(kernel, kernel);
      if (job.ofForce) setEntry(lines.from(col * ENTRY), f32x4.mul(push, dx), f32x4.mul(push, dy));
      else setEntry(lines.from(col * ENTRY), kernel, f32x4.splat(0.0));
    }
    transformRows(job, lines, top, 2 * grid.side);
  }
}

export function tsneSpectrumColumns(job: SpectrumJob, task: Task): void {
  const length = 2 * job.grid.side;
  for (let strip = task.start; strip < task.end; strip++) {
    const lines = job.strips.from(strip * length * ENTRY);
    transform(lines, length, job.roots);
    for (let row = 0; row < length; row++) {
      const entry = lines.from(row * ENTRY);
      const gain = f32x4.mul(job.gains.vector(4 * strip), job.gains.splat(row));
      setEntry(entry, f32x4.mul(realOf(entry), gain), f32x4.mul(imaginaryOf(entry), gain));
    }
  }
}

/** The first pass: from the masses to the strips. */
export function tsneMassRows(job: TransformJob, task: Task): void {
  const side = job.grid.side;
  const lines = task.scratch.cast<f32>();
  for (let top = 4 * task.start; top < 4 * task.end; top += 4) {
    const masses = job.grid.masses.from(top * side);
    for (let layer = 1; layer < job.grid.layers; layer++) {
      const more = masses.from(layer * side * side);
      for (let node = 0; node < 4 * side; node += 4) {
        masses.setVector(node, f32x4.add(masses.vector(node), more.vector(node)));
      }
    }
    lines.clear(2 * side * ENTRY);
    for (let col = 0; col < side; col += 4) transposeTile(masses.from(col), side, lines.from(col * ENTRY), ENTRY);
    transformRows(job, lines, top, side);
  }
}

/** The second pass: down each strip, times the force's spectrum, and back. Parseval's theorem gives the sum of `q`. */
export function tsneConvolveColumns(job: ConvolutionJob, task: Task): void {
  const half = job.grid.side * ENTRY;
  const length = 2 * job.grid.side;
  const lines = task.scratch.cast<f32>();
  for (let strip = task.start; strip < task.end; strip++) {
    const force = job.forceSpectrum.from(2 * strip * half);
    const cauchy = job.cauchySpectrum.from(2 * strip * half);
    lines.copyFrom(job.strips.from(strip * half), half);
    lines.from(half).clear(half);
    transform(lines, length, job.roots);
    let sum = f32x4.splat(0.0);
    for (let at = 0; at < 2 * half; at += ENTRY) {
      const real = realOf(lines.from(at));
      const imaginary = imaginaryOf(lines.from(at));
      sum = addProduct<f32>(sum, addProduct<f32>(f32x4.mul(real, real), imaginary, imaginary), realOf(cauchy.from(at)));
      setProduct(lines.from(at), real, imaginary, realOf(force.from(at)), imaginaryOf(force.from(at)));
    }
    job.sums[strip] = <f64>sumLanesF32(sum);
    transformBack(lines, length, job.roots);
    job.strips.from(strip * half).copyFrom(lines, half);
  }
}

/** The third pass: from the strips to the forces. */
export function tsneForceRows(job: TransformJob, task: Task): void {
  const grid = job.grid;
  const side = grid.side;
  const lines = task.scratch.cast<f32>();
  for (let top = 4 * task.start; top < 4 * task.end; top += 4) {
    for (let col = 0; col < 2 * side; col += 4) {
      transposeEntries(job.strips.from(((col >> 2) * side + top) * ENTRY), lines.from(col * ENTRY));
    }
    transformBack(lines, 2 * side, job.roots);
    for (let col = 0; col < side; col += 4) {
      transposeTile(lines.from(col * ENTRY), ENTRY, grid.forcesX.from(top * side + col), side);
      transposeTile(lines.from(col * ENTRY + 4), ENTRY, grid.forcesY.from(top * side + col), side);
    }
  }
}
