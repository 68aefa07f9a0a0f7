import { setImmediate, setTimeout } from "node:timers/promises";

const SLEEP_EVERY_MS = 100;

let lastSleep = 0;

/**
 * Yields so that the server keeps answering. A busy Deno polls its sockets only on every 64th turn
 * of the event loop, which is seconds into an erosion, but it also polls whenever it sleeps.
 */
export async function yieldToServer(): Promise<void> {
  if (performance.now() - lastSleep < SLEEP_EVERY_MS) return await setImmediate();
  // The first turn sees a dropped request, and the second aborts its job.
  await setTimeout(0);
  await setTimeout(0);
  lastSleep = performance.now();
}
