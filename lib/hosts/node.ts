// The host in Node and in Bun. Built-in modules are asked for by a call, which bundlers leave
// alone.

import type {
  FileHandle,
  FileInfo,
  Files,
  Host,
  WorkerEvents,
  WorkerHandle,
} from "../core/host.ts";
import { messageOf } from "../core/errors.ts";
import { serve, type WorkerPort } from "../engine/worker.ts";
import { attempt, filesOf, systemHost } from "./system.ts";

const fs = () => process.getBuiltinModule("node:fs");
const workerThreads = () => process.getBuiltinModule("node:worker_threads");

/** Whether the runtime is Bun, or Node 20.16 or later. */
export function isNode(): boolean {
  return typeof process === "object" && typeof process.getBuiltinModule === "function";
}

/** The host in Node and in Bun. Its use of paths comes with `addFiles`. */
export function nodeHost(): Host {
  return systemHost({
    name: process.versions.bun ? "bun" : "node",
    scratch,
    url: import.meta.url,
    cores: () => process.getBuiltinModule("node:os").availableParallelism(),
    threads: {
      mayStart: () => process.permission?.has("worker") !== false,
      mayLoad: (url) => url.startsWith("file:") && url !== entryUrl(),
      start: startWorker,
    },
  });
}

/** The files in Node and in Bun. */
export function nodeFiles(): Files {
  return filesOf({
    os: process.platform,
    stat: (path) => infoOf(fs().statSync(path)),
    lstat: (path) => infoOf(fs().lstatSync(path)),
    realPath: (path) => fs().realpathSync.native(path),
    readLink: (path) => fs().readlinkSync(path),
    readFile: (path) => fs().readFileSync(path),
    list: (folder) => fs().readdirSync(folder),
    async open(path, access) {
      if (path === "-") return standardStream();
      const { O_RDONLY, O_WRONLY, O_CREAT } = fs().constants;
      const flags = { read: O_RDONLY, write: O_WRONLY, lock: O_WRONLY | O_CREAT }[access];
      return handleOf(await call((done) => fs().open(path, flags, done)));
    },
    create(path, mode) {
      const descriptor = fs().openSync(path, "wx", mode);
      // The umask has taken bits off the mode.
      if (mode !== undefined) fs().fchmodSync(descriptor, mode);
      return handleOf(descriptor);
    },
    rename: (from, to) => fs().renameSync(from, to),
    remove: (path) => fs().unlinkSync(path),
    makeFolder: (path) => void fs().mkdirSync(path, { recursive: true }),
    scratch,
    mayRead: () => true,
  });
}

function scratch(): FileHandle | undefined {
  const path = `${process.getBuiltinModule("node:os").tmpdir()}/drumlin-${crypto.randomUUID()}`;
  if (process.permission?.has("fs.write", path) === false) return undefined;
  const descriptor = fs().openSync(path, "wx+", 0o600);
  fs().unlinkSync(path);
  return handleOf(descriptor);
}

/** The entry of a worker. */
export function serveParent(): void {
  serve(nodeHost(), workerThreads().parentPort as unknown as WorkerPort);
}

function startWorker({ message, failure }: WorkerEvents): WorkerHandle {
  // A file as the entry would fail under the `--input-type` that a worker inherits.
  const entry = `import(${JSON.stringify(import.meta.url)}).then((host) => host.serveParent())`;
  return new (workerThreads().Worker)(entry, { eval: true })
    .on("message", message)
    .on("messageerror", () => failure("its answer could not be read"))
    .on("error", (error) => failure(messageOf(error)))
    .on("exit", () => failure("a kernel tried to end its thread"));
}

let entry: string | undefined;

function entryUrl(): string {
  const { createRequire } = process.getBuiltinModule("node:module");
  const { pathToFileURL } = process.getBuiltinModule("node:url");
  // The path as it was typed may be a link, or lack its extension.
  return entry ??=
    attempt(() => pathToFileURL(createRequire(import.meta.url).resolve(process.argv[1])).href) ??
      "";
}

function infoOf(info: import("node:fs").Stats): FileInfo {
  return {
    kind: info.isFile()
      ? "file"
      : info.isDirectory()
      ? "folder"
      : info.isSymbolicLink()
      ? "link"
      : "stream",
    size: info.size,
    mode: process.platform === "win32" ? undefined : info.mode & 0o777,
    inode: info.ino,
    modified: info.mtimeMs,
    changed: info.ctimeMs,
  };
}

function handleOf(descriptor: number): FileHandle {
  return {
    stat: () => infoOf(fs().fstatSync(descriptor)),
    read: (buffer) => call((done) => fs().read(descriptor, buffer, 0, buffer.length, null, done)),
    write: (bytes) => call((done) => fs().write(descriptor, bytes, 0, bytes.length, null, done)),
    readAt: (buffer, position) => fs().readSync(descriptor, buffer, 0, buffer.length, position),
    writeAt: (bytes, position) => fs().writeSync(descriptor, bytes, 0, bytes.length, position),
    tryLock: () => Promise.resolve(undefined),
    close: () => fs().closeSync(descriptor),
  };
}

function standardStream(): FileHandle {
  return {
    ...handleOf(0),
    stat: () => ({ kind: "stream", size: 0 }),
    write: handleOf(1).write,
    close() {},
  };
}

/** Awaits a system call, and retries it while a pipe is not ready. */
async function call(
  start: (done: (error: { code?: string } | null, result: number) => void) => void,
): Promise<number> {
  while (true) {
    const [error, result] = await new Promise<[{ code?: string } | null, number]>((resolve) =>
      start((error, result) => resolve([error, result]))
    );
    if (!error) return result;
    if (error.code !== "EAGAIN") throw error;
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
}
