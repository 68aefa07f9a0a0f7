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
  for (let from = 0; from < count; from += AT_ONCE) {
    work(from, Math.min(from + AT_ONCE, count));
    await breathe();
  }
}
