import { isPlainObject } from "../core/options/option.ts";
import { type JsonNode, parseTree } from "./json.ts";
import { layOut } from "./save.ts";

/** An item of a list or an object, and the text around it. */
interface Item {
  /** From the end of the item before, or of that item's line. */
  lead: string;
  body: string;
  /** Between the body and its comma. */
  gap: string;
  /** The rest of its line. */
  tail: string;
}

/** An item of the result: the index of the old one that it is made from, and its new key and value. */
type Entry = { from?: number; key?: string; value: unknown };

const COMMENT = String.raw`//[^\r\n]*|/\*[^]*?\*/`;
const STRING_OR_COMMENT = new RegExp(String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|${COMMENT}`, "g");
const TO_COMMA = new RegExp(String.raw`${COMMENT}|,`, "g");
const TO_LINE_END = new RegExp(String.raw`${COMMENT}|[\r\n]`, "g");

/**
 * Changes JSON text that means `before` so that it means `after`, and touches only what differs.
 * Keys in the text may have another letter case. No comment is lost, even one of a removed item.
 * jsonc-parser's own `modify` removes the comments beside an item, so only its tree is used.
 */
export function rewrite(text: string, before: unknown, after: unknown): string {
  const lineEnd = text.match(/\r\n|\r|\n/)?.[0] ?? "\n";
  const source = ({ offset, length }: JsonNode) => text.slice(offset, offset + length);
  const indentAt = (offset: number) => {
    const start = text.lastIndexOf(lineEnd.at(-1)!, offset) + 1;
    return text.slice(start, offset).match(/^[ \t]*/)![0];
  };
  const fresh = (value: unknown, indent: string, lead: number) =>
    layOut(value, indent || " ", lead).replaceAll("\n", lineEnd);

  function changed(node: JsonNode, old: unknown, value: unknown): string {
    if (isSame(old, value)) return source(node);
    const entries = Array.isArray(old) && Array.isArray(value)
      ? listEntries(old, value)
      : isPlainObject(old) && isPlainObject(value)
      ? objectEntries(keysOf(node, old), old, value)
      : undefined;
    if (entries && node.children!.length > 0) return container(node, old as object, entries);
    const indent = indentAt(node.offset);
    const comments = commentsIn(source(node)).map((comment) => comment + lineEnd + indent);
    return comments.join("") + fresh(value, indent, 12);
  }

  function container(node: JsonNode, old: object, entries: Entry[]): string {
    const children = node.children!, keys = node.type === "object" ? keysOf(node, old) : undefined;
    const { items, trailingComma, closing } = itemsOf(node, text);
    const indent = indentAt(children.at(-1)!.offset), newLine = lineEnd + indent;
    const onOwnLines = /[\r\n]/.test(items.at(-1)!.lead);
    const padding = items[0].lead === " " ? " " : "";
    let result = text[node.offset], inComment = false, next = 0;
    const put = (piece: string) => {
      if (piece === "") return;
      result += inComment && !/^[\r\n]/.test(piece) ? newLine + piece.trimStart() : piece;
      inComment = false;
    };
    const putComment = (piece: string) => {
      put(piece);
      inComment ||= commentsIn(piece).at(-1)?.startsWith("//") ?? false;
    };
    const dropUpTo = (end: number) => {
      for (; next < end; next++) {
        for (const comment of commentsIn(Object.values(items[next]).join("\n"))) {
          putComment((onOwnLines ? newLine : " ") + comment);
        }
      }
    };
    entries.forEach(({ from, key, value }, k) => {
      const comma = k < entries.length - 1 || trailingComma ? "," : "";
      const space = k === 0 ? padding : " ";
      if (from === undefined) {
        const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
        put((onOwnLines ? newLine : space) + label + fresh(value, indent, label.length) + comma);
        return;
      }
      dropUpTo(from);
      const { lead, gap, tail } = items[next++];
      const moved = (k === 0) !== (from === 0) && /^ ?$/.test(lead);
      const body = keys
        ? property(children[from], keys[from], old, key!, value)
        : changed(children[from], (old as unknown[])[from], value);
      put((moved ? space : lead) + body + gap + comma);
      putComment(tail);
    });
    dropUpTo(items.length);
    put(closing);
    return result;
  }

  function property(node: JsonNode, oldKey: string, old: object, key: string, value: unknown) {
    const [name, content] = node.children!;
    return (key === oldKey ? source(name) : JSON.stringify(key)) +
      text.slice(name.offset + name.length, content.offset) +
      changed(content, old[oldKey as keyof object], value);
  }

  const root = parseTree(text, [], { allowTrailingComma: true })!;
  const end = root.offset + root.length;
  return text.slice(0, root.offset) + changed(root, before, after) + text.slice(end);
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return a === b;
  return Array.isArray(a) === Array.isArray(b) && Object.keys(a).length === Object.keys(b).length &&
    Object.entries(a).every(([key, one]) => Object.hasOwn(b, key) && isSame(one, b[key as never]));
}

/** The keys of an object in the text's order, and in the letter case of `meaning`. */
function keysOf({ children }: JsonNode, meaning: object): string[] {
  return children!.map(({ children }) => {
    const key: string = children![0].value;
    if (Object.hasOwn(meaning, key)) return key;
    return Object.keys(meaning).find((one) => one.toLowerCase() === key.toLowerCase())!;
  });
}

function listEntries(old: unknown[], list: unknown[]): Entry[] {
  const shorter = Math.min(old.length, list.length);
  let ending = 0;
  while (ending < shorter && isSame(old.at(-1 - ending), list.at(-1 - ending))) ending++;
  return list.map((value, k) => {
    if (k >= list.length - ending) return { from: k + old.length - list.length, value };
    return { from: k < old.length - ending ? k : undefined, value };
  });
}

/** Old keys keep their order, and a new one follows the key that it follows in `object`. */
function objectEntries(keys: string[], old: object, object: Record<string, unknown>): Entry[] {
  const indices = new Map(keys.map((key, k) => [key, k]));
  const gone = new Set(keys.filter((key) => !Object.hasOwn(object, key)));
  const placed: { entry: Entry; place: number }[] = [];
  let place = -1;
  for (const [key, value] of Object.entries(object)) {
    // A key that takes the place of another, with its value, is that one renamed.
    const follower = keys[Math.floor(place) + 1];
    const renamed = !indices.has(key) && gone.has(follower) &&
      isSame(old[follower as keyof object], value) && gone.delete(follower);
    const from = indices.get(renamed ? follower : key);
    place = from ?? Math.floor(place) + 0.5;
    placed.push({ entry: { from, key, value }, place });
  }
  return placed.sort((a, b) => a.place - b.place).map(({ entry }) => entry);
}

/** Cuts up all the text between the brackets of a list or an object that is not empty. */
function itemsOf({ offset, length, children }: JsonNode, text: string) {
  const last = offset + length - 1;
  let start = offset + 1, trailingComma = false;
  const items = children!.map((child, k): Item => {
    const end = child.offset + child.length, lead = text.slice(start, child.offset);
    const between = text.slice(end, children![k + 1]?.offset ?? last);
    const comma = [...between.matchAll(TO_COMMA)].find(([found]) => found === ",")?.index;
    const rest = between.slice(comma === undefined ? 0 : comma + 1);
    const tail = rest.slice(
      0,
      [...rest.matchAll(TO_LINE_END)].find(([x]) => x[0] !== "/")?.index ?? 0,
    );
    trailingComma = comma !== undefined;
    start = end + between.length - rest.length + tail.length;
    return { lead, body: text.slice(child.offset, end), gap: between.slice(0, comma ?? 0), tail };
  });
  return { items, trailingComma, closing: text.slice(start, last + 1) };
}

function commentsIn(text: string): string[] {
  return text.match(STRING_OR_COMMENT)?.filter((found) => found[0] === "/") ?? [];
}
