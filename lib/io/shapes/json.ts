// JSON, read a token at a time. `JSON.parse` cannot be cancelled or kept within the job's memory,
// and takes no comments.

import { UsageError } from "../../core/errors.ts";
import { quote } from "../../core/text.ts";
import { createScanner } from "../files/jsonc.ts";
import { type Collector, MAX_DEPTH } from "./collector.ts";

/** The most numbers, strings, lists and objects in a file. */
export const MAX_VALUES = 20_000_000;

/** The scanner's `SyntaxKind`, which is a const enum and so cannot be imported. */
const OPEN_OBJECT = 1, CLOSE_OBJECT = 2, OPEN_LIST = 3, CLOSE_LIST = 4, COMMA = 5, COLON = 6;
const STRING = 10, NUMBER = 11, END = 17;

/** Python writes NaN for a missing number. */
const WORDS = new Map([["null", null], ["true", true], ["false", false], ["NaN", NaN]] as [
  string,
  unknown,
][]);

/** The values that follow each other in a text: one, or one to a line. It may have comments. */
export async function jsonValues(text: string, collector: Collector): Promise<unknown[]> {
  const scanner = createScanner(text, true);
  const refusal = (problem: string) =>
    new UsageError(
      `${collector.file}, line ${scanner.getTokenStartLine() + 1}, ` +
        `column ${scanner.getTokenStartCharacter() + 1}: ${problem}`,
    );
  // The items of all that is open. An object's are its keys and values in turn.
  const items: unknown[] = [], outer: [start: number, closer: number][] = [];
  let start = 0, closer = END, separator = 0, count = 0;
  for (;;) {
    if (collector.due()) await collector.tools.breathe();
    const token: number = scanner.scan();
    const wantsKey = closer === CLOSE_OBJECT && (items.length - start) % 2 === 0;
    let valid = !scanner.getTokenError();
    if (valid && token === separator) {
      separator = 0;
      continue;
    }
    if (valid && token === closer && (closer !== CLOSE_OBJECT || wantsKey)) {
      if (token === END) return items;
      const own = items.splice(start);
      items.push(token === CLOSE_LIST ? own : objectOf(own, refusal));
      [start, closer] = outer.pop()!;
      collector.hold(64);
    } else if (separator || (wantsKey && token !== STRING)) valid = false;
    else if (token === OPEN_LIST || token === OPEN_OBJECT) {
      if (outer.push([start, closer]) > MAX_DEPTH) {
        throw refusal(`it nests more than ${MAX_DEPTH} deep`);
      }
      start = items.length, closer = token === OPEN_LIST ? CLOSE_LIST : CLOSE_OBJECT;
      continue;
    } else {
      const word = scanner.getTokenValue();
      valid &&= token === NUMBER || token === STRING || WORDS.has(word);
      items.push(token === NUMBER ? Number(word) : token === STRING ? word : WORDS.get(word));
    }
    if (!valid) {
      const found = text.slice(scanner.getTokenOffset(), scanner.getPosition());
      throw refusal(`not valid JSON (${found ? `at ${quote(found)}` : "it is cut short"})`);
    }
    if (++count > MAX_VALUES) throw collector.pastLimit(MAX_VALUES, "JSON value");
    collector.hold(24);
    const afterKey = closer === CLOSE_OBJECT && (items.length - start) % 2 === 1;
    separator = closer === END ? 0 : afterKey ? COLON : COMMA;
  }
}

function objectOf(items: unknown[], refusal: (problem: string) => Error): object {
  const object: Record<string, unknown> = {};
  for (let k = 0; k < items.length; k += 2) {
    const key = items[k] as string;
    if (Object.hasOwn(object, key)) {
      throw refusal(`${quote(key)} is given twice in the object that ends here`);
    }
    if (key !== "__proto__") object[key] = items[k + 1];
  }
  return object;
}
