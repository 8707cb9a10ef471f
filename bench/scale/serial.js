// What more threads could not speed up, from the CPU profile of a run on one.

/** The method of the engine's `Scope` under which run the tasks that threads share. */
const SHARING = "runTasks";

function sharedNodes(nodes) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const shared = new Set(nodes.filter(({ callFrame }) => callFrame.functionName === SHARING));
  if (shared.size === 0) throw new Error(`the profile has no function called ${SHARING}`);
  // A set's iterator also visits what is added on the way.
  for (const { children = [] } of shared) for (const id of children) shared.add(byId.get(id));
  return new Set([...shared].map(({ id }) => id));
}

/** Gives each step, which `ended` at some microsecond, the share of its time that is outside those tasks. */
export function withSerialShares(steps, { nodes, samples, timeDeltas, startTime }) {
  const shared = sharedNodes(nodes);
  let [clock, at] = [startTime, 0];
  return steps.map((step) => {
    let [serial, all] = [0, 0];
    for (; at < samples.length && clock < step.ended; clock += timeDeltas[at++]) {
      all += timeDeltas[at];
      if (!shared.has(samples[at])) serial += timeDeltas[at];
    }
    return { ...step, serial: all > 0 ? serial / all : 0 };
  });
}
