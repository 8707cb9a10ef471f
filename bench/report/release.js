// The tables of the races against version 0.1.0. See tables.js.
import { describeTarget } from "../targets.js";
import { duration, figure, judged, times } from "./figures.js";

const withTarget = (text, target, unit) => (target ? `${text} (${describeTarget(target, unit)})` : text);

export function againstRelease(rowsOf) {
  return rowsOf("release")
    .filter(({ released }) => released)
    .map(({ work, seconds, released, target }) => ({
      work,
      "0.1.0": duration(released),
      now: duration(seconds),
      "times faster": withTarget(judged(released / seconds, target), target),
    }));
}

const runsOf = (rowsOf) => rowsOf("scale").filter(({ steps }) => steps);

export function runsOfCommand(rowsOf) {
  return [...runsOf(rowsOf), ...rowsOf("cells-worker")].map(
    ({ work, seconds, megabytes, rand, released, targets = {} }) => ({
      source: work,
      time: duration(seconds),
      "times faster": released ? withTarget(judged(released.seconds / seconds, targets.times), targets.times) : "",
      "peak MB": megabytes
        ? withTarget(judged(megabytes, targets.megabytes, figure(megabytes)), targets.megabytes)
        : "",
      "0.1.0's": released?.megabytes ? figure(released.megabytes) : "",
      "Rand index": rand ? rand.toFixed(3) : "",
      "0.1.0's index": released?.rand ? released.rand.toFixed(3) : "",
    }),
  );
}

function describeStep({ title, seconds, serial }, released) {
  if (serial !== undefined) return `${duration(seconds)}, ${Math.round(100 * serial)}% serial`;
  const before = released?.steps.find((step) => step.title === title);
  return before ? `${duration(seconds)} (${times(before.seconds / seconds)}×)` : duration(seconds);
}

/** A run's steps and then the whole of it, as one more. */
function withWhole({ seconds, steps }) {
  const isProfiled = steps[0].serial !== undefined;
  const serial = isProfiled ? steps.reduce((sum, step) => sum + step.serial * step.seconds, 0) / seconds : undefined;
  return { steps: [...steps, { title: "In all", seconds, serial }] };
}

export function stepsOfCommand(rowsOf) {
  const lines = new Map();
  for (const run of runsOf(rowsOf).filter(({ withSteps }) => withSteps)) {
    for (const step of withWhole(run).steps) {
      const cell = describeStep(step, run.released && withWhole(run.released));
      lines.set(step.title, { step: step.title, ...lines.get(step.title), [run.work]: cell });
    }
  }
  return [...lines.values()];
}

export function costsOfAtlas(rowsOf) {
  const gigabytes = (bytes) => (Math.max(bytes, 0) / 1e9).toFixed(1);
  return rowsOf("beyond").flatMap(({ costs = [] }) =>
    costs.map(({ title, seconds, bytes, disk }) => ({
      step: title,
      time: duration(seconds),
      "peak memory, GB": gigabytes(bytes),
      "disk in use, GB": gigabytes(disk),
    })),
  );
}
