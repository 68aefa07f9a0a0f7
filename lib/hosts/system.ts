// What Deno, Node and Bun have in common. Their modules are asked for when they are first needed,
// since each takes milliseconds to load, and an import would stop a bundler for the browser.

import {
  type FileHandle,
  type FileInfo,
  type Files,
  type Host,
  noFiles,
  type Paths,
  type Threads,
} from "../core/host.ts";

/** What `node:path` exports. */
export type PathModule = typeof import("node:path");

/** What differs from one runtime to another, apart from paths. */
export interface System extends Pick<Files, "scratch"> {
  readonly name: string;
  /** The `import.meta.url` of the host's file, which is also the entry of its workers. */
  readonly url: string;
  readonly threads: Pick<Threads, "mayStart" | "mayLoad" | "start">;
  cores(): number;
}

/** A runtime's calls on paths. Each throws the system's own error. */
export interface FileSystem
  extends Pick<Files, "list" | "rename" | "remove" | "makeFolder" | "scratch"> {
  readonly os: string;
  /** `node:path`, if it is loaded already. In Deno, the first use of `process` takes about 8 ms. */
  readonly path?: PathModule;
  stat(path: string): FileInfo;
  lstat(path: string): FileInfo;
  realPath(path: string): string;
  readLink(path: string): string;
  readFile(path: string): Uint8Array;
  open(path: string, access: "read" | "write" | "lock"): Promise<FileHandle>;
  create(path: string, mode?: number): FileHandle;
  /** Whether a file or folder can be read without a prompt. */
  mayRead(url: URL): boolean;
}

const MAX_LINKS = 40;

/** Deno looks for signals only when it sleeps, or once in some 60 turns of its event loop. */
const SLEEP_EVERY_MS = 200;

let provided: Files | undefined;

/** Gives files to this thread's hosts, also to those that exist already, as a worker's does. */
export function provideFiles(make: () => Files): void {
  provided ??= make();
}

/** The host of such a runtime. It has only temporary files until `provideFiles` is called. */
export function systemHost(system: System): Host {
  const temporary = noFiles(system.scratch);
  let collect: ((options?: object) => void) | undefined;
  let lastSleep = performance.now();
  return {
    name: system.name,
    get files() {
      return provided ?? temporary;
    },
    threads: threadsOf(system),
    hasZlib: true,
    yield: () =>
      new Promise((resolve) => {
        if (performance.now() - lastSleep < SLEEP_EVERY_MS) return void setImmediate(resolve);
        lastSleep = performance.now();
        setTimeout(resolve, 1);
      }),
    // V8 waits until 64 MiB of dropped arrays have piled up, which is too much where memory is short.
    collectGarbage({ shrinkHeap = false } = {}) {
      if (system.name === "bun") return;
      if (!collect) {
        process.getBuiltinModule("node:v8").setFlagsFromString("--expose-gc");
        collect = process.getBuiltinModule("node:vm").runInNewContext("gc");
      }
      if (shrinkHeap) collect!({ type: "major", execution: "sync", flavor: "last-resort" });
      else collect!();
    },
  };
}

function threadsOf({ url, threads, cores }: System): Threads {
  // In a bundle this is the URL of the user's program, which a worker must never run.
  const bundled = !/\/lib\/hosts\/\w+\.[tj]s$/.test(url) || url === import.meta.url;
  let count: number | undefined;
  return {
    ...threads,
    get count() {
      return count ??= cores();
    },
    finds: "by url",
    idleMilliseconds: 100,
    mayStart: () => !bundled && threads.mayStart(),
  };
}

/** The files of a runtime. */
export function filesOf(system: FileSystem): Files {
  let paths: Paths | undefined;
  const { list, rename, remove, makeFolder, scratch } = system;
  return {
    get paths() {
      return paths ??= {
        ...pathModuleOf(system),
        fromUrl: (url) => process.getBuiltinModule("node:url").fileURLToPath(url),
      };
    },
    ignoresCase: /^(win|darwin)/.test(system.os),
    refusal: () => undefined,
    stat: (path) => attempt(() => system.stat(path)),
    peek: (path, { link = false } = {}) => attempt(() => system[link ? "lstat" : "stat"](path)),
    realPath: (path) => realPathOf(system, path),
    open: (path, access) => system.open(path, access === "look" ? "read" : access),
    create: (path, { mode }) => system.create(path, mode),
    ...{ list, rename, remove, makeFolder, scratch },
    code: system,
  };
}

function pathModuleOf({ path }: FileSystem): PathModule {
  return path ?? process.getBuiltinModule("node:path");
}

function realPathOf(system: FileSystem, path: string): string {
  const { basename, dirname, join, parse, resolve, sep } = pathModuleOf(system);
  let links = 0;
  function follow(path: string): string {
    // Whatever is wrong with the path is reported by the step that uses it.
    const real = attempt(() => system.realPath(path));
    if (real || dirname(path) === path) return real ?? resolve(path);
    const place = join(follow(dirname(path)), basename(path));
    const target = attempt(() => system.readLink(place));
    if (target === undefined || ++links > MAX_LINKS) return place;
    const { root } = parse(target);
    return target.slice(root.length).split(sep === "/" ? "/" : /[/\\]/)
      .reduce((folder, name) => follow(join(folder, name)), root || dirname(place));
  }
  return follow(path);
}

/** What a call gives, or undefined if it throws. */
export function attempt<T>(ask: () => T): T | undefined {
  try {
    return ask();
  } catch {
    return undefined;
  }
}
