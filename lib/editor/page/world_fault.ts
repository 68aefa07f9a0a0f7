import { h } from "./dom.ts";
import type { Editor } from "./editor.ts";

const note = h("p", { class: "fault world-fault", role: "alert" });

/** Marks the World tab while the world has a fault and, if `body` is open, says it at its option. */
export function showWorldFault({ checked }: Editor, tab: HTMLElement, body?: HTMLElement): void {
  const { message = "", option } = checked.world ?? {};
  tab.classList.toggle("at-fault", message !== "");
  tab.title = message;
  if (!body || !message) return note.remove();
  const place = body.querySelector(`#option-${option}`)?.closest(".option") ??
    body.querySelector("header")!;
  const text = message.replace(/^world: /, "");
  if (note.textContent !== text) note.textContent = text;
  if (note.parentElement === place) return;
  place.append(note);
  // The option may lie below the fold, but one that is being set must not move away.
  if (!body.contains(document.activeElement)) note.scrollIntoView({ block: "nearest" });
}
