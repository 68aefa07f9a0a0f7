import type { Resource } from "../core/portable.ts";
import type { Host } from "../core/host.ts";
import { blame, originOf, withOrigin } from "../core/errors.ts";
import type { Definition, Tools } from "../core/definition.ts";
import type { Field } from "../core/field.ts";
import type { Pair, Region } from "../core/grid.ts";
import type { World } from "../core/world.ts";
import { counted } from "../core/text.ts";
import { Memory } from "./memory.ts";
import { runBands, threadsFor } from "./parallel.ts";
import { acquireWorkers, endIdleWorkers, PoolLease } from "./pool.ts";
import type { Progress, Report, StepReport } from "./report.ts";
import type { Step } from "./step.ts";

/** How a caller follows and stops a job. */
export interface Controls {
  /** Cancels the job, which then rejects with the signal's reason and leaves no file. */
  signal?: AbortSignal;
  /** Called now and then with how far the job has come. */
  onProgress?: (progress: Progress) => void;
  /** Called when the job is done, with each step's time and notes. */
  onReport?: (report: Report) => void;
}

/** Results that other jobs may have worked out already. */
export interface Store {
  /**
   * Gives what `compute` does for a step and a name, from the store if it is there. `by` wrote it.
   */
  once<T>(step: Step, name: string, compute: () => Promise<T>, by?: Definition): Promise<T>;
  /** Gives a step's whole result, which must last as long as the job. */
  recall?(step: Step): Promise<{ field: Field; outcomes: Step["outcomes"] } | undefined>;
  /** Receives a step's whole result, which it may copy. */
  remember?(step: Step, field: Field): void;
}

/** The calling thread works for this long at most before it lets timers and signals run. */
const YIELD_MS = 20;

/** Past this width, a kernel that states no scratch is taken to have a few rows of it. */
const VAST_WIDTH = 2 ** 18, COLUMN_BYTES = 16;

/** One run of the engine: its memory, clock, progress and cancelling. */
export class Job {
  readonly host: Host;
  readonly world: World;
  /** Whether anyone will read the report, and so whether figures for it are worth their cost. */
  readonly reporting: boolean;
  readonly memory: Memory;
  store?: Store;
  /** The lines of the report that have had their notes from `prepare`. */
  readonly noted = new Set<StepReport>();
  /**
   * While tiles are written: regions that hold this tile and those that come next, largest first.
   */
  ahead: readonly Region[] = [];
  readonly #controls: Controls;
  readonly #pool: PoolLease;
  readonly #cleanups = [() => this.#pool.end()];
  /** Each step's report, and the share of its work that is done. */
  readonly #steps = new Map<StepReport, number>();
  /** Its stack is slow to format, so it is read only when a kernel is to go to the workers. */
  readonly #origin = new Error();
  readonly #started = performance.now();
  #lastYield = this.#started;
  #timed = 0;
  #fraction = 0;
  /** Where the work in hand starts, and how long it is, as shares of a step's. */
  #portion: Pair = [0, 1];

  constructor(host: Host, world: World, controls: Controls, reporting: boolean) {
    this.host = host;
    this.world = world;
    this.memory = new Memory(world.memory);
    this.#pool = new PoolLease(this.memory.threadsWith(0), host.threads.idleMilliseconds);
    this.#controls = controls;
    this.reporting = reporting || controls.onReport !== undefined;
  }

  /** Starts the workers that a map of this size will use, so that they load while others work. */
  startWorkers(size: Pick<Region, "width" | "height">): void {
    const { threads } = this.host;
    acquireWorkers(threadsFor(size, this.world.threads, threads) - 1, threads);
  }

  /** Adds a line to the report. */
  addStep(step: string, file: unknown): StepReport {
    const report = { step, ...typeof file === "string" && { file } };
    const line = { ...report, milliseconds: 0, threads: 1, notes: [] };
    this.#steps.set(line, 0);
    return line;
  }

  /** Does some of a step's work: times it, gives it its tools, and names it in any error. */
  async work<T>(step: StepReport, action: (tools: Tools) => T | Promise<T>): Promise<T> {
    const borrowed: SharedArrayBuffer[] = [];
    const [started, timedBefore] = [performance.now(), this.#timed];
    try {
      await this.breathe();
      return await action(this.#tools(step, borrowed));
    } catch (error) {
      this.#controls.signal?.throwIfAborted();
      const blamed = blame(step.step, error);
      throw originOf(blamed) ? blamed : withOrigin(step, blamed);
    } finally {
      for (const buffer of borrowed) this.memory.release(buffer);
      // An output or a scan computes its inputs within its own work; their time is theirs.
      const own = performance.now() - started - (this.#timed - timedBefore);
      step.milliseconds += own;
      this.#timed += own;
    }
  }

  /** Makes progress count as that of one part among several, until it is disposed of. */
  portion(index: number, count: number): Resource {
    const [start, length] = this.#portion;
    this.#portion = [start + length * index / count, length / count];
    return { dispose: () => this.#portion = [start, length] };
  }

  /** Records that a share of a step's work is done. */
  advance(step: StepReport, share: number): void {
    const { onProgress } = this.#controls;
    if (!onProgress) return;
    const [start, length] = this.#portion;
    this.#steps.set(step, Math.max(start + length * share, this.#steps.get(step)!));
    const done = [...this.#steps.values()].reduce((sum, one) => sum + one, 0);
    // A step may make several passes, so only the job's end counts as all done.
    this.#fraction = Math.max(this.#fraction, 0.99 * done / this.#steps.size);
    onProgress({ step: step.step, fraction: this.#fraction });
  }

  async breathe(): Promise<void> {
    if (performance.now() - this.#lastYield > YIELD_MS) {
      await this.host.yield();
      this.#lastYield = performance.now();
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
    this.memory.end();
    for (const cleanup of this.#cleanups.reverse()) cleanup();
  }

  #tools(step: StepReport, borrowed: SharedArrayBuffer[]): Tools {
    const { memory } = this;
    const fitThreads = (scratch: number, need: string) => {
      memory.checkScratch(scratch, need);
      this.#pool.lower(memory.threadsWith(scratch));
      return this.#pool.threads;
    };
    return {
      host: this.host,
      parallel: async (kernel, { x, y, width, height }, args, split) => {
        if (split?.scratch !== undefined) {
          fitThreads(split.scratch, `it works on rows of ${counted(width, "cell")}`);
        } else if (width > VAST_WIDTH) this.#pool.lower(memory.threadsWith(COLUMN_BYTES * width));
        const { results, threads } = await runBands(kernel, { x, y, width, height }, args, {
          ...split,
          threads: this.world.threads,
          most: Math.min(this.#pool.threads, memory.threadsWith(0)),
          host: this.host,
          origin: this.#origin,
          abandon: () => memory.abandon(),
          afterBand: (done) => {
            this.advance(step, done);
            return this.breathe();
          },
        });
        step.threads = Math.max(step.threads, threads);
        return results;
      },
      borrow: (bytes) => {
        borrowed.push(this.memory.take(bytes));
        return borrowed.at(-1)!;
      },
      borrowField: (region) => {
        const field = this.memory.takeField(region);
        borrowed.push(field.data.buffer as SharedArrayBuffer);
        return field;
      },
      reserve: (bytes, need) => this.memory.reserve(bytes, need),
      hold: (bytes, need) => {
        const held = memory.hold(bytes, need);
        this.#pool.lower(memory.threadsWith(0));
        if (memory.tight) endIdleWorkers();
        return held;
      },
      room: () => memory.room,
      fitThreads,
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
