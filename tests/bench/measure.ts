import { build } from "../../mod.ts";

/** Runs the contenders in turn, several times after one to warm up, and gives each one's median. */
export async function medians(contenders, rounds = 7) {
  const times = contenders.map(() => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [n, contender] of contenders.entries()) {
      const time = await contender();
      if (round > 0) times[n].push(time);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[rounds >> 1]);
}

/** The milliseconds of a terrain's last step, with the figures that the report counts for it. */
export async function stepTime(terrain, options) {
  let time;
  await build(terrain, { ...options, onReport: ({ steps }) => time = steps.at(-1).milliseconds });
  return time;
}

/** Prints a row of the table. The goal is `{ atMost }`, `{ atLeast }` or nothing. */
export function row(work, ours, theirs, unit, { atMost, atLeast } = {}) {
  const ratio = ours / theirs;
  const goal = atMost ? `≤ ${atMost}` : atLeast ? `≥ ${atLeast}` : "";
  const missed = ratio > atMost || ratio < atLeast ? " MISSED" : "";
  const amounts = [ours, theirs].map((amount) => `${amount.toFixed(amount < 100 ? 1 : 0)} ${unit}`);
  console.log(`| ${[work, ...amounts, ratio.toFixed(2), goal + missed].join(" | ")} |`);
}

/** Stops the benchmark unless both sides got the same heights. */
export function assertSameWork(work, ours, theirs, tolerance) {
  const k = ours.findIndex((height, k) => !(Math.abs(height - theirs[k]) <= tolerance));
  if (k >= 0) throw new Error(`${work}: cell ${k} is ${ours[k]}, but the peer has ${theirs[k]}`);
}

/** This process's peak of resident memory. maxRSS would include the parent's, which it inherits. */
export function peakMiB() {
  return /VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync("/proc/self/status"))[1] / 1024;
}
