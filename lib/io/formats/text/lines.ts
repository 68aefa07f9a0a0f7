import { DrumlinError } from "../../../core/errors.ts";
import type { Bytes } from "../../files/bytes.ts";
import type { Tools } from "../../../core/definition.ts";
import { quote } from "../../../core/text.ts";

const PIECE = 2 ** 18;
const MAX_LINE = 2 ** 25;

/** What programs write for a missing value. */
const MISSING = /^(|[-+]?(nan|inf|infinity|1\.#(qnan|ind|inf)0*)|na|#?n\/a|null|none)$/i;

/**
 * Visits each line of a text file of any size. With `wrap`, a long line comes in parts that end
 * between words.
 */
export async function eachLine(
  bytes: Bytes,
  { breathe }: Tools,
  visit: (text: string, line: number) => void,
  { wrap = false } = {},
): Promise<void> {
  const decoder = new TextDecoder();
  let rest = "", line = 1, afterReturn = false;
  for (let at = 0; at < bytes.length; at += PIECE) {
    let piece = decoder.decode(bytes.at(at, PIECE), { stream: at + PIECE < bytes.length });
    if (piece.includes("\0")) {
      throw new DrumlinError(`${bytes.label} is not UTF-8 text; if it is UTF-16, save it as UTF-8`);
    }
    if (afterReturn && piece[0] === "\n") piece = piece.slice(1);
    afterReturn = piece.endsWith("\r");
    const lines = piece.split(/\r\n?|\n/);
    const last = lines.pop()!;
    for (const text of lines) {
      visit(rest + text, line++);
      rest = "";
    }
    const gap = wrap && !lines.length ? Math.max(last.lastIndexOf(" "), last.lastIndexOf("\t")) : 0;
    if (gap > 0) {
      visit(rest + last.slice(0, gap), line);
      rest = last.slice(gap);
    } else rest += last;
    if (rest.length > MAX_LINE) {
      throw onLine(bytes, line, `it is past the limit of ${MAX_LINE / 2 ** 20} MiB for a line`);
    }
    await breathe();
  }
  visit(rest, line);
}

/** The words between blanks and semicolons. */
export function wordsIn(text: string): string[] {
  return text.match(/[^\s;]+/g) ?? [];
}

/** The number in a word, with a decimal point or comma. It is NaN if the word marks a hole. */
export function numberIn(word: string): number | undefined {
  const plain = Number(word);
  if (plain) return plain;
  const bare = word.trim().replace(/^"(.*)"$/, "$1").trim();
  if (MISSING.test(bare)) return NaN;
  const number = Number(bare.replace(",", ".").replace("−", "-"));
  return Number.isNaN(number) ? undefined : number;
}

/** The error for a fault on one line. */
export function onLine({ label }: Bytes, line: number, problem: string): DrumlinError {
  return new DrumlinError(`${label}, line ${line}: ${problem}`);
}

/** The error for a word that stands where a number should. */
export function notANumber(bytes: Bytes, line: number, word: string): DrumlinError {
  return onLine(bytes, line, `expected a plain number, got ${quote(word)}`);
}
