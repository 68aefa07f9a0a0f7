import type { FileHandle, FileInfo, Host } from "../core/host.ts";
import { systemHost } from "./system.ts";

const OPENING = {
  read: { read: true },
  write: { write: true },
  lock: { write: true, create: true },
};

/** The host in Deno. It never asks for a permission that the job can do without. */
export function denoHost(): Host {
  return systemHost({
    name: "deno",
    os: Deno.build.os,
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
    scratch() {
      if (!granted({ name: "read" }) || !granted({ name: "write" })) return undefined;
      const path = Deno.makeTempFileSync({ prefix: "drumlin-" });
      try {
        return handleOf(Deno.openSync(path, { read: true, write: true }));
      } finally {
        Deno.removeSync(path);
      }
    },
    mayRead: (path) => granted({ name: "read", path }),
  });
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
