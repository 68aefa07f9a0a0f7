import { h } from "./dom.ts";

/** A dialog over the page, whose content can be replaced. */
export interface Dialog {
  /** Aborted once the dialog is closed, by whatever means. */
  closed: AbortSignal;
  /** `leave` labels the button that closes it, and the last harmless button gets the focus. */
  show(title: string, content: Node[], leave?: string, ...buttons: HTMLElement[]): void;
}

/**
 * A dialog's buttons give way to others, or to the page beneath. This keeps the rest of a double
 * click, and the repeats of a held Enter, from pressing what has taken the place of the first.
 */
export function ignoreSecondClicks(): void {
  const buttonOf = ({ target }: Event) => (target as Element).closest?.("button");
  const inDialog = ({ target }: Event) => !!(target as Element).closest?.("dialog");
  let first: { button: Element | null; inDialog: boolean } | undefined;
  function ignore(event: Event): void {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  function onMouse(event: MouseEvent): void {
    if (event.detail === 1) first = { button: buttonOf(event), inDialog: inDialog(event) };
    if (event.detail < 2 || !first || buttonOf(event) === first.button) return;
    if (first.inDialog || inDialog(event)) ignore(event);
  }
  for (const type of ["mousedown", "click", "dblclick"] as const) {
    addEventListener(type, onMouse, { capture: true });
  }
  addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && inDialog(event)) ignore(event);
  }, { capture: true });
}

export function openDialog(): Dialog {
  const closing = new AbortController();
  const dialog = h("dialog", { class: "dialog", "aria-labelledby": "dialog-title" });
  dialog.addEventListener("close", () => {
    dialog.remove();
    closing.abort();
  });
  document.body.append(dialog);
  dialog.showModal();
  return {
    closed: closing.signal,
    show(title, content, leave = "Close", ...buttons) {
      buttons.unshift(h("button", { onclick: () => dialog.close() }, leave));
      dialog.replaceChildren(
        h("h2", { id: "dialog-title" }, title),
        h("div", {}, ...content),
        h("footer", {}, ...buttons),
      );
      buttons.findLast((button) => !button.matches(".destructive"))!.focus();
    },
  };
}
