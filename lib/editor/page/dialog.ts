import { h } from "./dom.ts";

/** A dialog over the page, whose content can be replaced. */
export interface Dialog {
  /** Aborted once the dialog is closed, by whatever means. */
  closed: AbortSignal;
  /** `leave` labels the button that closes it, and the last button gets the focus. */
  show(title: string, content: Node[], leave?: string, ...buttons: HTMLElement[]): void;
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
      buttons.at(-1)!.focus();
    },
  };
}
