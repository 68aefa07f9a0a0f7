import type { GraphDocument, GraphNode } from "../../protocol.ts";
import { COLUMN, own, portsOf, readersOf } from "../nodes.ts";

export type Point = readonly [x: number, y: number];

/** A box's measures in pixels, which graph.css also has. Under a box is room for its report. */
export const BOX = { width: 136, head: 26, row: 18, foot: 3, below: 34 };

export function heightOf(node: GraphNode): number {
  const rows = portsOf(node).filter(({ key }) => key !== "input").length;
  return BOX.head + Math.max(1, rows) * BOX.row + BOX.foot;
}

/** Where each box is: where the view says, or else laid out so that it covers no other. */
export function placesOf(document: GraphDocument): Map<string, Point> {
  const { nodes, view } = document, tidy = layOut(document);
  const places = new Map<string, Point>();
  for (const name of tidy.keys()) {
    const at = own(view?.boxes, name);
    if (Array.isArray(at) && [at[0], at[1]].every(Number.isFinite)) places.set(name, at as never);
  }
  if (places.size === 0) return tidy;
  for (const [name, fallback] of tidy) {
    if (places.has(name)) continue;
    const input = places.get(nodes[name].input!);
    let [x, y] = input ? [input[0] + COLUMN, input[1]] : fallback;
    const column = [...places].filter(([, [left]]) => Math.abs(left - x) < BOX.width);
    for (const [other, [, top]] of column.sort(([, a], [, b]) => a[1] - b[1])) {
      if (y + heightOf(nodes[name]) + BOX.below > top) {
        y = Math.max(y, top + heightOf(nodes[other]) + BOX.below);
      }
    }
    places.set(name, [x, y]);
  }
  return places;
}

/** Wires run left to right, and each chain of inputs lies on one line, the main one at the top. */
function layOut(document: GraphDocument): Map<string, Point> {
  const { nodes } = document, readers = readersOf(document);
  const inputsOf = (name: string) =>
    portsOf(nodes[name]).flatMap(({ from }) => readers.has(from!) ? [from!] : []);
  const columns = columnsOf(readers, inputsOf);
  const places = new Map<string, Point>();
  const floors: number[] = [];

  // A stack of chains' last nodes, each with the column that its wire goes on to and its least top.
  const ends = [...readers.keys()].filter((name) => readers.get(name)!.length === 0);
  const waiting = [...ends, ...readers.keys()].reverse()
    .map((name): [string, number, number] => [name, columns.get(name)! + 1, 0]);
  while (waiting.length > 0) {
    const [last, until, least] = waiting.pop()!;
    if (places.has(last)) continue;
    const chain = new Set([last]);
    let from = 0, top = least;
    for (const name of chain) {
      const [input] = inputsOf(name);
      from = columns.get(name)!;
      if (places.has(input)) top = Math.max(top, places.get(input)![1]);
      else if (columns.get(input)! < from) chain.add(input);
    }
    top = Math.max(top, ...floors.slice(from, until).filter(Boolean));
    floors.length = Math.max(floors.length, until);
    floors.fill(top + BOX.head + BOX.below, from, until);
    for (const name of chain) {
      const column = columns.get(name)!;
      places.set(name, [column * COLUMN, top]);
      floors[column] = top + heightOf(nodes[name]) + BOX.below;
      for (const other of inputsOf(name).slice(1).reverse()) waiting.push([other, column, top]);
    }
  }
  return new Map([...places].sort(([, a], [, b]) => a[0] - b[0]));
}

/** Each node is as near to its first reader as it can be, and an end is next to its inputs. */
function columnsOf(readers: Map<string, string[]>, inputsOf: (name: string) => string[]) {
  const columns = new Map(readers.keys().map((name) => [name, 0]));
  const unmet = new Map(readers.keys().map((name) => [name, inputsOf(name).length]));
  const order = [...readers.keys()].filter((name) => unmet.get(name) === 0);
  for (const name of order) {
    for (const reader of readers.get(name)!) {
      columns.set(reader, Math.max(columns.get(reader)!, columns.get(name)! + 1));
      unmet.set(reader, unmet.get(reader)! - 1);
      if (unmet.get(reader) === 0) order.push(reader);
    }
  }
  for (const name of order.reverse()) {
    const next = readers.get(name)!.map((reader) => columns.get(reader)!);
    if (next.length > 0) columns.set(name, Math.min(...next) - 1);
  }
  return columns;
}
