import { h, iconButton, takesText } from "./dom.ts";
import type { Editor } from "./editor.ts";
import type { FileSync } from "./file_sync.ts";
import type { Actions } from "./keys.ts";

const MESSAGE_MS = 4000;

const ICONS = {
  undo: "M5.5 3 2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  keys: "M1.5 4h13v8.5h-13zM4 6.8h.1M6.6 6.8h.1M9.3 6.8h.1M11.9 6.8h.1M5 10h6",
};

/** Commits what is being typed. If a field refuses its text, goes to it and says so. */
export function refusalInFields(): string | undefined {
  const focused = document.activeElement;
  if (takesText(focused)) {
    focused.blur();
    focused.focus();
  }
  const field = [...document.querySelectorAll<HTMLElement>("[aria-invalid=true]")]
    .find((one) => one.checkVisibility());
  field?.focus();
  return field && `Not saved: correct “${field.ariaLabel}”, or press Esc to leave it as it was`;
}

/** Fills the top bar. Returns a function that updates it, and briefly shows any message. */
export function mountBar(
  element: HTMLElement,
  editor: Editor,
  file: FileSync,
  actions: Actions,
): (message?: string) => void {
  const name = h("h1"), mark = h("span", { class: "unsaved" }, "Unsaved");
  const status = h("span", { role: "status" });
  const undo = iconButton("Undo", ICONS.undo, actions.undo);
  const redo = iconButton("Redo", ICONS.redo, actions.redo);
  let timer: ReturnType<typeof setTimeout> | undefined;
  element.append(
    h("img", { src: "icon.svg", alt: "" }),
    h("span", { class: "brand" }, "Drumlin"),
    name,
    mark,
    status,
    undo,
    redo,
    iconButton("Keys", ICONS.keys, actions.keys),
    h("button", { onclick: actions.command }, "Copy command"),
    h("button", { onclick: actions.save }, "Save"),
    h("button", { class: "primary", onclick: actions.export }, "Export"),
  );
  // "Saved" stops being true with the next edit.
  editor.on("graph", () => status.textContent = "");
  return (message) => {
    mark.hidden = !file.edited && !file.isNew;
    name.textContent = file.name;
    document.title = `${mark.hidden ? "" : "• "}${file.name} – Drumlin`;
    // Not `disabled`, which would drop the focus at the last step.
    undo.ariaDisabled = String(!editor.canUndo);
    redo.ariaDisabled = String(!editor.canRedo);
    if (!message) return;
    status.textContent = message;
    clearTimeout(timer);
    timer = setTimeout(() => status.textContent = "", MESSAGE_MS);
  };
}
