/** Lets other work run, and throws if the job is cancelled. */
export type Breathe = () => Promise<void>;

/** A multiple of 3, so that a step over corners takes whole faces. */
const AT_ONCE = 3 * 2 ** 15;

/** Does `work` on the numbers from 0 up to `count`, some at a time, so that it can be cancelled. */
export async function inSteps(
  count: number,
  breathe: Breathe,
  work: (from: number, to: number) => void,
): Promise<void> {
  for (const [from, to] of stepsOf(count)) {
    work(from, to);
    await breathe();
  }
}

/** The numbers from 0 up to `count`, in runs that are soon done. */
export function* stepsOf(count: number): Generator<[from: number, to: number]> {
  for (let from = 0; from < count; from += AT_ONCE) yield [from, Math.min(from + AT_ONCE, count)];
}
