import { extname } from "node:path";
import { admit } from "../files/fence.ts";

const MAX_BYTES = 2 ** 20;

/** A path with another extension, in capitals if its own is. */
export function withExtension(file: string, extension: string): string {
  const own = extname(file);
  return file.slice(0, file.length - own.length) +
    (/^\.[A-Z]+$/.test(own) ? extension.toUpperCase() : extension);
}

/** Every path that may have a say in how a file is read. A cache is stale if one changes. */
export function besideOf(file: string, isRaw: boolean): string[] {
  const endings = isRaw ? [".json"] : [".prj", ".tfw", `${extname(file).toLowerCase()}w`, ".wld"];
  const byName = file + (isRaw ? ".json" : ".aux.xml");
  return [byName, ...endings.map((ending) => withExtension(file, ending))];
}

/** What is at a path, if anything. */
export async function statOf(path: string): Promise<Deno.FileInfo | undefined> {
  admit("look", path);
  return await Deno.stat(path).catch(() => undefined);
}

/** The text of a file that describes another. Nothing for a folder, a pipe, or a large file. */
export async function textOf(path: string): Promise<string> {
  const info = await statOf(path);
  if (!info?.isFile || info.size > MAX_BYTES) return "";
  return new TextDecoder().decode(await Deno.readFile(path).catch(() => undefined));
}
