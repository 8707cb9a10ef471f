// Repulsion in two dimensions by interpolation on a grid. Its time goes by the area of the map rather than by the points.
import * as kernels from "#generated/kernels";
import { FOURIER_ENTRY, type ParallelJobs } from "#generated/kernels";
import type { Plan, Scope, Span } from "../../engine/index.js";
import { type Forces, planOverEdges, total, USUAL_THETA } from "./tsne-forces.js";

type Grid = ParallelJobs["tsneInterpolate"]["grid"];

/** Nodes this far apart give forces about as true as the tree's at `USUAL_THETA`. A lower `theta` narrows it. */
const WIDEST_SPACING = 0.6;

/** With more nodes than this for each point, the tree is faster. */
const MOST_NODES_PER_POINT = 4;

/** With fewer nodes to a side, the margin would take up much of the grid. */
const LEAST_SIDE = 64;

/** The nodes past the last point: 3 that it touches, and more in which the ripples from the kernel's edge die down. */
const MARGIN = 8;

/** The spacing is one of this many in each octave, so that the kernels' spectra last for many iterations. */
const SPACINGS_PER_OCTAVE = 4;

/** Keeps the spacing of a map with no extent above zero. */
const LEAST_EXTENT = 1e-6;

/** Floats for each node: its force; and two spectra and half a transform, complex and four times as large. */
const FLOATS_PER_NODE = 2 + 8 + 8 + 4;

/** The layers of masses have together at most so many nodes for each point, so that adding them up costs little. */
const LAYERS_NODES_PER_POINT = 2;

/** The largest side that is worth it for so many points. */
function largestSide(count: number): number {
  return 2 ** Math.floor(Math.log2(MOST_NODES_PER_POINT * count) / 2);
}

export function gridBytes(count: number): number {
  const side = largestSide(count);
  return 4 * (FLOATS_PER_NODE * side ** 2 + FOURIER_ENTRY * side + mostMasses(count));
}

function mostMasses(count: number): number {
  return Math.max(largestSide(count) ** 2, LAYERS_NODES_PER_POINT * count);
}

export class GridRepulsion {
  private readonly scope: Scope;
  private readonly forces: Forces;
  private readonly largestSide: number;
  private readonly widestSpacing: number;
  private readonly buffers: Record<
    "roots" | "gains" | "strips" | "forceSpectrum" | "cauchySpectrum",
    Span<Float32Array>
  >;
  private readonly sums: Span<Float64Array>;
  /** The spectra are those of this grid. */
  private grid: Grid;

  constructor(scope: Scope, forces: Forces, theta: number) {
    this.scope = scope;
    this.forces = forces;
    this.widestSpacing = WIDEST_SPACING * Math.min(theta / USUAL_THETA, 1);
    const side = largestSide(forces.affinities.rows);
    this.largestSide = side;
    const perNode = (floats: number): Span<Float32Array> => scope.reserve(Float32Array, floats * side ** 2);
    const masses = scope.reserve(Float32Array, mostMasses(forces.affinities.rows));
    this.grid = { side: 0, spacing: 0, layers: 0, masses, forcesX: perNode(1), forcesY: perNode(1) };
    this.buffers = {
      roots: scope.upload(Float32Array, rootsOfUnity(2 * side)),
      gains: scope.reserve(Float32Array, 2 * side),
      strips: perNode(4),
      forceSpectrum: perNode(8),
      cauchySpectrum: perNode(8),
    };
    this.sums = scope.reserve(Float64Array, side / 2);
  }

  /** Lays the grid over a map whose longer side is `extent`, unless that takes too many nodes. Says whether it did. */
  cover(extent: number): boolean {
    const widths = Math.max(extent, LEAST_EXTENT) / this.widestSpacing;
    // A small map gets a finer grid, as long as that is cheap: exaggerated clusters are narrower than the widest spacing.
    const side = Math.max(2 ** Math.ceil(Math.log2(widths + MARGIN)), this.largestSide / 2, LEAST_SIDE);
    if (!(side <= this.largestSide)) return false;
    const narrowings = Math.floor(SPACINGS_PER_OCTAVE * Math.log2((side - MARGIN) / widths));
    const spacing = this.widestSpacing / 2 ** (narrowings / SPACINGS_PER_OCTAVE);
    if (side !== this.grid.side || spacing !== this.grid.spacing) {
      const layers = Math.max(Math.floor((LAYERS_NODES_PER_POINT * this.forces.affinities.rows) / side ** 2), 1);
      this.grid = { ...this.grid, side, spacing, layers };
      this.transformKernels();
    }
    return true;
  }

  /** Updates both forces on a map that the grid covers, and returns the sum of the Cauchy kernel over all pairs. */
  measure(): number {
    const { scope, forces, grid, sums } = this;
    const count = forces.affinities.rows;
    const job = { ...this.buffers, grid, sums };
    scope.parallel(kernels.tsneAttractAndSpread, { ...forces, grid }, planOverEdges(forces));
    scope.parallel(kernels.tsneMassRows, job, this.passOver(grid.side));
    scope.parallel(kernels.tsneConvolveColumns, job, this.passOver(2 * grid.side));
    scope.parallel(kernels.tsneForceRows, job, this.passOver(grid.side));
    scope.parallel(kernels.tsneInterpolate, { ...forces, grid }, { items: count, grain: 1024, work: 40 * count });
    // Each point meets itself once, with a kernel of 1.
    return total(sums.part(0, grid.side / 2)) - count;
  }

  private transformKernels(): void {
    const { scope, grid, buffers } = this;
    buffers.gains.view.set(splineGains(2 * grid.side));
    for (const ofForce of [true, false]) {
      const job = { ...buffers, grid, ofForce, strips: ofForce ? buffers.forceSpectrum : buffers.cauchySpectrum };
      scope.parallel(kernels.tsneSpectrumRows, job, this.passOver(2 * grid.side));
      scope.parallel(kernels.tsneSpectrumColumns, job, this.passOver(2 * grid.side));
    }
  }

  /** A pass over so many rows or columns of the padded grid. */
  private passOver(lines: number): Plan {
    const length = 2 * this.grid.side;
    return {
      items: lines / 4,
      grain: 4,
      work: 2 * lines * length * Math.log2(length),
      scratchBytes: 4 * FOURIER_ENTRY * length,
    };
  }
}

/** The table that the kernels' transform takes, for any length up to `longest`. */
function rootsOfUnity(longest: number): Float32Array {
  const roots = new Float32Array(2 * longest);
  for (let half = 1; half < longest; half *= 2) {
    for (let j = 0; j < half; j++) {
      const angle = (-Math.PI * j) / half;
      roots.set([Math.cos(angle), Math.sin(angle)], 2 * (half + j));
    }
  }
  return roots;
}

/** For each frequency, in bit-reversed order: what undoes two blurs by the spline, and the transform's own factor. */
function splineGains(length: number): number[] {
  let frequencies = [0];
  for (let bit = length / 2; bit >= 1; bit /= 2) frequencies = [...frequencies, ...frequencies.map((low) => low + bit)];
  return frequencies.map((frequency) => (3 / (2 + Math.cos((2 * Math.PI * frequency) / length))) ** 2 / length);
}
