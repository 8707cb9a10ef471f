// Loaded before the command. Turns each line of its progress into JSON, with the time and the peak memory since the last,
// and with how much of the disk it has taken.
import { statfsSync } from "node:fs";

function freeBytes() {
  const { bfree, bsize } = statfsSync(import.meta.dirname);
  return bfree * bsize;
}
const freeAtFirst = freeBytes();

const highWaterMark = () => 1024 * process.resourceUsage().maxRSS;

let peak = 0;
let mark = 0;
const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
setInterval(sample, 20).unref();

console.error = (line) => {
  // Samples can miss a brief peak. The system's mark cannot, but it tells only of a new record.
  const bytes = highWaterMark() > mark ? highWaterMark() : sample();
  [mark, peak] = [highWaterMark(), 0];
  // The second clock is that of a CPU profile.
  const times = { seconds: performance.now() / 1000, microseconds: Number(process.hrtime.bigint() / 1000n) };
  process.stderr.write(`${JSON.stringify({ line, bytes, disk: freeAtFirst - freeBytes(), ...times })}\n`);
};
