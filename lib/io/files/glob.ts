import type { Files } from "../../core/host.ts";
import { basename, dirname, join } from "../../core/path.ts";
import { UsageError } from "../../core/errors.ts";
import { counted, escapeRegExp, fileLabel } from "../../core/text.ts";
import { onFile } from "./failure.ts";

/** What stands for a number or any text in the name of a set. */
export const WILDCARD = /(\{(?:x|y|-y|z)\}|[*?])/;

/** The most files in a set. */
const MAX_FILES = 2 ** 20;

/** A file that fits a pattern, and the number that it has for each placeholder, such as `{x}`. */
export interface Match {
  path: string;
  numbers: Record<string, number>;
}

/** The files that fit a pattern, in the order of their names. */
export async function glob(
  files: Files,
  pattern: string,
  breathe: () => Promise<void>,
): Promise<Match[]> {
  return (await matches(files, pattern, breathe)).filter(({ path }) =>
    files.stat(path)?.kind === "file"
  );
}

/** The names in a folder, in order. */
export function namesIn(files: Files, folder: string): Promise<string[]> {
  return onFile("read", folder, () => files.list(folder).sort());
}

async function matches(
  files: Files,
  pattern: string,
  breathe: () => Promise<void>,
): Promise<Match[]> {
  if (!WILDCARD.test(pattern) || files.stat(pattern)) return [{ path: pattern, numbers: {} }];
  const last = basename(pattern), found: Match[] = [];
  const parts = last.split(WILDCARD), keys = parts.filter((part, k) => k % 2 && part.length > 1);
  const expression = expressionOf(parts);
  for (const folder of await matches(files, dirname(pattern), breathe)) {
    if (files.stat(folder.path)?.kind !== "folder") continue;
    for (const name of parts.length > 1 ? await namesIn(files, folder.path) : [last]) {
      const values = expression.exec(name)?.slice(1).map(Number);
      if (!values || (name.startsWith(".") && !last.startsWith("."))) continue;
      const numbers = { ...folder.numbers };
      if (!keys.every((key, k) => (numbers[key] ??= values[k]) === values[k])) continue;
      if (found.push({ path: join(folder.path, name), numbers }) > MAX_FILES) {
        const most = counted(MAX_FILES, "file");
        throw new UsageError(`${fileLabel(pattern)} matches more than the limit of ${most}`);
      }
    }
    await breathe();
  }
  return found;
}

/** Text and wildcards take turns in `parts`. A star takes no digit from the number after it. */
function expressionOf(parts: string[]): RegExp {
  const source = parts.map((part, k) => {
    if (k % 2 === 0) return escapeRegExp(part);
    if (part === "*") return parts[k + 1] === "" && parts[k + 2] === "*" ? "" : ".*?";
    return part === "?" ? "." : String.raw`(-?\d+)`;
  });
  return new RegExp(`^${source.join("")}$`, "su");
}
