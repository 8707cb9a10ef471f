// Who is at risk when. A *moment* is a time at which a stratum has an event; they are numbered stratum by stratum. A row
// is at risk at a run of moments, and its *place* is its rank by the last of those. An *entrant* joins a risk set late.
import type { SerialJobs } from "#generated/kernels";
import { countsOf, pickNumbers } from "../../core/index.js";
import { countBelow, orderOf } from "../../describe/index.js";
import type { Scope } from "../../engine/index.js";
import { joinSamples } from "../../inference/index.js";
import type { FollowUp } from "../design/follow-up.js";

export interface RiskSets {
  /** The row in each place. Those that are at risk at no moment come last. */
  order: Int32Array;
  /** For each moment, its time and its stratum. */
  times: Float64Array;
  strata: Int32Array;
  /** The places whose last moment is k run from `starts[k]` to `starts[k + 1]`, with the events first. */
  starts: Int32Array;
  eventEnds: Int32Array;
  /** For each place, its first moment. */
  firsts: Int32Array;
  /** 1 for a moment none of whose rows is at risk at the next. */
  isLast: Uint8Array;
  /** Otherwise, the places that join right after moment k run from `entrantStarts[k]` to `entrantStarts[k + 1]`. */
  entrantStarts: Int32Array;
  entrants: Int32Array;
}

/** How tied events share a risk set: Efron's way is nearer the truth, and Breslow's is that of older programs. */
export type Ties = "efron" | "breslow";

/** Times that differ by less than this share are one. Subtracting ages or dates leaves such errors. */
const ROUNDING = 1e-9;

/** The same times, with each that is only a rounding error above another put back on that one. */
export function withoutRounding({ start, time, status }: FollowUp): FollowUp {
  const all = start ? joinSamples([time, start]) : time.slice();
  const { sorted, order } = orderOf(all);
  for (let at = 1; at < sorted.length; at++) {
    if (sorted[at] - sorted[at - 1] <= ROUNDING * sorted[at]) all[order[at]] = sorted[at] = sorted[at - 1];
  }
  const ends = all.subarray(0, time.length);
  // A row that is shorter than the rounding must still cover its own end.
  const starts = start?.map((own, row) => Math.min(all[time.length + row], own, (1 - ROUNDING) * ends[row]));
  return { ...(starts && { start: starts }), time: ends, status };
}

/** The sum of the counts before each, and then that of all. */
function startsOf(counts: Int32Array): Int32Array {
  const starts = new Int32Array(counts.length + 1);
  for (let k = 0; k < counts.length; k++) starts[k + 1] = starts[k] + counts[k];
  return starts;
}

/** The rows by stratum, and within that by time. */
function sortRows(time: Float64Array, strata: Int32Array): Int32Array {
  const byTime = orderOf(time).order;
  return strata.some((stratum) => stratum > 0)
    ? orderOf(pickNumbers(strata, byTime)).order.map((at) => byTime[at])
    : byTime;
}

/** The moments, and for each row its first one and the one after its last. */
function findMoments(
  { start, time, status }: FollowUp,
  strata: Int32Array,
): Pick<RiskSets, "times" | "strata"> & Record<"firsts" | "ends", Int32Array> {
  const rows = sortRows(time, strata);
  const [times, ofMoments] = [new Float64Array(rows.length), new Int32Array(rows.length)];
  const [firsts, ends] = [new Int32Array(rows.length), new Int32Array(rows.length)];
  let [count, opening] = [0, 0];
  for (let at = 0, next = 0; at < rows.length; at = next) {
    const [own, stratum] = [time[rows[at]], strata[rows[at]]];
    if (at > 0 && stratum !== strata[rows[at - 1]]) opening = count;
    let events = 0;
    while (next < rows.length && time[rows[next]] === own && strata[rows[next]] === stratum) {
      events += status[rows[next++]];
    }
    if (events > 0) {
      times[count] = own;
      ofMoments[count++] = stratum;
    }
    for (let tied = at; tied < next; tied++) {
      const row = rows[tied];
      firsts[row] = opening + (start ? countBelow(times.subarray(opening, count), start[row], true) : 0);
      ends[row] = count;
    }
  }
  return { times: times.slice(0, count), strata: ofMoments.slice(0, count), firsts, ends };
}

/** `followUp` has been through `withoutRounding`. */
export function riskSetsOf(followUp: FollowUp, ofRows: Int32Array = new Int32Array(followUp.time.length)): RiskSets {
  const { times, strata, firsts: firstOfRow, ends } = findMoments(followUp, ofRows);
  const moments = times.length;
  // The events of each moment, its other rows, and last of all the rows of none.
  const keys = ends.map((end, row) => (firstOfRow[row] < end ? 2 * end - 1 - followUp.status[row] : 2 * moments));
  const { order } = orderOf(new Float64Array(keys));
  const bounds = startsOf(countsOf(keys, 2 * moments + 1));
  const starts = new Int32Array(moments + 1).map((_, moment) => bounds[2 * moment]);
  const eventEnds = new Int32Array(moments).map((_, moment) => bounds[2 * moment + 1]);
  const firsts = order.subarray(0, starts[moments]).map((row) => firstOfRow[row]);

  const isLast = new Uint8Array(moments);
  for (let moment = moments - 1, earliest = moments; moment >= 0; moment--) {
    isLast[moment] = Number(earliest > moment);
    for (let place = starts[moment]; place < starts[moment + 1]; place++) earliest = Math.min(earliest, firsts[place]);
  }
  const joining = orderOf(new Float64Array(firsts).map((first) => (first > 0 && !isLast[first - 1] ? first - 1 : NaN)));
  const entrantStarts = startsOf(countsOf(new Int32Array(joining.sorted), moments));
  return { order, times, strata, starts, eventEnds, firsts, isLast, entrantStarts, entrants: joining.order };
}

/** The places of the rows that are ever at risk end here. */
export function countAtRisk({ starts }: RiskSets): number {
  return starts[starts.length - 1];
}

/** As kernels take them, for vectors of an even `length`. */
export function uploadRiskSets(
  scope: Scope,
  sets: RiskSets,
  ties: Ties,
  length: number,
): SerialJobs["coxDeviance"]["sweep"]["sets"] {
  return {
    length,
    moments: sets.times.length,
    isEfron: ties === "efron",
    starts: scope.upload(Int32Array, sets.starts),
    eventEnds: scope.upload(Int32Array, sets.eventEnds),
    firsts: scope.upload(Int32Array, sets.firsts),
    isLast: scope.upload(Uint8Array, sets.isLast),
    entrantStarts: scope.upload(Int32Array, sets.entrantStarts),
    entrants: scope.upload(Int32Array, sets.entrants),
  };
}

/**
 * Goes from the last moment to the first. `change` adds or removes places, so that at each `visit` those that have been
 * added are the ones that are at risk and survive the moment.
 */
export function sweepBackwards(
  { starts, eventEnds, isLast, entrantStarts, entrants }: RiskSets,
  change: (place: number, sign: number) => void,
  visit: (moment: number) => void,
): void {
  const hasLeft = new Uint8Array(starts[starts.length - 1]);
  let runEnd = hasLeft.length;
  for (let moment = isLast.length - 1; moment >= 0; moment--) {
    for (let at = entrantStarts[moment]; at < entrantStarts[moment + 1]; at++) {
      change(entrants[at], -1);
      hasLeft[entrants[at]] = 1;
    }
    for (; isLast[moment] && runEnd > starts[moment + 1]; runEnd--) if (!hasLeft[runEnd - 1]) change(runEnd - 1, -1);
    for (let place = eventEnds[moment]; place < starts[moment + 1]; place++) change(place, 1);
    visit(moment);
    for (let place = starts[moment]; place < eventEnds[moment]; place++) change(place, 1);
  }
}
