// A graph file knows a node only by its name. The page also gives each an id, which outlives a
// rename, so that comments and other people's changes stay with the node that they belong to.

import { isSame } from "../../core/same.ts";
import type { GraphDocument, GraphNode } from "../protocol.ts";
import { connect, own, portsOf } from "./nodes.ts";

/** A graph, and the id of each of its nodes by name. */
export interface Snapshot {
  document: GraphDocument;
  ids: Record<string, string>;
}

/** Gives each node the id that `known` has for it, or else a new one. */
export function snapshotOf(
  document: GraphDocument,
  known: (name: string) => string | undefined = () => undefined,
): Snapshot {
  const ids = Object.keys(document.nodes).map((name) => [name, known(name) ?? crypto.randomUUID()]);
  return { document, ids: Object.fromEntries(ids) };
}

/** Changes a copy. A node is followed as an object or, if that is replaced, by its name. */
export function edited(old: Snapshot, change: (draft: GraphDocument) => void): Snapshot {
  const draft = structuredClone(old.document), objects = new Map(Object.entries(draft.nodes));
  const ids = new Map([...objects].map(([name, node]) => [node, old.ids[name]]));
  change(draft);
  const kept = new Set(Object.values(draft.nodes));
  return snapshotOf(draft, (name) => {
    const node = draft.nodes[name], id = ids.get(node), before = objects.get(name);
    ids.delete(node);
    return id ?? (before?.type === node.type && !kept.has(before) ? old.ids[name] : undefined);
  });
}

/** Finds the nodes of `base` in a file that someone else has edited, even under other names. */
export function recognized(document: GraphDocument, base: Snapshot, mine: Snapshot): Snapshot {
  const [before, after] = [base.document.nodes, document.nodes];
  const stays = (name: string) => own(before, name)?.type === own(after, name)?.type;
  const found = new Map(Object.keys(after).filter(stays).map((name) => [name, base.ids[name]]));
  const [gone, added] = [before, after].map((nodes) => Object.keys(nodes).filter((x) => !stays(x)));
  const taken = new Set(found.values());
  const match = (name: string, id: string) => {
    if (found.has(name) || taken.has(id)) return false;
    return found.set(name, id), taken.add(id), true;
  };

  // A renamed node may tell which its neighbour is, so they are matched one at a time.
  for (let more = gone.length > 0 && added.length > 0; more;) {
    const [old, now] = [
      factsOf(base.document, base.ids),
      factsOf(document, Object.fromEntries(found)),
    ];
    const pairs = gone.flatMap((from) =>
      added.filter((to) => after[to].type === before[from].type)
        .map((to) => ({ from, to, share: shareOf(old.get(from)!, now.get(to)!) }))
    );
    // A bare new node shares all of its few facts, so their number counts first.
    const countOf = ({ to, share }: (typeof pairs)[number]) =>
      Math.round(share * now.get(to)!.size);
    more = pairs.filter(({ share }) => share >= 0.5)
      .sort((a, b) => countOf(b) - countOf(a) || b.share - a.share)
      .some(({ from, to }) => match(to, base.ids[from]));
  }
  // Both sides may have added the very same node.
  for (const name of added) {
    if (isSame(own(mine.document.nodes, name), after[name])) match(name, mine.ids[name]);
  }
  return snapshotOf(document, (name) => found.get(name));
}

/** A copy with all the nodes renamed at once, in the wires and the view too. */
export function withNames(document: GraphDocument, names: Record<string, string>): GraphDocument {
  const copy = structuredClone(document), { view } = copy;
  const renamed = <T>(record: Record<string, T>) =>
    Object.fromEntries(Object.entries(record).map(([key, one]) => [own(names, key) ?? key, one]));
  for (const [name, node] of Object.entries(copy.nodes)) {
    for (const port of portsOf(node)) {
      const from = own(names, port.from);
      if (from !== undefined) connect(copy, name, port, from);
    }
  }
  copy.nodes = renamed(copy.nodes);
  if (view?.boxes) view.boxes = renamed(view.boxes);
  if (view?.node !== undefined) view.node = own(names, view.node) ?? view.node;
  return copy;
}

/** The name of each node by its id. */
export function namesOf({ ids }: Snapshot): Record<string, string> {
  return Object.fromEntries(Object.entries(ids).map(([name, id]) => [id, name]));
}

/** Whether two graphs have the same world, nodes and boxes. The rest of the view does not count. */
export function isSameGraph(a: GraphDocument, b: GraphDocument): boolean {
  const contentOf = (
    { world = {}, nodes, view }: GraphDocument,
  ) => [world, nodes, view?.boxes ?? {}];
  return isSame(contentOf(a), contentOf(b));
}

/** For each node, what tells it from others: its options, and its wires to nodes that have ids. */
function factsOf({ nodes }: GraphDocument, ids: Record<string, string>): Map<string, Set<string>> {
  const settingsOf = (node: GraphNode) =>
    Object.entries(node.options ?? {}).filter(([key]) => !portsOf(node).some((x) => x.key === key));
  const facts = new Map(
    Object.entries(nodes).map(([name, node]) => {
      return [name, new Set([node.type, ...settingsOf(node).map((one) => JSON.stringify(one))])];
    }),
  );
  for (const [name, node] of Object.entries(nodes)) {
    for (const { key, from } of portsOf(node)) {
      if (own(ids, from)) facts.get(name)!.add(`${key} from ${ids[from!]}`);
      if (own(ids, name)) facts.get(from!)?.add(`${key} of ${ids[name]}`);
    }
  }
  return facts;
}

/** The share of the second set that the first has too. */
function shareOf(known: Set<string>, facts: Set<string>): number {
  return [...facts].filter((fact) => known.has(fact)).length / facts.size;
}
