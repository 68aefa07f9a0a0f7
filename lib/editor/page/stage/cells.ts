import type { GraphDocument } from "../../protocol.ts";
import type { Editor } from "../editor.ts";
import { own } from "../nodes.ts";

/** A key that two nodes share if they are sure to have the same cells, whatever their heights. */
export function cellsKeyOf(
  editor: Editor,
  name: string | undefined,
  document: GraphDocument = editor.document,
): string {
  const { world, nodes } = document, seen = new Set<string>();
  const key: unknown[] = [world?.size, world?.cell, world?.resolution];
  while (name !== undefined && !seen.has(name)) {
    seen.add(name);
    const node = own(nodes, name), role = node && editor.declarationOf(node.type)?.role;
    if (role === "generator") key.push(name);
    else if (role !== "filter" && role !== "output") key.push(node?.type, node?.options);
    name = node?.input;
  }
  return JSON.stringify(key);
}
