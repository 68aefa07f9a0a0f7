import { isSame } from "../core/same.ts";
import { isPlainObject } from "../core/options/option.ts";
import { type JsonNode, parseTree } from "./json.ts";
import { closestTo, matchItems } from "./list_match.ts";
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

/** A member of an object with its comments, to be put back later. Its body starts after its key. */
export interface Member extends Item {
  /** The key before it. */
  follows: string | null;
  /** Whether it came right under a heading, which stays when it goes. */
  headed: boolean;
}

/** A member that an object is to have: the key that it has now, or else the text that it once had. */
export interface Wanted {
  value: unknown;
  from?: string;
  member?: Member;
}

/** An item with comments that has been taken out of the list under `key`. */
export interface Removed {
  key: string;
  value: unknown;
  item: Member;
}

/** An item to write: one that is there, with its new body, or one from elsewhere, or a new one. */
type Piece =
  | { from: number; body: string }
  | { item: Member }
  | { key?: string; value: unknown };

const MOST_REMOVED = 200;

const COMMENT = String.raw`//[^\r\n]*|/\*[^]*?\*/`;
const STRING_OR_COMMENT = new RegExp(String.raw`"[^"\\]*(?:\\.[^"\\]*)*"|${COMMENT}`, "g");
const TO_COMMA = new RegExp(String.raw`${COMMENT}|,`, "g");
const TO_BLANK_LINE = new RegExp(String.raw`${COMMENT}|(?:\r\n|\r(?!\n)|\n)[ \t]*(?=[\r\n])`, "g");
const TO_LINE_END = new RegExp(String.raw`${COMMENT}|[\r\n]`, "g");

/**
 * Changes JSON text that means `before` so that it means `after`, and touches only what differs.
 * Keys in the text may have another letter case. The comments of a removed member stay. Those of a
 * list's item go with it into `removed`, and come back from there when it does.
 * jsonc-parser's own `modify` removes the comments beside an item, so only its tree is used.
 */
export function rewrite(
  text: string,
  before: unknown,
  after: unknown,
  removed: Removed[] = [],
): string {
  // A list that goes or comes whole is empty in between, so that its items are handled one by one.
  const isBack = (key: string, list: unknown[]) =>
    list.some((value) => findRemoved(removed, key, value));
  for (const next of [emptied(before, after, () => true), emptied(after, before, isBack), after]) {
    if (!isSame(before, next)) text = rewriteOnce(text, before, next, removed);
    before = next;
  }
  removed.splice(0, removed.length - MOST_REMOVED);
  return text;
}

/** A copy of `value` with no items in those lists that `other` lacks and that pass the test. */
function emptied(
  value: unknown,
  other: unknown,
  test: (key: string, list: unknown[]) => boolean,
  key = "",
): unknown {
  if (Array.isArray(value)) return other === undefined && test(key, value) ? [] : value;
  if (!isPlainObject(value)) return value;
  const others = new Map(Object.entries(other ?? {}));
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => [key, emptied(one, others.get(key), test, key)]),
  );
}

function findRemoved(removed: Removed[], key: string, value: unknown): Removed | undefined {
  const candidates = removed.filter((one) => one.key === key);
  return candidates[closestTo(value, candidates.map((one) => one.value))];
}

function rewriteOnce(text: string, before: unknown, after: unknown, removed: Removed[]): string {
  const source = ({ offset, length }: JsonNode) => text.slice(offset, offset + length);

  function changed(node: JsonNode, old: unknown, value: unknown, name = ""): string {
    if (isSame(old, value)) return source(node);
    if (Array.isArray(old) && Array.isArray(value)) return changedList(node, old, value, name);
    const children = node.children!, keys = isPlainObject(old) ? keysOf(node, old) : undefined;
    const entries = keys && isPlainObject(value)
      ? inOrder(keys, Object.entries(value).map(([key, value]) => ({ key, was: key, value })))
      : undefined;
    if (!entries || children.length === 0) return anew(node, value);
    const pieces = entries.map(({ from, key, value }): Piece => {
      if (from === undefined) return { key, value };
      const child = children[from], was = (old as Record<string, unknown>)[key];
      const content = child.children![1];
      return {
        from,
        body: text.slice(child.offset, content.offset) + changed(content, was, value, key),
      };
    });
    return joined(text, node, pieces, (item) => Object.values(item).join("\n"));
  }

  function changedList(node: JsonNode, old: unknown[], list: unknown[], key: string): string {
    const sources = matchItems(old, list), staying = new Set(sources);
    const pieces = list.map((value, k): Piece => {
      const from = sources[k];
      if (from !== undefined) {
        return { from, body: changed(node.children![from], old[from], value, key) };
      }
      const found = findRemoved(removed, key, value);
      if (!found) return { value };
      removed.splice(removed.indexOf(found), 1);
      return { item: { ...found.item, body: rewrite(found.item.body, found.value, value) } };
    });
    if (old.length === 0 && pieces.every((piece) => "value" in piece)) return anew(node, list);
    itemsOf(node, text).items.forEach((whole, k) => {
      if (staying.has(k)) return;
      const [heading, lead] = splitLead(whole.lead), { body, gap, tail } = whole;
      if (commentsIn([lead, body, gap, tail].join("\n")).length === 0) return;
      const item = { ...whole, lead, follows: null, headed: heading !== "" };
      removed.push({ key, value: old[k], item });
    });
    return joined(text, node, pieces);
  }

  function anew(node: JsonNode, value: unknown): string {
    const indent = indentAt(text, node.offset), newLine = lineEndOf(text) + indent;
    const comments = commentsIn(source(node)).map((comment) => comment + newLine);
    return comments.join("") + fresh(text, value, indent, 12);
  }

  const root = parseTree(text, [], { allowTrailingComma: true })!;
  return replaced(text, root, changed(root, before, after));
}

/** The members of the object at a path of lower-case keys. */
export function membersOf(text: string, path: string[]): Map<string, Member> {
  const node = objectAt(text, path);
  if (!node?.children?.length) return new Map();
  const names = node.children!.map(({ children }) => children![0]);
  return new Map(
    itemsOf(node, text).items.map((item, k) => {
      const [heading, lead] = splitLead(item.lead), body = item.body.slice(names[k].length);
      const follows = names[k - 1]?.value ?? null;
      return [names[k].value, { ...item, lead, body, follows, headed: heading !== "" }];
    }),
  );
}

/**
 * Renames, adds and removes the members of the object at a path, and leaves their values to
 * `rewrite`. A member takes its own comments along: those in it, right above it and beside it.
 */
export function rearrange(text: string, path: string[], wanted: Map<string, Wanted>): string {
  const node = objectAt(text, path);
  if (!node) return text;
  const names = node.children!.map(({ children }) => children![0]);
  const keys: string[] = names.map(({ value }) => value), present = new Set(keys);
  const isSettled = keys.length === wanted.size &&
    keys.every((key) => wanted.get(key)?.from === key);
  if (isSettled || (keys.length === 0 && ![...wanted.values()].some(({ member }) => member))) {
    return text;
  }
  const entries = [...wanted].map(([key, { from, member, value }]) => {
    const was = present.has(from!) ? from : undefined;
    return { key, was, value, member: was === undefined ? member : undefined };
  });
  const pieces = inOrder(keys, entries).map(({ from, key, value, member }): Piece => {
    const label = JSON.stringify(key);
    if (from === undefined) {
      return member ? { item: { ...member, body: label + member.body } } : { key, value };
    }
    const { offset, length } = node.children![from];
    const body = key === keys[from]
      ? text.slice(offset, offset + length)
      : label + text.slice(offset + names[from].length, offset + length);
    return { from, body };
  });
  return replaced(text, node, joined(text, node, pieces));
}

/**
 * The text of a list or an object that has these pieces. Of a removed item, the comments stay that
 * a blank line sets apart from it, or all those that `keptOf` gives.
 */
function joined(text: string, node: JsonNode, pieces: Piece[], keptOf?: (item: Item) => string) {
  const { opening, items, trailingComma, closing } = itemsOf(node, text);
  const indent = indentAt(text, (node.children!.at(-1) ?? node).offset);
  const newLine = lineEndOf(text) + indent;
  const onOwnLines = /[\r\n]/.test(items.at(-1)?.lead ?? closing);
  const padding = items[0]?.lead === " " ? " " : "";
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
      if (!keptOf) put(splitLead(items[next].lead)[0]);
      for (const comment of commentsIn(keptOf?.(items[next]) ?? "")) {
        putComment((onOwnLines ? newLine : " ") + comment);
      }
    }
  };
  putComment(opening);
  pieces.forEach((piece, k) => {
    const comma = k < pieces.length - 1 || trailingComma ? "," : "";
    const space = k === 0 ? padding : " ";
    if ("value" in piece) {
      const label = piece.key === undefined ? "" : `${JSON.stringify(piece.key)}: `;
      const body = label + fresh(text, piece.value, indent, label.length);
      return put((onOwnLines ? newLine : space) + body + comma);
    }
    if ("from" in piece) dropUpTo(piece.from);
    else if (piece.item.headed && items[next]) {
      const [heading, lead] = splitLead(items[next].lead);
      put(heading);
      items[next].lead = lead;
    }
    const { lead, body, gap, tail } = "item" in piece ? piece.item : { ...items[next++], ...piece };
    const moved = ("item" in piece || (k === 0) !== (piece.from === 0)) && /^ ?$/.test(lead);
    put((moved ? space : lead) + body + gap + comma);
    putComment(tail);
  });
  dropUpTo(items.length);
  put(closing);
  return result;
}

/** The keys of an object in the text's order, and in the letter case of `meaning`. */
function keysOf({ children }: JsonNode, meaning: object): string[] {
  return children!.map(({ children }) => {
    const key: string = children![0].value;
    if (Object.hasOwn(meaning, key)) return key;
    return Object.keys(meaning).find((one) => one.toLowerCase() === key.toLowerCase())!;
  });
}

/**
 * Gives each entry the index `from` of the key that it `was`. Those keep their order. Any other
 * follows the key that it once followed, or else the entry before it.
 */
function inOrder<T extends { key: string; was?: string; member?: Member }>(
  keys: string[],
  entries: T[],
): (T & { from?: number })[] {
  const indices = new Map<unknown, number>(keys.map((key, k) => [key, k]));
  const places = new Map<unknown, number>([[null, -1], ...indices]);
  let place = -1;
  return entries.map((entry) => {
    const from = indices.get(entry.was);
    place = from ?? Math.floor(places.get(entry.member?.follows) ?? place) + 0.5;
    if (!places.has(entry.key)) places.set(entry.key, place);
    return { ...entry, from, place };
  }).sort((a, b) => a.place - b.place);
}

/** Cuts up all the text between the brackets of a list or an object. */
function itemsOf({ offset, length, children }: JsonNode, text: string) {
  const last = offset + length - 1;
  const opening = restOfLine(text.slice(offset + 1, children![0]?.offset ?? last)) ?? "";
  let start = offset + 1 + opening.length, trailingComma = false;
  const items = children!.map((child, k): Item => {
    const end = child.offset + child.length, lead = text.slice(start, child.offset);
    const following = children![k + 1], between = text.slice(end, following?.offset ?? last);
    const comma = [...between.matchAll(TO_COMMA)].find(([found]) => found === ",")?.index;
    const rest = between.slice(comma === undefined ? 0 : comma + 1);
    const tail = restOfLine(rest) ?? (following ? "" : rest.trimEnd());
    trailingComma = comma !== undefined;
    start = end + between.length - rest.length + tail.length;
    return { lead, body: text.slice(child.offset, end), gap: between.slice(0, comma ?? 0), tail };
  });
  return { opening, items, trailingComma, closing: text.slice(start, last + 1) };
}

/** Spaces and comments up to the end of their line, if they reach it. */
function restOfLine(text: string): string | undefined {
  const end = [...text.matchAll(TO_LINE_END)].find(([found]) => found[0] !== "/");
  return end && text.slice(0, end.index);
}

/** Cuts an item's lead after any comments that a blank line sets apart from it, such as a heading. */
function splitLead(lead: string): [apart: string, own: string] {
  const blank = [...lead.matchAll(TO_BLANK_LINE)].findLast(([found]) => found[0] !== "/");
  const apart = blank ? lead.slice(0, blank.index + blank[0].length) : "";
  return commentsIn(apart).length > 0 ? [apart, lead.slice(apart.length)] : ["", lead];
}

function objectAt(text: string, path: string[]): JsonNode | undefined {
  let node = parseTree(text, [], { allowTrailingComma: true });
  for (const key of path) {
    node = node?.children?.find(({ children }) => children![0].value.toLowerCase() === key)
      ?.children?.[1];
    if (node?.type !== "object") return undefined;
  }
  return node;
}

function replaced(text: string, { offset, length }: JsonNode, by: string): string {
  return text.slice(0, offset) + by + text.slice(offset + length);
}

function fresh(text: string, value: unknown, indent: string, lead: number): string {
  return layOut(value, indent || " ", lead).replaceAll("\n", lineEndOf(text));
}

function lineEndOf(text: string): string {
  return text.match(/\r\n|\r|\n/)?.[0] ?? "\n";
}

function indentAt(text: string, offset: number): string {
  const start = text.lastIndexOf(lineEndOf(text).at(-1)!, offset) + 1;
  return text.slice(start, offset).match(/^[ \t]*/)![0];
}

function commentsIn(text: string): string[] {
  return text.match(STRING_OR_COMMENT)?.filter((found) => found[0] === "/") ?? [];
}
