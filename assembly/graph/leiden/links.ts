// Adds up the weight from a vertex to each label that it meets. The labels are hashed, so that a thread's table stays in
// its first cache however large the graph is.
import { Pointer } from "../../support/pointer";

export const LINK_BYTES = 16;

/** A vertex's labels seldom collide in so many slots. */
export const LEAST_LINK_SLOTS = 2048;
export const LINK_SLOTS_PER_EDGE = 4;

/** A slot of the table, which is all zeros while it is empty. */
@unmanaged
export class Link {
  weight: f64;
  /** The label with its bits inverted, which is never zero. */
  key: i32;
  /** The slots double as a list of those that are in use. This is one entry of it. */
  listed: Link;


  @inline
  get label(): i32 {
    return ~this.key;
  }


  @inline
  after(slots: i32): Link {
    return changetype<Link>(changetype<usize>(this) + <usize>slots * LINK_BYTES);
  }

  /** Empties the slot, and returns its weight. */
  @inline
  take(): f64 {
    const weight = this.weight;
    this.weight = 0.0;
    this.key = 0;
    return weight;
  }
}

/** Takes two `LINK_BYTES` more than its slots. Whoever fills slots empties them again. */
@unmanaged
export class Links {
  /** What the last choice of a community would add to the vertex's weight within its own. */
  advantage: f64;
  /** How many slots are known to be empty. */
  cleared: i32;
  /** Takes the result of `fetchEdges`. */
  fetched: i32;


  @inline
  static at(scratch: Pointer<u8>): Links {
    const links = changetype<Links>(scratch);
    links.cleared = 0;
    return links;
  }

  /** The first slot, where the list starts too. */
  @inline
  get first(): Link {
    return changetype<Link>(this).after(1);
  }

  /** Makes room for so many edges, whose labels are below `labels`. Returns the mask that `findLink` takes. */
  @inline
  open(edges: i32, labels: i32): i32 {
    const wanted = min(max(LINK_SLOTS_PER_EDGE * min(edges, labels), LEAST_LINK_SLOTS), labels);
    const slots = 1 << (32 - clz(wanted - 1));
    if (slots > this.cleared) {
      changetype<Pointer<u8>>(this.first).clear(slots * LINK_BYTES);
      this.cleared = slots;
    }
    return slots - 1;
  }
}

/** The slot that a label has, or would have. Only a collision branches. */
@inline
export function findLink(first: Link, mask: i32, label: i32): Link {
  let link = first.after(label & mask);
  let probe = label;
  if (select<i32>(link.key, ~label, link.key) != ~label) {
    do link = first.after(++probe & mask);
    while (link.key != 0 && link.key != ~label);
  }
  return link;
}

/** Adds to a label's weight. `end` is where the list ends, and the result is where it ends now. */
@inline
export function addLink(first: Link, mask: i32, end: Link, label: i32, weight: f32): Link {
  const link = findLink(first, mask, label);
  const isNew = link.key == 0;
  link.key = ~label;
  link.weight += <f64>weight;
  end.listed = link;
  return end.after(<i32>isNew);
}
