import { drag } from "../dom.ts";
import type { Editor } from "../editor.ts";
import { connect, downstreamOf, meaningOf, meaningTakenBy, portsOf, upstreamOf } from "../nodes.ts";
import { type Board, type HitTarget, same } from "./board.ts";
import type { Viewport } from "./viewport.ts";

/** A press that moves less than this many pixels is a click. */
export const SLACK = 4;

/** Drags a wire: a new one from an outlet or a free port, or the end of one off its port. */
export function dragWire(
  press: PointerEvent,
  start: HitTarget,
  { editor, board, viewport }: { editor: Editor; board: Board; viewport: Viewport },
): void {
  const graph = editor.document, names = Object.keys(graph.nodes);
  const from = start.outlet ? start.name : names.find((name) => name === start.port!.from);
  const barred = from === undefined ? downstreamOf(graph, start.name) : upstreamOf(graph, from);
  let moved = false;

  drag(press, (event) => {
    moved ||= Math.hypot(event.x - press.x, event.y - press.y) > SLACK;
    if (!moved || editor.document.nodes !== graph.nodes) return;
    const pointer = viewport.pointOf(event);
    if (from !== undefined) board.showLoose([board.endOf(from), pointer], start, barred);
    else board.showLoose([pointer, board.endOf(start.name, start.port)], start, barred);
  }, (event) => {
    board.showLoose();
    if (!moved || event.type !== "pointerup" || editor.document.nodes !== graph.nodes) return;
    const end = board.hitTest(document.elementFromPoint(event.x, event.y));
    if (end && barred.has(end.name)) return;
    if (from === undefined) {
      if (end) editor.edit((draft) => connect(draft, start.name, start.port!, end.name));
      return;
    }
    // A wire that is dropped on a box takes a free port: one that is meant for it, if there is one.
    const ports = end ? portsOf(graph.nodes[end.name]) : [];
    const free = ports.filter((one) => one.from === undefined);
    const meant = free.filter((one) => meaningTakenBy(one) === meaningOf(graph, from));
    const port = end?.port ?? (free[0]?.key === "input" ? free : meant)[0] ?? free[0] ?? ports[0];
    if (end && (!port || (end.name === start.name && (!end.port || same(port, start.port))))) {
      return;
    }
    editor.edit((draft) => {
      if (end) connect(draft, end.name, port, from);
      if (start.port) connect(draft, start.name, start.port);
    });
  });
}
