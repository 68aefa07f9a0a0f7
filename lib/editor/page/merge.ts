// The three-way merge of two graphs that come from one, by node, option, shape and stroke.

import { isSame } from "../../core/same.ts";
import type { GraphDocument, GraphNode } from "../protocol.ts";
import { namesOf, type Snapshot, withNames } from "./identity.ts";
import { areItemLists, mergeLists } from "./merge_lists.ts";
import { connect, defined, downstreamOf, own, portsOf, removeNode } from "./nodes.ts";

export type Side = "mine" | "theirs";

/** One thing that both sides have changed, each in its own way. */
export interface Collision {
  /** Tells what it is about, whatever the nodes are called. */
  key: string;
  /** The same, and what each side has, in words. */
  subject: string;
  mine: string;
  theirs: string;
}

/** A graph whose nodes are called by their ids, and their names. */
interface ById extends GraphDocument {
  names: Record<string, string>;
}

/** How many characters a question shows on each side of a difference. */
const CONTEXT = 14;

type Fields = Record<string, unknown>;
type Choose = (collision: Collision) => Side;

/** The graph with both sides' changes. `choose` settles each collision. The view is mine. */
export function merge(old: Snapshot, ours: Snapshot, others: Snapshot, choose: Choose): Snapshot {
  const [base, mine, theirs] = [old, ours, others].map((snapshot): ById => ({
    ...withNames(snapshot.document, snapshot.ids),
    names: namesOf(snapshot),
  }));
  const known = { ...base.names, ...theirs.names, ...mine.names };
  const inWords = (value: unknown) =>
    JSON.stringify(value, (_, one) => typeof one === "string" ? own(known, one) ?? one : one) ??
      "not set";

  function value<T>(key: string, subject: string, [was, a, b]: T[]): T {
    if (isSame(was, b) || isSame(a, b)) return a;
    if (isSame(was, a)) return b;
    const chosen = <U>(key: string, a: U, b: U) =>
      choose({ key, subject, ...whereDifferent(inWords(a), inWords(b)) }) === "mine" ? a : b;
    const lists: unknown[] = [was, a, b];
    if (!areItemLists(lists)) return chosen(key, a, b);
    return mergeLists(lists, (start, a, b) => chosen(`${key} ${start}`, a, b)) as T;
  }

  function fields(owner: string, label: string, sides: (Fields | undefined)[]): Fields | undefined {
    const entries = Object.keys({ ...sides[2], ...sides[1] }).map((key) => {
      const word = key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
      return [key, value(`${owner} ${key}`, `${word} of ${label}`, sides.map((x) => own(x, key)))];
    }).filter(([, one]) => one !== undefined);
    return entries.length > 0 || sides[2] ? Object.fromEntries(entries) : undefined;
  }

  const deleted = settleDeletions(base, mine, theirs, inWords, choose);
  const sides = [base, mine, theirs], names: Record<string, string> = {};
  const nodes: Record<string, GraphNode> = {},
    boxes: Record<string, readonly [number, number]> = {};
  for (const id of orderOf(mine, theirs).filter((id) => !deleted.includes(id))) {
    const all = sides.map((side) => side.nodes[id]), label = `“${known[id]}”`;
    names[id] = value(`name ${id}`, `the name of ${label}`, sides.map((side) => side.names[id]));
    nodes[id] = defined({
      type: (all[1] ?? all[2]).type,
      input: value(`input ${id}`, `input of ${label}`, all.map((node) => node?.input)),
      options: fields(id, label, all.map((node) => node?.options)),
    });
    // Where a box lies is not worth a question.
    const [was, here, there] = sides.map((side) => side.view?.boxes?.[id]);
    const box = isSame(was, here) ? there : here;
    if (box) boxes[id] = box;
  }
  // Boxes that name no node stay as the file has them.
  const spare = Object.entries(theirs.view?.boxes ?? {}).filter(([key]) => !own(known, key));
  const placed = { ...Object.fromEntries(spare), ...boxes };
  const document = defined({
    ...others.document,
    world: fields("world", "the world", sides.map((side) => side.world)),
    nodes,
    view: defined({
      ...theirs.view,
      ...mine.view,
      boxes: Object.keys(placed).length > 0 ? placed : theirs.view?.boxes && {},
    }),
  });
  // Whatever still reads a deleted node is rewired as deleting it in the page would.
  for (const id of deleted) nodes[id] = mine.nodes[id] ?? theirs.nodes[id] ?? base.nodes[id];
  settleCycles(document, { mine, theirs }, inWords, choose);
  for (const id of deleted) removeNode(document, id);

  makeDistinct(names, theirs.names);
  const ids = Object.fromEntries(Object.entries(names).map(([id, name]) => [name, id]));
  return { document: withNames(document, names), ids };
}

/** Two long texts, without most of what they start and end with in common. */
function whereDifferent(a: string, b: string): Record<Side, string> {
  const shorter = Math.min(a.length, b.length);
  let start = 0, end = 0;
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  const [mine, theirs] = [a, b].map((text) => {
    if (end > 2 * CONTEXT) text = `${text.slice(0, CONTEXT - end)}…`;
    return start > 2 * CONTEXT ? `…${text.slice(start - CONTEXT)}` : text;
  });
  return { mine, theirs };
}

/** Gives the nodes that stay deleted. One that is to be kept is put back in the side that lacks it. */
function settleDeletions(
  base: ById,
  mine: ById,
  theirs: ById,
  inWords: (value: unknown) => string,
  choose: Choose,
): string[] {
  const missing = Object.keys(base.nodes).filter((id) => !mine.nodes[id] || !theirs.nodes[id]);
  const kept = missing.filter((id) => {
    const side = mine.nodes[id] ? "mine" : "theirs", keeper = { mine, theirs }[side];
    const changes = keeper.nodes[id] ? changesTo(id, base, keeper, inWords) : [];
    if (changes.length === 0) return false;
    const words = { mine: "deleted", theirs: "deleted", [side]: changes.join(", ") };
    return choose({ key: id, subject: `“${base.names[id]}”`, ...words }) === side;
  });
  for (const id of kept) putBack(id, base, mine.nodes[id] ? theirs : mine);
  return missing.filter((id) => !kept.includes(id));
}

/** What a side has done with a node, in words. To wire another to it counts too. */
function changesTo(id: string, base: ById, side: ById, inWords: (value: unknown) => string) {
  const [before, after] = [base, side].map(({ nodes, names }): Fields => ({
    ...nodes[id].options,
    input: nodes[id].input,
    "named": names[id],
  }));
  const changed = Object.keys({ ...before, ...after }).filter((x) => !isSame(before[x], after[x]));
  const readers = Object.keys(side.nodes).filter((reader) =>
    portsOf(side.nodes[reader]).some(({ key, from }) =>
      from === id &&
      !(base.nodes[reader] &&
        portsOf(base.nodes[reader]).some((x) => x.key === key && x.from === id))
    )
  );
  return [
    ...changed.map((key) => `${key} ${inWords(after[key])}`),
    ...readers.map((reader) => `read by ${inWords(reader)}`),
  ];
}

/** Undoes a deletion, and the closing of the gap that it left. */
function putBack(id: string, base: ById, side: ById): void {
  const upstream = new Set<string | undefined>([id]);
  for (const one of upstream) upstream.add(own(base.nodes, one)?.input);
  for (const [reader, node] of Object.entries(side.nodes)) {
    for (const port of base.nodes[reader] ? portsOf(base.nodes[reader]) : []) {
      const now = portsOf(node).find(({ key, index }) => key === port.key && index === port.index);
      if (port.from !== id || (own(side.nodes, now?.from) && !upstream.has(now!.from))) continue;
      connect(side, reader, port, id);
    }
  }
  side.nodes[id] = structuredClone(base.nodes[id]);
  side.names[id] = base.names[id];
}

/** Wires from both sides may close a cycle. Its nodes then get the wires of one side. */
function settleCycles(
  document: GraphDocument,
  sides: Record<Side, ById>,
  inWords: (value: unknown) => string,
  choose: Choose,
): void {
  const wiresOf = ({ nodes }: GraphDocument, id: string) =>
    portsOf(nodes[id]).filter(({ from }) => from !== undefined);
  const disputed = new Set(
    Object.keys(sides.mine.nodes).filter((id) =>
      sides.theirs.nodes[id] && !isSame(wiresOf(sides.mine, id), wiresOf(sides.theirs, id))
    ),
  );
  let side: Side | undefined;
  for (;;) {
    const looped = [...disputed].filter((id) => {
      const below = downstreamOf(document, id);
      return wiresOf(document, id).some(({ from }) => below.has(from!));
    });
    if (looped.length === 0) return;
    const [mine, theirs] = [sides.mine, sides.theirs].map((one) =>
      looped.map((id) => {
        const sources = wiresOf(one, id).map(({ from }) => inWords(from));
        return `${inWords(id)} reads ${sources.join(" and ") || "nothing"}`;
      }).join(", ")
    );
    side ??= choose({ key: "cycle", subject: "wires that would form a cycle", mine, theirs });
    for (const id of looped) {
      disputed.delete(id);
      for (const port of wiresOf(document, id).reverse()) connect(document, id, port);
      for (const port of wiresOf(sides[side], id)) connect(document, id, port, port.from);
    }
  }
}

/** Their nodes, with each that only I have after the one that it follows in mine. */
function orderOf(mine: ById, theirs: ById): string[] {
  const order = Object.keys(theirs.nodes);
  Object.keys(mine.nodes).forEach((id, k, ids) => {
    if (!theirs.nodes[id]) order.splice(order.indexOf(ids[k - 1]) + 1, 0, id);
  });
  return order;
}

/** Where two nodes have come to one name, the file's keeps it, and the other gets a number. */
function makeDistinct(names: Record<string, string>, inFile: Record<string, string>): void {
  const ids = Object.keys(names), wanted = new Set(Object.values(names));
  const taken = new Set(ids.filter((id) => names[id] === inFile[id]).map((id) => names[id]));
  for (const id of ids.filter((id) => names[id] !== inFile[id])) {
    const stem = names[id];
    if (taken.has(stem)) {
      for (let count = 2; wanted.has(names[id]); count++) names[id] = `${stem}-${count}`;
    }
    taken.add(names[id]);
    wanted.add(names[id]);
  }
}
