import { build } from "../../mod.ts";

/** Runs the contenders in turn, several times after some to warm up, and gives each one's median. */
export async function medians(contenders, rounds = 7, warmUps = 1) {
  const times = contenders.map(() => []);
  for (let round = 1 - warmUps; round <= rounds; round++) {
    for (const [n, contender] of contenders.entries()) {
      const time = await contender();
      if (round > 0) times[n].push(time);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[rounds >> 1]);
}

/** The milliseconds of a terrain's last steps, with the figures that the report counts for them. */
export async function stepTime(terrain, options, count = 1) {
  let last;
  await build(terrain, { ...options, onReport: ({ steps }) => last = steps.slice(-count) });
  return last.reduce((sum, { milliseconds }) => sum + milliseconds, 0);
}

/** The milliseconds that an action takes. */
export async function timeOf(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

/** Runs a program, which must succeed. Gives what it printed on standard error. */
export async function succeed([program, ...args], cwd) {
  const { success, stderr } = await new Deno.Command(program, { args, cwd }).output();
  const text = new TextDecoder().decode(stderr);
  if (!success) throw new Error(text);
  return text;
}

function amountOf(value, unit) {
  return `${value.toFixed(value < 100 ? 1 : 0)} ${unit}`;
}

/** Prints a line of Markdown, and the head of a table under it. */
export function startTable(caption) {
  console.log(`\n${caption}\n\n| work / compared with | first | second | ratio |`);
  console.log("|---|--:|--:|--:|");
}

/** Prints a row of the table: two amounts and their ratio. */
export function row(work, ours, theirs, unit) {
  const amounts = [ours, theirs].map((value) => amountOf(value, unit));
  console.log(`| ${[work, ...amounts, (ours / theirs).toFixed(2)].join(" | ")} |`);
}

/** Prints a row for an amount that is compared with nothing. */
export function figure(work, value, unit) {
  console.log(`| ${work} | ${amountOf(value, unit)} | | |`);
}

/** Stops the benchmark unless both sides got the same heights, in all but a share of the cells. */
export function assertSameWork(work, ours, theirs, tolerance, share = 0) {
  const differs = (height, k) => !(Math.abs(height - theirs[k]) <= tolerance);
  const count = ours.reduce((sum, height, k) => sum + differs(height, k), 0);
  if (count <= share * ours.length) return;
  const k = ours.findIndex(differs);
  throw new Error(`${work}: ${count} cells differ; cell ${k} is ${ours[k]}, not ${theirs[k]}`);
}

/** This process's peak of resident memory. maxRSS would include the parent's, which it inherits. */
export function peakMiB() {
  return /VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync("/proc/self/status"))[1] / 1024;
}
