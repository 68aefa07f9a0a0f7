import type { Bytes } from "../../files/bytes.ts";
import { quote } from "../../../core/text.ts";
import { notANumber, numberIn, onLine } from "./lines.ts";

/** What may stand between fields, the surest sign first. A space stands for any run of blanks. */
export const SEPARATORS = [";", "\t", ",", "|", " "];

/** The fields of a line. A separator inside double quotes is part of its field. */
export function fieldsOf(text: string, separator: string): string[] {
  const parts = separator === " " ? text.trim().split(/\s+/) : text.split(separator);
  if (!text.includes('"')) return parts;
  const fields: string[] = [];
  let open = false;
  for (const part of parts) {
    if (open) fields[fields.length - 1] += separator + part;
    else fields.push(part);
    if (part.split('"').length % 2 === 0) open = !open;
  }
  return fields;
}

/** The separator that makes a line mostly numbers. A title or a header has none. */
export function separatorOf(text: string): string | undefined {
  let best: string | undefined, bestShare = 0.5;
  for (const separator of SEPARATORS) {
    if (separator !== " " && !text.includes(separator)) continue;
    const fields = fieldsOf(text, separator).filter((field) => field.trim());
    const share = fields.filter((field) => numberIn(field) !== undefined).length / fields.length;
    if (share > bestShare) [best, bestShare] = [separator, share];
  }
  return best;
}

/** Reads the numbers of one file, and makes sure that its commas are decimal commas. */
export class Decimals {
  #hasPoint = false;
  #sure: boolean;
  #comma?: { word: string; line: number };

  constructor(private bytes: Bytes, separator: string) {
    this.#sure = separator === ";";
  }

  /** The number in a field, or NaN for a hole. */
  read(word: string, line: number): number {
    const value = numberIn(word);
    if (value === undefined) throw notANumber(this.bytes, line, word);
    if (word.includes(",")) {
      this.#comma ??= { word, line };
      this.#sure ||= !/(?<!\d)[1-9]\d{0,2},\d{3}(?![\de])/i.test(word);
    } else this.#hasPoint ||= word.includes(".");
    return value;
  }

  /** Refuses a file in which a comma or a point may group thousands. */
  check(): void {
    if (!this.#comma || (this.#sure && !this.#hasPoint)) return;
    const doubt = this.#hasPoint ? "other numbers have a point" : "it may group thousands";
    throw onLine(
      this.bytes,
      this.#comma.line,
      `${quote(this.#comma.word)} has a comma, but ${doubt}; ` +
        "save the numbers with decimal points and no thousands separators",
    );
  }
}
