import { giveBuffer, takeBuffer } from "../engine/buffers.ts";
import type { Job, Store } from "../engine/job.ts";
import type { Step } from "../engine/step.ts";
import type { Field } from "../core/field.ts";
import { Fingerprints } from "../jobs/tiles/fingerprint.ts";

/** One step's cached surveys and heights. */
interface Entry {
  /** The node's name and the grid's size. Entries with one slot are versions of one step. */
  readonly slot: string;
  readonly surveys: Map<string, unknown>;
  result?: { field: Field; outcomes: Step["outcomes"] };
  /** The number of the last job that used it. */
  used: number;
}

/** The present version of a node, and the one that an undo would bring back. */
const VERSIONS = 2;
const MOST_BYTES = 2 ** 29;
const MOST_IDLE_JOBS = 200;

/** What earlier jobs have computed, so that a change computes only what is downstream of it. */
export class PreviewCache {
  readonly #entries = new Map<string, Entry>();
  #jobs = 0;

  /** The store for a job. Only one may run at a time. `slotOf` gives a step's node name. */
  storeFor(job: Job, slotOf: (step: Step) => string): Store {
    const number = ++this.#jobs;
    // No node's code changes while the program runs.
    const fingerprints = new Fingerprints(job, stampOf, () => true);
    const entries = new Map<Step, Entry | undefined>();
    const entryOf = async (step: Step) => {
      if (!entries.has(step)) {
        const key = await fingerprints.of(step);
        const slot = JSON.stringify([slotOf(step), step.grid.width, step.grid.height]);
        entries.set(step, key === undefined ? undefined : this.#use(key, slot, number));
      }
      return entries.get(step);
    };
    job.onEnd(() => this.#trim());
    return {
      async once<T>(step: Step, name: string, compute: () => Promise<T>) {
        const surveys = (await entryOf(step))?.surveys ?? new Map();
        if (!surveys.has(name)) surveys.set(name, await compute());
        return surveys.get(name) as T;
      },
      recall: async (step) => (await entryOf(step))?.result,
      remember(step, field) {
        const entry = entries.get(step);
        if (!entry || entry.result || field.data.byteLength > MOST_BYTES / 4) return;
        const data = new Float32Array(takeBuffer(field.data.byteLength), 0, field.data.length);
        data.set(field.data);
        entry.result = { field: { ...field, data }, outcomes: [...step.outcomes] };
      },
    };
  }

  #use(key: string, slot: string, job: number): Entry {
    const entry = this.#entries.get(key) ?? { slot, surveys: new Map(), used: job };
    entry.used = job;
    this.#entries.delete(key);
    this.#entries.set(key, entry);
    return entry;
  }

  #trim(): void {
    const versions = new Map<string, number>();
    let bytes = 0;
    for (const [key, { slot, result, used }] of [...this.#entries].reverse()) {
      versions.set(slot, (versions.get(slot) ?? 0) + 1);
      const size = result?.field.data.byteLength ?? 0;
      const wanted = versions.get(slot)! <= VERSIONS && this.#jobs - used < MOST_IDLE_JOBS;
      if (wanted && bytes + size <= MOST_BYTES) bytes += size;
      else {
        this.#entries.delete(key);
        if (result) giveBuffer(result.field.data.buffer as SharedArrayBuffer);
      }
    }
  }
}

/** A cache key from a file's size, inode and times. */
async function stampOf(path: string): Promise<string> {
  const info = await Deno.stat(path).catch(() => undefined);
  return JSON.stringify([info?.size, info?.ino, info?.mtime, info?.ctime]);
}
