import { h, takesText } from "./dom.ts";
import { openDialog } from "./dialog.ts";

/** What the bar's buttons and the keys do. */
export type Actions = Record<
  "save" | "undo" | "redo" | "export" | "command" | "add" | "graph" | "keys",
  () => void
>;

const CONTROL = navigator.platform.startsWith("Mac") ? "⌘" : "Ctrl";

const KEYS: Record<string, [keys: string[], effect: string][]> = {
  "Anywhere": [
    [[`${CONTROL} S`], "Save"],
    [[`${CONTROL} Z`, `${CONTROL} Shift Z`], "Undo, redo"],
    [[`${CONTROL} E`], "Export"],
    [["A"], "Add a node"],
    [["G"], "Go to the graph"],
    [["?"], "Show these keys"],
  ],
  "On the terrain": [
    [["Arrows", "+", "-"], "Move the camera or the brush, and zoom"],
    [["Space"], "Paint, or add a point while drawing"],
    [["Enter", "Backspace", "Esc"], "End a shape, take a point back, cancel"],
    [["N", "Shift N"], "Select the next or last shape, point or handle; arrows move it"],
    [["I", "Delete"], "Insert a point, remove what is selected"],
  ],
  "In the graph": [
    [["Arrows"], "Select the next node; with Shift, move it"],
    [["Enter", "Esc"], "Go to its options and wires, and come back"],
    [["Delete"], "Delete it and close the gap"],
    [["+", "-", "F"], "Zoom in, zoom out, fit"],
  ],
};

export function showKeys(): void {
  const parts = Object.entries(KEYS).flatMap(([place, rows]) => [
    h("h3", { class: "muted" }, place),
    h(
      "dl",
      {},
      ...rows.flatMap(([keys, effect]) => [
        h("dt", {}, ...keys.flatMap((key) => [h("kbd", {}, key), " "])),
        h("dd", {}, effect),
      ]),
    ),
  ]);
  openDialog().show("Keys", parts);
}

export function listenForKeys(actions: Actions): void {
  addEventListener("keydown", (event) => {
    const name = actionOf(event);
    if (!name || event.defaultPrevented) return;
    event.preventDefault();
    if (event.repeat && name !== "undo" && name !== "redo") return;
    // A field commits when it loses the focus, and a save must include what was typed.
    if (takesText(event.target)) {
      event.target.blur();
      event.target.focus();
    }
    actions[name]();
  });
}

function actionOf(event: KeyboardEvent): keyof Actions | undefined {
  const key = event.key?.toLowerCase(), target = event.target as Element;
  const control = (event.ctrlKey || event.metaKey) && !event.altKey;
  if (control && key === "s") return "save";
  if (event.altKey || document.querySelector("dialog[open]")) return undefined;
  if (control && key === "e") return "export";
  if (control) {
    // While a field is being typed in, the browser handles undo.
    if (takesText(target) && target.value !== target.defaultValue) return undefined;
    return key === "y" ? "redo" : key !== "z" ? undefined : event.shiftKey ? "redo" : "undo";
  }
  if (key === "escape" && target.closest("#panel")) return "graph";
  if (takesText(target) || target.closest("select")) return undefined;
  return ({ "a": "add", "g": "graph", "?": "keys" } as const)[key as "a"];
}
