import type { CheckReply, InputsReply } from "../protocol.ts";
import { call } from "./api.ts";
import type { Editor } from "./editor.ts";

/** The milliseconds without a change after which a graph is checked, so its preview comes first. */
const PAUSE_MS = 250;
const POLL_MS = 700;

/** Looking at thousands of tiles takes a while, so a poll waits this many times as long as that. */
const REST = 10;

/** Keeps the editor's faults up with the graph and the disk, and tells it when an input changes. */
export function followChecks(editor: Editor): void {
  const stamps = new Map<string, string>();
  let asked = performance.timeOrigin;

  repeat(editor, async (ask) => {
    const started = Date.now(), inputs: InputsReply = await ask("inputs");
    // An input that is seen for the first time may have changed since its preview was made.
    const differs = inputs.some(({ key, stamp, changed }) =>
      stamps.has(key) ? stamps.get(key) !== stamp : changed >= asked
    );
    for (const { key, stamp } of inputs) stamps.set(key, stamp);
    asked = started;
    if (differs) editor.noteChangedInput();
  });
  repeat(editor, async (ask) => {
    const reply: CheckReply = await ask("check");
    if (JSON.stringify(reply) !== JSON.stringify(editor.checked)) editor.setChecked(reply);
  });
}

/** Does some work soon after each change, and then polls while the tab is seen. A change cancels it. */
function repeat(editor: Editor, work: (ask: <T>(name: string) => Promise<T>) => Promise<void>) {
  let round = new AbortController(), took = 0;
  function start(delay: number): void {
    round.abort();
    const { signal } = round = new AbortController();
    async function ask(name: string) {
      const { document } = editor;
      const reply = await (await call(name, { document }, signal)).json();
      signal.throwIfAborted();
      return reply;
    }
    setTimeout(async () => {
      if (signal.aborted || document.hidden) return;
      const began = performance.now(), before = took;
      // The banner tells of a server that has stopped.
      await work(ask).catch(() => {});
      if (signal.aborted) return;
      took = performance.now() - began;
      // One slow round may only have opened a new file, or waited for an export.
      start(Math.max(POLL_MS, REST * Math.min(before, took)));
    }, delay);
  }
  editor.on("graph", () => start(PAUSE_MS));
  document.addEventListener("visibilitychange", () => start(0));
  start(PAUSE_MS);
}
