import { concat } from "../io/files/content.ts";
import { platformHost } from "../core/host.ts";
import { printParseErrorCode, visit } from "../io/files/jsonc.ts";
import { UsageError } from "../core/errors.ts";
import { onFile } from "../io/files/failure.ts";
import { fileLabel, kebabCase, quote } from "../core/text.ts";
import { MAX_JSON_BYTES } from "./graph.ts";

export { type JsonNode, parseTree } from "../io/files/jsonc.ts";

const MAX_DEPTH = 64;

/** Reads JSON with comments from a file, or from standard input for `-`. */
export async function readJson(path: string): Promise<unknown> {
  const bytes = await onFile("read", path, async () => {
    const file = await platformHost().files.open(path, "read");
    try {
      const pieces = [], buffer = new Uint8Array(2 ** 16);
      for (let length = 0, count; (count = await file.read(buffer)) > 0;) {
        pieces.push(buffer.slice(0, count));
        if ((length += count) <= MAX_JSON_BYTES) continue;
        throw new Error(`it is past the limit of ${MAX_JSON_BYTES / 2 ** 20} MiB for JSON`);
      }
      return concat(pieces);
    } finally {
      file.close();
    }
  });
  return parseJson(textOfJson(bytes, path), fileLabel(path));
}

/** A JSON file's text, without any byte order mark. */
export function textOfJson(bytes: Uint8Array, path: string | Uint8Array): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${fileLabel(path)} must be JSON, but it is not UTF-8 text`);
  }
}

/** Parses JSON with comments and trailing commas. `label` is what messages call the text. */
export function parseJson(text: string, label: string): unknown {
  const refuse = (problem: string, line: number, column: number) => {
    throw new UsageError(`${label}, line ${line + 1}, column ${column + 1}: ${problem}`);
  };
  const whole: unknown[] = [];
  const open: { items: unknown[]; keys: Set<string> }[] = [{ items: whole, keys: new Set() }];
  const add = (value: unknown) => void open.at(-1)!.items.push(value);
  const begin = (_offset: number, _length: number, line: number, column: number) => {
    if (open.length > MAX_DEPTH) refuse(`it nests more than ${MAX_DEPTH} deep`, line, column);
    open.push({ items: [], keys: new Set() });
  };
  visit(text, {
    onLiteralValue: add,
    onArrayBegin: begin,
    onArrayEnd: () => add(open.pop()!.items),
    onObjectBegin: begin,
    onObjectProperty(key, _offset, _length, line, column) {
      const { keys } = open.at(-1)!;
      if (keys.has(key)) refuse(`${quote(key)} is given twice`, line, column);
      keys.add(key);
    },
    onObjectEnd() {
      const { items, keys } = open.pop()!;
      add(Object.fromEntries([...keys].map((key, i) => [key, items[i]])));
    },
    onError(code, offset, length, line, column) {
      const problem = kebabCase(printParseErrorCode(code)).toLowerCase().replaceAll("-", " ");
      const place = length ? quote(text.slice(offset, offset + length)) : "the end";
      refuse(`not valid JSON (${problem} at ${place})`, line, column);
    },
  }, { allowTrailingComma: true });
  return whole[0];
}
