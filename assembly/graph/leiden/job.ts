// Traag, Waltman and van Eck (2019), "From Louvain to Leiden: guaranteeing well-connected communities", with the
// modularity of Leicht and Newman (2008), of which the undirected one is a special case.
import { Pointer } from "../../support/pointer";
import { SparseView } from "../../support/views";

/** The graph, or one whose vertices stand for connected sets of its vertices. */
@unmanaged
export class Level {
  /** Symmetric: the weight between two vertices, whichever way it points. Loops and zeros are passed over. */
  edges: SparseView<f32>;
  /** A pair for each vertex: the weight that leaves it and the weight that enters it. */
  strengths: Pointer<f64>;
  /** Each vertex's label, which is below the number of vertices. */
  community: Pointer<i32>;
}

/** What the three phases share. A kernel does the items from `start` up to `end`, so that the host can pause. */
@unmanaged
export class LevelJob {
  level: Level;
  start: i32;
  end: i32;
  /** The resolution over the total weight. */
  penalty: f64;
  /** The vertices, in random order. */
  order: Pointer<i32>;
  /** The strengths of each community. */
  totals: Pointer<f64>;
  /** The weight from the vertex at hand to each label. All zeros between two vertices. */
  links: Pointer<f64>;
  /** The labels whose links are not zero. It has one place to spare. */
  linked: Pointer<i32>;
}


@inline
export function pairAt(pairs: Pointer<f64>, index: i32): v128 {
  return pairs.vector(2 * index);
}


@inline
export function addToPair(pairs: Pointer<f64>, index: i32, pair: v128): void {
  pairs.setVector(2 * index, f64x2.add(pairAt(pairs, index), pair));
}

/** The weight that has to join two sets of these strengths for their union to be as good as they are apart. */
@inline
export function expectedWeight(first: v128, second: v128, penalty: f64): f64 {
  const products = f64x2.mul(first, f64x2.shuffle(second, second, 1, 0));
  return penalty * (f64x2.extract_lane(products, 0) + f64x2.extract_lane(products, 1));
}

/** Adds a positive weight to a label's link, and returns the new `count` of linked labels. It does not branch. */
@inline
export function addLink(links: Pointer<f64>, linked: Pointer<i32>, count: i32, label: i32, weight: f32): i32 {
  const before = links[label];
  links[label] = before + <f64>weight;
  linked[count] = label;
  return count + <i32>(before == 0);
}
