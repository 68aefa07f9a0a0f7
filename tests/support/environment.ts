import { denoHost } from "../../lib/hosts/deno.ts";
import { setPlatform } from "../../lib/core/host.ts";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

setPlatform(denoHost());

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

/** Other people's heightmaps, which are not part of the project. */
export const DATA = Deno.env.get("DRUMLIN_DATA") ?? join(ROOT, "../shared/data");

/** The Python that Debian's python3-gdal and python3-opencv are for. */
export const PYTHON = Deno.env.get("DRUMLIN_PYTHON") ?? "/usr/bin/python3";

const PROBES = {
  data: () => Deno.statSync(join(DATA, "manifest.json")).isFile,
  gdal: () =>
    succeeds(PYTHON, "-c", "from osgeo import gdal_array") && succeeds("gdalinfo", "--version"),
  blender: () => succeeds("sh", "-c", "command -v blender"),
  chromium: () => succeeds("sh", "-c", "command -v chromium"),
  firefox: () => succeeds("sh", "-c", "command -v firefox-esr && command -v Xvfb"),
  ffmpeg: () => succeeds("ffmpeg", "-version"),
  parallel: () => succeeds("parallel", "--version"),
  pngcheck: () => succeeds("sh", "-c", "command -v pngcheck"),
  rsvg: () => succeeds("rsvg-convert", "--version"),
  git: () => succeeds("git", "-C", ROOT, "rev-parse", "HEAD"),
  npm: () => succeeds("npm", "--version"),
  node: () => succeeds("node", "--version"),
  bun: () => succeeds("bun", "--version"),
  posix: () => Deno.build.os !== "windows",
};
const found = new Map();

function succeeds(program, ...args) {
  return new Deno.Command(program, { args }).outputSync().success;
}

/** For a test's `ignore`. In CI nothing counts as missing, so the test runs, and fails if it is. */
export function lacks(...needs: (keyof typeof PROBES)[]) {
  return !Deno.env.get("CI") && needs.some((need) => {
    try {
      if (!found.has(need)) found.set(need, PROBES[need]());
    } catch {
      found.set(need, false);
    }
    return !found.get(need);
  });
}

/** An empty folder that goes away with `using`. `at(name)` is a path in it. */
export function scratch() {
  const path = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "drumlin-" }));
  return {
    path,
    at: (name) => join(path, name),
    list: () => [...Deno.readDirSync(path)].map(({ name }) => name).sort(),
    [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }),
  };
}

/** Runs a program to its end. `stdin` is bytes or text. */
export async function run(program, args, { cwd, stdin, env } = {}) {
  const child = new Deno.Command(program, {
    args,
    cwd,
    env: { NO_COLOR: "1", ...env },
    stdin: stdin === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
    signal: AbortSignal.timeout(300_000),
  }).spawn();
  const fed = stdin === undefined || new Blob([stdin]).stream().pipeTo(child.stdin).catch(() => {});
  const [{ code, stdout, stderr }] = await Promise.all([child.output(), fed]);
  const decoder = new TextDecoder();
  return { code, bytes: stdout, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

/** Runs the command line as the README does. A string is split at its spaces. */
export function cli(words, options) {
  const args = typeof words === "string" ? words.split(" ") : words;
  return run(
    Deno.execPath(),
    ["run", "-RW", "--no-prompt", join(ROOT, "cli.ts"), ...args],
    options,
  );
}
