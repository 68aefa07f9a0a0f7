/** The user or the system stopped the job. */
export class Interrupted extends Error {
  readonly exitCode: number;

  constructor(signal: string, number: number) {
    super(`stopped by ${signal}`);
    this.exitCode = 128 + number;
  }
}

/** How a job learns that it is to stop. */
export interface Interruption {
  readonly signal: AbortSignal;
  /** Says that there may be temporary files from now on, so the job needs time to remove them. */
  beginWriting(): void;
}

const SIGNALS: [Deno.Signal, number][] = Deno.build.os === "windows"
  ? [["SIGINT", 2]]
  : [["SIGINT", 2], ["SIGTERM", 15]];
// Under nohup there is no terminal, and a listener would undo its work.
if (Deno.build.os !== "windows" && Deno.stderr.isTerminal()) SIGNALS.push(["SIGHUP", 1]);

/** A no-op signal listener, so that a file size limit is an error to report and not a kill. */
function ignore(): void {}

/** A job that takes longer than this to stop is stuck, on a pipe that nobody reads, say. */
const GRACE_MS = 5000;

/** Runs a job that SIGINT and SIGTERM stop, even while it waits for input that never comes. */
export async function interruptible(
  job: (interruption: Interruption) => Promise<void>,
): Promise<void> {
  const controller = new AbortController();
  const abandoned = Promise.withResolvers<never>();
  let writing = false;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listeners = SIGNALS.map(([name, number]) => {
    const listener = () => {
      controller.abort(new Interrupted(name, number));
      timer ??= setTimeout(abandoned.reject, writing ? GRACE_MS : 0, controller.signal.reason);
    };
    return [name, listener] as const;
  });
  // This one stays, since the signal may arrive after the write that it is about has failed.
  if (Deno.build.os !== "windows") Deno.addSignalListener("SIGXFSZ", ignore);
  for (const [name, listener] of listeners) Deno.addSignalListener(name, listener);
  const beginWriting = () => {
    controller.signal.throwIfAborted();
    writing = true;
  };
  try {
    await Promise.race([job({ signal: controller.signal, beginWriting }), abandoned.promise]);
  } finally {
    clearTimeout(timer);
    for (const [name, listener] of listeners) Deno.removeSignalListener(name, listener);
  }
}
