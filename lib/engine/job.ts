import { setImmediate } from "node:timers/promises";
import { blame } from "../errors.ts";
import type { Tools } from "../model/definition.ts";
import type { Field } from "../model/field.ts";
import { checkSize, type Region } from "../model/grid.ts";
import type { World } from "../model/world.ts";
import { giveBuffer, takeBuffer } from "./buffers.ts";
import { runBands } from "./parallel.ts";
import { holdPool } from "./pool.ts";
import type { Progress, Report, StepReport } from "./report.ts";

/** How a caller follows and stops a job. */
export interface Controls {
  /** Cancels the job, which then rejects with the signal's reason and leaves no file. */
  signal?: AbortSignal;
  /** Called now and then with how far the job has come. */
  onProgress?: (progress: Progress) => void;
  /** Called when the job is done, with each step's time and notes. */
  onReport?: (report: Report) => void;
}

/** The calling thread works for this long at most before it lets timers and signals run. */
const BREATH_MS = 20;

/** One run of the engine: its memory, clock, progress and cancelling. */
export class Job {
  readonly world: World;
  /** Whether anyone will read the report, and so whether figures for it are worth their cost. */
  readonly reporting: boolean;
  readonly #controls: Controls;
  readonly #buffers = new Set<SharedArrayBuffer>();
  readonly #cleanups = [holdPool()];
  /** Each step's report, and the share of its work that is done. */
  readonly #steps = new Map<StepReport, number>();
  readonly #callers = new Error().stack ?? "";
  readonly #started = performance.now();
  #lastBreath = this.#started;
  #timed = 0;
  #fraction = 0;

  constructor(world: World, controls: Controls, reporting: boolean) {
    this.world = world;
    this.#controls = controls;
    this.reporting = reporting || controls.onReport !== undefined;
  }

  /** Adds a line to the report. */
  addStep(step: string, file: unknown): StepReport {
    const report = { step, ...typeof file === "string" && { file } };
    const line = { ...report, milliseconds: 0, threads: 1, notes: [] };
    this.#steps.set(line, 0);
    return line;
  }

  /** Does some of a step's work: times it, lends it tools, and names it in any error. */
  async work<T>(step: StepReport, action: (tools: Tools) => T | Promise<T>): Promise<T> {
    const borrowed: SharedArrayBuffer[] = [];
    const [started, timedBefore] = [performance.now(), this.#timed];
    try {
      await this.breathe();
      return await action(this.#tools(step, borrowed));
    } catch (error) {
      this.#controls.signal?.throwIfAborted();
      throw blame(step.step, error);
    } finally {
      for (const buffer of borrowed) this.giveBack(buffer);
      // An output or a scan computes its inputs within its own work; their time is theirs.
      const own = performance.now() - started - (this.#timed - timedBefore);
      step.milliseconds += own;
      this.#timed += own;
    }
  }

  /** Takes a field from the pool, until it is given back or the job ends. */
  takeField({ x, y, width, height }: Region): Field {
    checkSize({ width, height });
    const data = new Float32Array(this.#take(4 * width * height), 0, width * height);
    return { x, y, width, height, data };
  }

  giveBack(buffer: ArrayBufferLike): void {
    if (this.#buffers.delete(buffer as SharedArrayBuffer)) giveBuffer(buffer as SharedArrayBuffer);
  }

  /** Records that a share of a step's work is done. */
  advance(step: StepReport, share: number): void {
    const { onProgress } = this.#controls;
    if (!onProgress) return;
    this.#steps.set(step, Math.max(share, this.#steps.get(step)!));
    const done = this.#steps.values().reduce((sum, one) => sum + one, 0);
    // A step may make several passes, so only the job's end counts as all done.
    this.#fraction = Math.max(this.#fraction, 0.99 * done / this.#steps.size);
    onProgress({ step: step.step, fraction: this.#fraction });
  }

  async breathe(): Promise<void> {
    if (performance.now() - this.#lastBreath > BREATH_MS) {
      await setImmediate();
      this.#lastBreath = performance.now();
    }
    this.#controls.signal?.throwIfAborted();
  }

  /** Tells the caller that the job has succeeded. */
  conclude(): Report {
    const steps = [...this.#steps.keys()];
    const report = { steps, milliseconds: performance.now() - this.#started };
    this.#controls.onProgress?.({ step: steps.at(-1)?.step ?? "", fraction: 1 });
    this.#controls.onReport?.(report);
    return report;
  }

  /** Has something done when the job ends, however it ends. */
  onEnd(cleanup: () => void): void {
    this.#cleanups.push(cleanup);
  }

  end(): void {
    for (const buffer of this.#buffers) this.giveBack(buffer);
    for (const cleanup of this.#cleanups.reverse()) cleanup();
  }

  #take(bytes: number): SharedArrayBuffer {
    const buffer = takeBuffer(bytes);
    this.#buffers.add(buffer);
    return buffer;
  }

  #tools(step: StepReport, borrowed: SharedArrayBuffer[]): Tools {
    return {
      parallel: async (kernel, { x, y, width, height }, args, split) => {
        const { results, threads } = await runBands(kernel, { x, y, width, height }, args, {
          ...split,
          threads: this.world.threads,
          callers: this.#callers,
          afterBand: (done) => {
            this.advance(step, done);
            return this.breathe();
          },
        });
        step.threads = Math.max(step.threads, threads);
        return results;
      },
      borrow: (bytes) => {
        borrowed.push(this.#take(bytes));
        return borrowed.at(-1)!;
      },
      borrowField: (region) => {
        const field = this.takeField(region);
        borrowed.push(field.data.buffer as SharedArrayBuffer);
        return field;
      },
      note(text, figures) {
        if (!step.notes.includes(text)) step.notes.push(text);
        // A figure never takes the place of what every line of the report has.
        const { step: name, notes, milliseconds, threads } = step;
        Object.assign(step, figures, { step: name, notes, milliseconds, threads });
      },
      breathe: () => this.breathe(),
    };
  }
}
