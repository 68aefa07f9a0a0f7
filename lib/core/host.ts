import { DrumlinError } from "./errors.ts";
import { fileLabel } from "./text.ts";

/**
 * All that a job needs of the platform that it runs on. `lib/hosts` has one for each.
 *
 * @internal
 */
export interface Host {
  /** The runtime. Caches keep each one's results apart. */
  readonly name: string;
  /** The file system. */
  readonly files: Files;
  /** The threads besides this one. */
  readonly threads: Threads;
  /** True if the runtime has the native compression of `lib/hosts/zlib.ts`. */
  readonly hasZlib?: boolean;
  /** Lets timers, signals and other jobs run. */
  yield(): Promise<void>;
  /** Collects this thread's garbage, where that can be asked for. It takes about 10 ms. */
  collectGarbage(options?: { shrinkHeap?: boolean }): void;
}

/** The means to work on several threads. */
export interface Threads {
  /** How many can run at once, the calling one included. */
  readonly count: number;
  /** How workers find kernels: by importing their files, or by name in a bundle of their own. */
  readonly finds: "by url" | "by name";
  /** True if the calling thread takes no share of what workers can do, as it has a page to draw. */
  readonly keepsCallerFree?: boolean;
  /** How long workers are kept after the last job. They keep a program from exiting. */
  readonly idleMilliseconds: number;
  /** Whether workers can be started, without a permission prompt. */
  mayStart(): boolean;
  /** Whether a worker may import a module: it needs no prompt, and is not the program's entry. */
  mayLoad(url: string): boolean;
  /** Starts a worker. It may throw, or fail later. */
  start(events: WorkerEvents): WorkerHandle;
}

/** What a worker tells the thread that started it. */
export interface WorkerEvents {
  /** It has sent a message. */
  message(data: unknown): void;
  /** It could not start, or cannot go on. */
  failure(reason: string): void;
}

/** A worker that has been started. */
export interface WorkerHandle {
  /** Sends it a copy of a message. */
  postMessage(message: unknown): void;
  /** Ends it at once. */
  terminate(): void;
}

/**
 * What is to be done with a path. To look is to see what is there, to list a folder, or to read a
 * file that describes another. An output is a name that a graph gives, which a sidecar is not.
 */
export type Access = "read" | "look" | "output" | "write" | "make folder";

/**
 * A file system. Every call but `peek` and `realPath` throws for a path that is out of bounds.
 *
 * @internal
 */
export interface Files {
  /** The syntax of its paths. */
  readonly paths: Paths;
  /** True if its usual disks take names in any letter case for one file. */
  readonly ignoresCase: boolean;
  /** Why a path must not be used so, if there is a reason. */
  refusal(access: Access, path: string): string | undefined;
  /** What a path leads to, if anything. */
  stat(path: string): FileInfo | undefined;
  /**
   * As `stat`, but unchecked by a sandbox, so for a job's own checks only. `link` follows no link.
   */
  peek(path: string, options?: { link?: boolean }): FileInfo | undefined;
  /** Where a path leads through every link, even one to something that is not there yet. */
  realPath(path: string): string;
  /** The names in a folder. */
  list(folder: string): string[];
  /** Opens a file that is there, or `-` for a standard stream. To lock, it is made if need be. */
  open(path: string, access: "read" | "look" | "write" | "lock"): Promise<FileHandle>;
  /** Makes a file that is later renamed to `target`, or removed. */
  create(path: string, options: { target: string; mode?: number }): FileHandle;
  /** Gives a file a new name, in place of any file that has it. */
  rename(from: string, to: string): void;
  /** Removes a file or a link. */
  remove(path: string): void;
  /** Makes a folder, and those above it. */
  makeFolder(path: string): void;
  /** Opens a temporary file that has no name, if that needs no permission to be asked for. */
  scratch(): FileHandle | undefined;
  /** For a cache of results to read Drumlin's own source, which no sandbox guards. */
  readonly code: CodeFiles;
}

/** The functions of `node:path` that are in use. */
export interface Paths {
  /** The separator of the names in a path. */
  readonly sep: string;
  /** The last name in a path. */
  basename(path: string): string;
  /** The folder that a path is in. */
  dirname(path: string): string;
  /** Whether a path starts from a root. */
  isAbsolute(path: string): boolean;
  /** One path of several. */
  join(...paths: string[]): string;
  /** The way from one path to another. */
  relative(from: string, to: string): string;
  /** One absolute path of several. */
  resolve(...paths: string[]): string;
  /** The path of a `file:` URL. */
  fromUrl(url: URL): string;
}

/** What is known of a file. Times are in milliseconds. */
export interface FileInfo {
  /** A stream is a pipe or a device. */
  readonly kind: "file" | "folder" | "link" | "stream";
  /** Its length in bytes. */
  readonly size: number;
  /** Its permissions, where there are any. */
  readonly mode?: number;
  /** Its number on its disk. */
  readonly inode?: number;
  /** When its content last changed. */
  readonly modified?: number;
  /** When its content or its status last changed. */
  readonly changed?: number;
}

/** An open file. Each read and write gives the number of bytes that it moved, and 0 at the end. */
export interface FileHandle {
  /** What is known of it. */
  stat(): FileInfo;
  /** Reads the next bytes, which a pipe may take long to have. */
  read(buffer: Uint8Array): Promise<number>;
  /** Writes the next bytes. */
  write(bytes: Uint8Array): Promise<number>;
  /** Reads at a place. */
  readAt(buffer: Uint8Array, position: number): number;
  /** Writes at a place. */
  writeAt(bytes: Uint8Array, position: number): number;
  /**
   * Locks it until it is closed. False if another has the lock, and undefined if there are none.
   */
  tryLock(): Promise<boolean | undefined>;
  /** Lets go of it. A standard stream stays open. */
  close(): void;
}

/** The means to read source files. */
export interface CodeFiles {
  /** Whether a file or folder can be read without a prompt. */
  mayRead(url: URL): boolean;
  /** The names in a folder. */
  list(folder: string): string[];
  /** A whole file. */
  readFile(path: string): Uint8Array;
}

let platform: Host | undefined;

/** Each entry calls this once, with the host of the platform that it finds itself on. */
export function setPlatform(host: Host): void {
  platform ??= host;
}

/** The host of this platform, with no sandbox. A job gets it unless it is handed another. */
export function platformHost(): Host {
  if (!platform) throw new DrumlinError("there is no host; import Drumlin through its mod.ts");
  return platform;
}

/** Throws if a path must not be used so. */
export function checkAccess(files: Pick<Files, "refusal">, access: Access, path: string): void {
  const reason = files.refusal(access, path);
  if (reason === undefined) return;
  const verb = access === "read" || access === "look" ? "read" : "write";
  throw new DrumlinError(`cannot ${verb} ${fileLabel(path, verb)}: ${reason}`);
}

const NO_FILES = "paths need Deno, Bun or Node 20.16 or later; in a browser, use bytes: " +
  "give read a Uint8Array, and give an output a format and no path";

/** Files that refuse every path. A host may still have temporary ones. */
export function noFiles(scratch: Files["scratch"] = () => undefined): Files {
  const refuse = (): never => {
    throw new DrumlinError(NO_FILES);
  };
  return {
    get paths() {
      return refuse();
    },
    get code() {
      return refuse();
    },
    ignoresCase: false,
    refusal: () => NO_FILES,
    peek: () => undefined,
    scratch,
    stat: refuse,
    realPath: refuse,
    list: refuse,
    open: refuse,
    create: refuse,
    rename: refuse,
    remove: refuse,
    makeFolder: refuse,
  };
}
