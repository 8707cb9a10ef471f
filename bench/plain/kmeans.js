// The library's Lloyd steps in typed-array JavaScript: Hamerly's bounds, distances from tiles of dot products, and sums
// that only the moving rows change. It screens in float64, since JavaScript has no faster arithmetic.

/** The dot products of two rows with four centres, whose 8 sums fit in registers. */
function multiplyTile(data, first, second, centers, center, cols, products) {
  let a0 = 0;
  let a1 = 0;
  let a2 = 0;
  let a3 = 0;
  let b0 = 0;
  let b1 = 0;
  let b2 = 0;
  let b3 = 0;
  for (let col = 0, at = center * cols; col < cols; col++, at += 4) {
    const a = data[first + col];
    const b = data[second + col];
    a0 += a * centers[at];
    b0 += b * centers[at];
    a1 += a * centers[at + 1];
    b1 += b * centers[at + 1];
    a2 += a * centers[at + 2];
    b2 += b * centers[at + 2];
    a3 += a * centers[at + 3];
    b3 += b * centers[at + 3];
  }
  const at = 2 * center;
  products[at] = a0;
  products[at + 1] = b0;
  products[at + 2] = a1;
  products[at + 3] = b1;
  products[at + 4] = a2;
  products[at + 5] = b2;
  products[at + 6] = a3;
  products[at + 7] = b3;
}

function squaredLength(data, start, cols) {
  let sum = 0;
  for (let at = start; at < start + cols; at++) sum += data[at] * data[at];
  return sum;
}

class Partition {
  constructor({ rows, cols, data }, start) {
    const k = start.rows;
    Object.assign(this, { rows, cols, data, k, centers: start.data.slice() });
    this.cluster = new Int32Array(rows).fill(-1);
    this.doubtful = new Int32Array(rows + 1);
    this.norms = new Float64Array(rows).map((_, row) => squaredLength(data, row * cols, cols));
    for (const name of ["upper", "lower"]) this[name] = new Float64Array(rows);
    for (const name of ["sums", "panels"]) this[name] = new Float64Array(k * cols);
    for (const name of ["sizes", "drifts", "centerNorms"]) this[name] = new Float64Array(k);
    this.products = new Float64Array(2 * k);
  }

  step() {
    const { cols, data, k, doubtful, panels, products } = this;
    this.packCenters();
    const count = this.listDoubtful();
    doubtful[count] = 0;
    for (let at = 0; at < count; at += 2) {
      for (let center = 0; center < k; center += 4) {
        multiplyTile(data, doubtful[at] * cols, doubtful[at + 1] * cols, panels, center, cols, products);
      }
      this.assign(doubtful[at], 0);
      if (at + 1 < count) this.assign(doubtful[at + 1], 1);
    }
    this.moveCenters();
  }

  packCenters() {
    const { cols, k, centers, panels } = this;
    for (let center = 0; center < k; center++) {
      const start = (center - (center % 4)) * cols + (center % 4);
      for (let col = 0; col < cols; col++) panels[start + 4 * col] = centers[center * cols + col];
      this.centerNorms[center] = squaredLength(centers, center * cols, cols);
    }
  }

  /** Lists the rows whose bounds no longer show that their centre is the nearest, and returns their number. */
  listDoubtful() {
    const { rows, cluster, upper, lower, drifts, doubtful } = this;
    const largestDrift = Math.max(...drifts);
    let count = 0;
    for (let row = 0; row < rows; row++) {
      if (cluster[row] >= 0) {
        upper[row] += drifts[cluster[row]];
        lower[row] -= largestDrift;
        if (upper[row] < lower[row]) continue;
      }
      doubtful[count++] = row;
    }
    return count;
  }

  assign(row, slot) {
    const { k, cluster, centerNorms, products } = this;
    let nearest = 0;
    let least = Infinity;
    let second = Infinity;
    for (let center = 0; center < k; center++) {
      const cost = centerNorms[center] - 2 * products[2 * center + slot];
      if (cost >= second) continue;
      second = Math.max(least, cost);
      if (cost < least) nearest = center;
      least = Math.min(least, cost);
    }
    this.upper[row] = Math.sqrt(this.norms[row] + least);
    this.lower[row] = Math.sqrt(this.norms[row] + second);
    if (nearest === cluster[row]) return;
    if (cluster[row] >= 0) this.tally(cluster[row], row, -1);
    this.tally(nearest, row, 1);
    cluster[row] = nearest;
  }

  tally(center, row, sign) {
    const { cols, data, sums } = this;
    for (let col = 0; col < cols; col++) sums[center * cols + col] += sign * data[row * cols + col];
    this.sizes[center] += sign;
  }

  moveCenters() {
    const { cols, k, centers, sums, sizes } = this;
    for (let center = 0; center < k; center++) {
      let squaredDrift = 0;
      for (let at = center * cols; at < (center + 1) * cols; at++) {
        const mean = sums[at] / sizes[center];
        squaredDrift += (mean - centers[at]) ** 2;
        centers[at] = mean;
      }
      this.drifts[center] = Math.sqrt(squaredDrift);
    }
  }
}

/** Each row's cluster after so many steps. The number of centres is a multiple of 4. */
export function plainLloyd(x, start, steps) {
  const partition = new Partition(x, start);
  for (let step = 0; step < steps; step++) partition.step();
  return partition.cluster;
}
