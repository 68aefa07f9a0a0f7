import type {
  FileHandle,
  FileInfo,
  Files,
  Host,
  WorkerEvents,
  WorkerHandle,
} from "../core/host.ts";
import { serve, type WorkerPort } from "../engine/worker.ts";
import { filesOf, type PathModule, systemHost } from "./system.ts";

/** The name by which this file knows that it is the entry of one of our workers. */
const WORKER_NAME = "drumlin-worker";

const OPENING = {
  read: { read: true },
  write: { write: true },
  lock: { write: true, create: true },
};

/** The host in Deno. It never asks for a permission that the job can do without. */
export function denoHost(path?: PathModule): Host {
  return { ...baseDenoHost(), files: denoFiles(path) };
}

/** The same, but its use of paths comes with `addFiles`, so that a bundle can leave that out. */
export function baseDenoHost(): Host {
  return systemHost({
    name: "deno",
    url: import.meta.url,
    scratch,
    cores: () => navigator.hardwareConcurrency,
    threads: {
      mayStart: () => mayImport(import.meta.url),
      mayLoad: (url) => url !== Deno.mainModule && mayImport(url),
      start: startWorker,
    },
  });
}

/** Deno's files. */
export function denoFiles(path?: PathModule): Files {
  return filesOf({
    os: Deno.build.os,
    path: path && {
      ...path,
      // Its own way to the working folder is through `process`.
      resolve: (...parts) =>
        path.resolve(...parts.some(path.isAbsolute) ? parts : [Deno.cwd(), ...parts]),
    },
    stat: (path) => infoOf(Deno.statSync(path)),
    lstat: (path) => infoOf(Deno.lstatSync(path)),
    realPath: (path) => Deno.realPathSync(path),
    readLink: (path) => Deno.readLinkSync(path),
    readFile: (path) => Deno.readFileSync(path),
    list: (folder) => Array.from(Deno.readDirSync(folder), ({ name }) => name),
    open: async (path, access) =>
      path === "-" ? standardStream() : handleOf(await Deno.open(path, OPENING[access])),
    create(path, mode) {
      const file = Deno.openSync(path, { write: true, createNew: true, mode });
      // The umask has taken bits off the mode.
      if (mode !== undefined) Deno.chmodSync(path, mode);
      return handleOf(file);
    },
    rename: (from, to) => Deno.renameSync(from, to),
    remove: (path) => Deno.removeSync(path),
    makeFolder: (path) => Deno.mkdirSync(path, { recursive: true }),
    scratch,
    mayRead: (path) => granted({ name: "read", path }),
  });
}

function scratch(): FileHandle | undefined {
  if (!granted({ name: "read" }) || !granted({ name: "write" })) return undefined;
  const path = Deno.makeTempFileSync({ prefix: "drumlin-" });
  try {
    return handleOf(Deno.openSync(path, { read: true, write: true }));
  } finally {
    Deno.removeSync(path);
  }
}

const scope = globalThis as unknown as WorkerPort & { name?: string; close(): void };

if (typeof Deno === "object" && scope.name === WORKER_NAME) {
  // A worker that ends itself sends no event, and the pool would wait for it for ever.
  scope.close = Deno.exit = () => {
    throw new Error("a kernel tried to end its thread");
  };
  serve(baseDenoHost(), scope);
}

function startWorker({ message, failure }: WorkerEvents): WorkerHandle {
  // With the URL in place, bundlers would take this file for an entry.
  const url = import.meta.url;
  const worker = new Worker(url, { type: "module", name: WORKER_NAME });
  worker.onmessage = ({ data }) => message(data);
  worker.onmessageerror = () => failure("its answer could not be read");
  worker.onerror = (event) => (event.preventDefault(), failure(event.message));
  return worker;
}

function mayImport(url: string): boolean {
  const { protocol, host } = new URL(url);
  if (protocol === "file:") return granted({ name: "read", path: new URL(url) });
  return /^https?:$/.test(protocol) && granted({ name: "import", host });
}

function granted(permission: Deno.PermissionDescriptor): boolean {
  return Deno.permissions.querySync(permission).state === "granted";
}

function infoOf(info: Deno.FileInfo): FileInfo {
  return {
    kind: info.isFile ? "file" : info.isDirectory ? "folder" : info.isSymlink ? "link" : "stream",
    size: info.size,
    mode: Deno.build.os === "windows" || info.mode === null ? undefined : info.mode & 0o777,
    inode: info.ino ?? undefined,
    modified: info.mtime?.getTime(),
    changed: info.ctime?.getTime(),
  };
}

function handleOf(file: Deno.FsFile): FileHandle {
  const at = (position: number) => (file.seekSync(position, Deno.SeekMode.Start), file);
  return {
    stat: () => infoOf(file.statSync()),
    read: async (buffer) => await file.read(buffer) ?? 0,
    write: (bytes) => file.write(bytes),
    readAt: (buffer, position) => at(position).readSync(buffer) ?? 0,
    writeAt: (bytes, position) => at(position).writeSync(bytes),
    tryLock: () => file.tryLock(true).catch(() => undefined),
    close: () => file.close(),
  };
}

function standardStream(): FileHandle {
  const noSeeking = () => {
    throw new Error("a stream cannot seek");
  };
  return {
    stat: () => ({ kind: "stream", size: 0 }),
    read: async (buffer) => await Deno.stdin.read(buffer) ?? 0,
    write: (bytes) => Deno.stdout.write(bytes),
    readAt: noSeeking,
    writeAt: noSeeking,
    tryLock: () => Promise.resolve(undefined),
    close() {},
  };
}
