// The library's t-SNE step in two dimensions, with the same tree and the same grouped walk, in typed-array JavaScript.

const LEAF = 16;
const GROUP = 64;
const SQUARED_THETA = 0.25;
const SOFTENING = 0.05;

/** The joint probabilities of a `knn` result, compressed by rows. This is set-up, and is not tuned. */
export function plainAffinities({ k, indices, distances }, perplexity) {
  const count = indices.length / k;
  const rows = Array.from({ length: count }, () => new Map());
  for (let point = 0; point < count; point++) {
    const weights = calibrate(distances.subarray(point * k, (point + 1) * k), perplexity);
    for (const [rank, weight] of weights.entries()) {
      const other = indices[point * k + rank];
      const joint = (rows[point].get(other) ?? 0) + weight / (2 * count);
      rows[point].set(other, joint);
      rows[other].set(point, joint);
    }
  }
  const starts = new Int32Array(count + 1);
  for (const [point, row] of rows.entries()) starts[point + 1] = starts[point] + row.size;
  const others = Int32Array.from(rows.flatMap((row) => [...row.keys()]));
  return { starts, others, weights: Float32Array.from(rows.flatMap((row) => [...row.values()])) };
}

function calibrate(distances, perplexity) {
  const weights = new Float64Array(distances.length);
  for (let logRate = 0, step = 8; step > 1e-4; step /= 2) {
    const rate = Math.exp(logRate);
    let sum = 0;
    let moment = 0;
    for (let rank = 0; rank < weights.length; rank++) {
      const exponent = rate * (distances[rank] ** 2 - distances[0] ** 2);
      weights[rank] = Math.exp(-exponent);
      sum += weights[rank];
      moment += weights[rank] * exponent;
    }
    for (let rank = 0; rank < weights.length; rank++) weights[rank] /= sum;
    logRate += Math.log(sum) + moment / sum > Math.log(perplexity) ? step : -step;
  }
  return weights;
}

function spreadBits(bits) {
  bits = (bits | (bits << 8)) & 0x00ff00ff;
  bits = (bits | (bits << 4)) & 0x0f0f0f0f;
  bits = (bits | (bits << 2)) & 0x33333333;
  return (bits | (bits << 1)) & 0x55555555;
}

export class PlainTsne {
  constructor(affinities, layout) {
    const count = layout.length / 2;
    const floats = (length) => new Float64Array(length);
    const integers = (length) => new Int32Array(length);
    Object.assign(this, affinities, { count, layout: Float32Array.from(layout), gains: floats(2 * count).fill(1) });
    for (const name of ["attraction", "repulsion", "velocity", "sorted"]) this[name] = floats(2 * count);
    for (const name of ["codes", "order", "spareOrder"]) this[name] = integers(count);
    /** For each node: x, y, and the four sides of its box; then its first point, their count and the node to skip to. */
    this.shapes = floats(12 * count);
    this.links = integers(6 * count);
    this.sources = floats(3 * count);
  }

  /** One iteration. Returns the sum of the Cauchy kernel over all pairs. */
  step() {
    this.sort();
    const nodes = this.build(0, 0, this.count);
    this.attract();
    let total = -this.count;
    for (let node = 0; node < nodes; node = this.links[3 * node + 1] > GROUP ? node + 1 : this.links[3 * node + 2]) {
      if (this.links[3 * node + 1] <= GROUP) total += this.repel(node, this.listSources(node, nodes));
    }
    this.descend(total);
    return total;
  }

  divergence(total) {
    const { starts, others, weights, layout } = this;
    let sum = Math.log(total);
    for (let point = 0; point < this.count; point++) {
      for (let edge = starts[point]; edge < starts[point + 1]; edge++) {
        const dx = layout[2 * point] - layout[2 * others[edge]];
        const dy = layout[2 * point + 1] - layout[2 * others[edge] + 1];
        if (weights[edge] > 0) sum += weights[edge] * Math.log(weights[edge] * (1 + dx * dx + dy * dy));
      }
    }
    return sum;
  }

  sort() {
    const { count, layout, codes } = this;
    let reach = 0;
    for (let at = 0; at < layout.length; at++) reach = Math.max(reach, Math.abs(layout[at]));
    const scale = 16383 / reach;
    for (let point = 0; point < count; point++) {
      const column = ((layout[2 * point] + reach) * scale) | 0;
      const row = ((layout[2 * point + 1] + reach) * scale) | 0;
      codes[point] = spreadBits(column) | (spreadBits(row) << 1);
      this.order[point] = point;
    }
    for (let shift = 0; shift < 30; shift += 10) {
      const { order, spareOrder } = this;
      const places = new Int32Array(1025);
      for (let point = 0; point < count; point++) places[((codes[point] >> shift) & 1023) + 1]++;
      for (let digit = 1; digit < 1024; digit++) places[digit] += places[digit - 1];
      for (let at = 0; at < count; at++) spareOrder[places[(codes[order[at]] >> shift) & 1023]++] = order[at];
      this.order = spareOrder;
      this.spareOrder = order;
    }
  }

  /** Builds the subtree of the sorted points from `start` to `end`, and returns the first node after it. */
  build(node, start, end) {
    const { shapes, links, codes, order, layout, sorted } = this;
    const at = 6 * node;
    shapes
      .fill(0, at, at + 2)
      .fill(Infinity, at + 2, at + 4)
      .fill(-Infinity, at + 4, at + 6);
    const differing = codes[order[start]] ^ codes[order[end - 1]];
    let next = node + 1;
    if (end - start <= LEAF || differing === 0) {
      for (let place = start; place < end; place++) {
        for (let axis = 0; axis < 2; axis++) {
          const value = layout[2 * order[place] + axis];
          sorted[2 * place + axis] = value;
          this.absorb(at + axis, value / (end - start), value, value);
        }
      }
    } else {
      const shift = (31 - Math.clz32(differing)) & ~1;
      for (let first = start, last = start; first < end; first = last) {
        while (last < end && codes[order[last]] >> shift === codes[order[first]] >> shift) last++;
        const child = 6 * next;
        next = this.build(next, first, last);
        for (let axis = 0; axis < 2; axis++) {
          const share = (shapes[child + axis] * (last - first)) / (end - start);
          this.absorb(at + axis, share, shapes[child + 2 + axis], shapes[child + 4 + axis]);
        }
      }
    }
    links[3 * node] = start;
    links[3 * node + 1] = end - start;
    links[3 * node + 2] = next;
    return next;
  }

  absorb(at, share, low, high) {
    const { shapes } = this;
    shapes[at] += share;
    if (low < shapes[at + 2]) shapes[at + 2] = low;
    if (high > shapes[at + 4]) shapes[at + 4] = high;
  }

  attract() {
    const { count, starts, others, weights, layout, attraction } = this;
    for (let point = 0; point < count; point++) {
      const x = layout[2 * point];
      const y = layout[2 * point + 1];
      let forceX = 0;
      let forceY = 0;
      for (let edge = starts[point], end = starts[point + 1]; edge < end; edge++) {
        const other = others[edge] << 1;
        const dx = x - layout[other];
        const dy = y - layout[other + 1];
        const pull = weights[edge] / (1 + dx * dx + dy * dy);
        forceX += pull * dx;
        forceY += pull * dy;
      }
      attraction[2 * point] = forceX;
      attraction[2 * point + 1] = forceY;
    }
  }

  /** Lists x, y and mass of all that acts on a group, and returns the length of the list. */
  listSources(group, nodes) {
    const { shapes, links, sorted, sources } = this;
    const [left, bottom, right, top] = shapes.subarray(6 * group + 2, 6 * group + 6);
    let length = 0;
    for (let node = 0; node < nodes;) {
      const x = shapes[6 * node];
      const y = shapes[6 * node + 1];
      const dx = x < left ? left - x : x > right ? x - right : 0;
      const dy = y < bottom ? bottom - y : y > top ? y - top : 0;
      const size = Math.max(shapes[6 * node + 4] - shapes[6 * node + 2], shapes[6 * node + 5] - shapes[6 * node + 3]);
      if (size * size < SQUARED_THETA * (dx * dx + dy * dy + SOFTENING)) {
        sources[length++] = x;
        sources[length++] = y;
        sources[length++] = links[3 * node + 1];
        node = links[3 * node + 2];
        continue;
      }
      if (links[3 * node + 2] === node + 1) {
        for (let place = links[3 * node], end = place + links[3 * node + 1]; place < end; place++) {
          sources[length++] = sorted[2 * place];
          sources[length++] = sorted[2 * place + 1];
          sources[length++] = 1;
        }
      }
      node++;
    }
    return length;
  }

  repel(group, length) {
    const { links, sorted, sources, order, repulsion } = this;
    let total = 0;
    for (let place = links[3 * group], end = place + links[3 * group + 1]; place < end; place++) {
      const x = sorted[2 * place];
      const y = sorted[2 * place + 1];
      let forceX = 0;
      let forceY = 0;
      for (let at = 0; at < length; at += 3) {
        const dx = x - sources[at];
        const dy = y - sources[at + 1];
        const kernel = 1 / (1 + dx * dx + dy * dy);
        const weighted = kernel * sources[at + 2];
        const push = weighted * kernel;
        total += weighted;
        forceX += push * dx;
        forceY += push * dy;
      }
      repulsion[2 * order[place]] = forceX;
      repulsion[2 * order[place] + 1] = forceY;
    }
    return total;
  }

  descend(total) {
    const { count, layout, attraction, repulsion, velocity, gains } = this;
    for (let at = 0; at < layout.length; at++) {
      const downhill = count * (repulsion[at] / total - attraction[at]);
      gains[at] = downhill * velocity[at] < 0 ? Math.max(0.8 * gains[at], 0.01) : gains[at] + 0.2;
      velocity[at] = Math.max(-5, Math.min(0.8 * velocity[at] + gains[at] * downhill, 5));
      layout[at] += velocity[at];
    }
  }
}
