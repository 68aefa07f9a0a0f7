import { setImmediate, setTimeout } from "node:timers/promises";

const SLEEP_EVERY_MS = 100;

let lastSleep = 0;

/**
 * Lets other work run in a way that keeps a server answering. A busy Deno looks at its sockets only on every 64th
 * turn, which is seconds into an erosion, but it does whenever it sleeps.
 */
export async function yieldToServer(): Promise<void> {
  if (performance.now() - lastSleep < SLEEP_EVERY_MS) return await setImmediate();
  // One turn finds that a request has been dropped, and the next tells its job.
  await setTimeout(0);
  await setTimeout(0);
  lastSleep = performance.now();
}
