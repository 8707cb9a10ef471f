/** Prints a contestant's result for races/cells.js, with this process's age and its peak resident memory. */
export function report(cellNames, cluster, seconds) {
  const total = performance.now() / 1000;
  const megabytes = (process.resourceUsage().maxRSS * 1024) / 1e6;
  console.log(JSON.stringify({ total, megabytes, seconds, cellNames, cluster: [...cluster] }));
}
