import type { Stripe } from "./pass.js";

export interface SizedStripe extends Stripe {
  /** Where each gene's entries start, and where the last one's end. */
  starts: number[];
}

/** Each stripe takes as many genes as it has room for. No gene has more entries than there are cells, so each fits one. */
export function stripesOf(entriesOfGene: Float64Array, room: number): SizedStripe[] {
  const stripes: SizedStripe[] = [];
  let used = Infinity;
  for (const [gene, entries] of entriesOfGene.entries()) {
    if (used + entries > room) {
      stripes.push({ firstGene: gene, endGene: gene, starts: [0] });
      used = 0;
    }
    const stripe = stripes[stripes.length - 1];
    used += entries;
    stripe.endGene++;
    stripe.starts.push(used);
  }
  return stripes;
}
