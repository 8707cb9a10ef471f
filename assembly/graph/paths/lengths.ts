// What follows from the lengths of shortest paths. The items of a task are sources.
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { PathsJob, Search } from "./search";


@unmanaged
class LengthsJob extends PathsJob {
  /** A square matrix, with a row for each source. */
  lengths: Pointer<f64>;
}

export function pathLengths(job: LengthsJob, task: Task): void {
  const vertices = job.graph.rows;
  const search = Search.inScratch(task.scratch, job.graph);
  for (let source = task.start; source < task.end; source++) {
    search.measure(job, source);
    job.lengths.from(source * vertices).copyFrom(search.lengths, vertices);
  }
}


@unmanaged
class ClosenessJob extends PathsJob {
  normalized: bool;
  scores: Pointer<f64>;
}

export function closenessScores(job: ClosenessJob, task: Task): void {
  const search = Search.inScratch(task.scratch, job.graph);
  for (let source = task.start; source < task.end; source++) {
    search.measure(job, source);
    const others = search.reached - 1;
    let total = 0.0;
    for (let place = 1; place <= others; place++) total += search.lengths[search.order[place]];
    job.scores[source] = others == 0 ? NaN : (job.normalized ? <f64>others : 1.0) / total;
  }
}


@unmanaged
class PathJob extends PathsJob {
  source: i32;
  target: i32;
  scratch: Pointer<u8>;
  /** Receives the vertices of a shortest path from its end back to its start. */
  backwards: Pointer<i32>;
}

/** Returns the length of the path, or Infinity if there is none. */
export function tracePath(job: PathJob): f64 {
  const search = Search.inScratch(job.scratch, job.graph);
  search.trace(job, job.source, 0);
  let count = 0;
  job.backwards[0] = job.target;
  // The arcs into a vertex come before those out of it, so one pass in reverse meets the whole path.
  for (let arc = search.arcs - 1; arc >= 0; arc--) {
    if (search.heads[arc] == job.backwards[count]) job.backwards[++count] = search.tails[arc];
  }
  return search.lengths[job.target];
}
