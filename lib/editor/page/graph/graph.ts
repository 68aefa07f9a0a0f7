import type { GraphDocument } from "../../protocol.ts";
import { fetchFileNames } from "../api.ts";
import { ARROWS, drag, h, icon, iconButton } from "../dom.ts";
import type { Editor } from "../editor.ts";
import { removeNode, takesInput } from "../nodes.ts";
import { addWithDefaults, freshFile } from "./adding.ts";
import { Board } from "./board.ts";
import { BOX, type Point } from "./layout.ts";
import { Viewport } from "./viewport.ts";
import { openMenu } from "./menu.ts";
import { dragWire, SLACK } from "./wiring.ts";

const NUDGE = 16;
const ZOOM_STEP = 1.25;

/** What the graph needs from the rest of the page. */
export interface GraphCallbacks {
  graphName(): string;
  /** Shows the selected node's options, and moves the focus there if asked. */
  showOptions(focus: boolean): void;
}

/** Sets up the graph editor, and returns functions that open its menu and focus it. */
export function mountGraph(
  element: HTMLElement,
  editor: Editor,
  { graphName, showOptions }: GraphCallbacks,
): { add(): void; focus(): void } {
  const board = new Board(editor);
  const empty = h("p", { class: "empty muted" }, "Right-click or press A to add a node.");
  const container = h("div", { class: "frame", tabindex: -1 }, board.content, empty);
  const viewport = new Viewport(container, board.content);
  let wantsAll = false, framed = "";
  const focus = (how = {}) =>
    (board.boxOf(editor.selected) ?? container).focus({ preventScroll: true, ...how });

  /** A large graph stays readable around the selected node, until the user asks to see it all. */
  function frame(): void {
    const at = board.places.get(editor.selected!);
    if (!at || !viewport.fitted) return;
    viewport.fit(board.bounds, wantsAll ? undefined : [at[0] + BOX.width / 2, at[1] + BOX.head]);
  }

  function fit(): void {
    wantsAll = viewport.fitted = true;
    frame();
  }

  function draw(): void {
    const { activeElement } = document, hadFocus = container.contains(activeElement);
    // While the bounds stay, as after a rename, the boxes must not move from under the pointer.
    const bounds = board.draw() ? JSON.stringify(board.bounds) : framed;
    if (bounds !== framed) frame();
    framed = bounds;
    empty.hidden = board.places.size > 0;
    if (hadFocus && activeElement !== board.boxOf(editor.selected)) focus();
  }

  function select(name: string): void {
    if (name !== editor.selected) editor.setView({ node: name });
    showOptions(false);
  }

  function reveal(): void {
    const box = board.boxOf(editor.selected);
    if (box) viewport.reveal(box);
    focus();
  }

  /** Once one box is placed by hand, they all stay where they are. */
  function place(draft: GraphDocument, name: string, [x, y]: Point): void {
    const boxes = Object.fromEntries([...board.places, [name, [Math.round(x), Math.round(y)]]]);
    draft.view = { ...draft.view, boxes };
    viewport.fitted = false;
  }

  function add(pointer?: MouseEvent): void {
    const { left, top } = container.getBoundingClientRect();
    const at = pointer && viewport.pointOf(pointer), { boxes } = editor.view;
    const corner: Point = pointer ? [pointer.x, pointer.y] : [left + 10, top - 200];
    let onDisk: string[] | undefined;
    const listing = fetchFileNames().then((names) => onDisk = names);
    openMenu(editor.catalogue.families, corner, async (node, branch) => {
      const gesture = crypto.randomUUID();
      editor.edit((draft) => {
        const after = editor.selected;
        const name = addWithDefaults(draft, node, {
          after,
          branch,
          graphName: graphName(),
          onDisk,
        });
        if (at && boxes && !takesInput(node)) place(draft, name, at);
      }, gesture);
      showOptions(false);
      reveal();
      if (onDisk || node.role !== "output") return;
      // An edit must not wait for the folder's names, so a file that turns out to be taken is changed.
      const guessed = editor.document.nodes[editor.selected!].options?.file;
      const names = await listing,
        isTaken = (name: string) => name.toLowerCase() === String(guessed).toLowerCase();
      if (!names.some(isTaken)) return;
      editor.edit((draft) => {
        const added = Object.values(draft.nodes).find(({ type, options }) =>
          type === node.name && options?.file === guessed
        );
        if (added) added.options!.file = freshFile(draft, node, { graphName: graphName(), onDisk });
      }, gesture);
    });
  }

  function dragBox(press: PointerEvent, name: string): void {
    const [x, y] = board.places.get(name)!, [x0, y0] = viewport.pointOf(press);
    let moved = false;
    drag(press, (event) => {
      moved ||= Math.hypot(event.x - press.x, event.y - press.y) > SLACK;
      const [x1, y1] = viewport.pointOf(event);
      if (moved) editor.edit((draft) => place(draft, name, [x + x1 - x0, y + y1 - y0]), "box");
    }, () => editor.endGesture());
  }

  function pan(last: PointerEvent): void {
    drag(last, (event) => {
      viewport.pan(event.x - last.x, event.y - last.y);
      last = event;
    });
  }

  function step(name: string, [right, down]: Point, moving: boolean): void {
    const [x, y] = board.places.get(name)!;
    const to: Point = [x + right * NUDGE, y + down * NUDGE];
    if (moving) editor.edit((draft) => place(draft, name, to), "box");
    else select(nearest(board.places, [x, y], [right, down]) ?? name);
    reveal();
  }

  container.addEventListener("pointerdown", (press) => {
    // A field that is being typed in commits first, and a new name in it replaces the boxes.
    (document.activeElement as HTMLElement | null)?.blur();
    const hit = board.hitTest(document.elementFromPoint(press.x, press.y));
    if (hit && !hit.port && !hit.outlet && press.button !== 1) select(hit.name);
    focus({ focusVisible: false });
    if (press.button === 2) return;
    if (!hit || press.button === 1) pan(press);
    else if (hit.port || hit.outlet) dragWire(press, hit, { editor, board, viewport });
    else dragBox(press, hit.name);
  });
  container.addEventListener("mousedown", (event) => event.preventDefault());
  container.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    // Where the menu opens on the press, the release must not count as a click outside it.
    if (event.buttons === 0) add(event);
    else addEventListener("pointerup", () => setTimeout(() => add(event)), { once: true });
  });
  container.addEventListener("wheel", (event) => {
    event.preventDefault();
    viewport.zoomBy(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)), event);
  }, { passive: false });
  container.addEventListener("keydown", (event) => {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event, name = editor.selected;
    if (ctrlKey || metaKey || altKey || name === undefined) return;
    if (key in ARROWS) step(name, ARROWS[key], shiftKey);
    else if (key === "Delete" || key === "Backspace") {
      if (!event.repeat) editor.edit((draft) => removeNode(draft, name));
    } else if (key === " ") select(board.hitTest(event.target)?.name ?? name);
    else if (key === "Enter") showOptions(true);
    else if (key === "+" || key === "=") viewport.zoomBy(ZOOM_STEP);
    else if (key === "-") viewport.zoomBy(1 / ZOOM_STEP);
    else if (key.toLowerCase() === "f") fit();
    else return;
    event.preventDefault();
    event.stopPropagation();
  });

  container.addEventListener("keyup", ({ key }) => key in ARROWS && editor.endGesture());

  const tools = h(
    "div",
    { class: "tools" },
    h(
      "button",
      { onclick: () => add(), title: "Add a node (A)" },
      icon("M8 3v10M3 8h10"),
      "Add node",
    ),
    iconButton("Fit the graph", "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4", fit),
    iconButton(
      "Tidy the boxes",
      "M1.5 3h5v4h-5zM9.5 3h5v4h-5zM9.5 10h5v4h-5zM6.5 5h3M4 7v5h5.5",
      () => {
        editor.edit((draft) => void delete draft.view?.boxes);
        fit();
      },
    ),
  );
  element.append(tools, container);
  editor.on("view", draw);
  editor.on("diagnostics", () => board.showDiagnostics());
  new ResizeObserver(frame).observe(container);
  draw();
  return { add, focus: reveal };
}

/** The next box in a direction. One that is straight ahead counts as nearer. */
function nearest(places: Map<string, Point>, [x, y]: Point, [right, down]: Point) {
  let best: string | undefined, least = Infinity;
  for (const [name, [left, top]] of places) {
    const ahead = (left - x) * right + (top - y) * down;
    const cost = ahead + 3 * Math.abs((left - x) * down + (top - y) * right);
    if (ahead > 0 && cost < least) [best, least] = [name, cost];
  }
  return best;
}
