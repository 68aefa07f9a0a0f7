import { h } from "./dom.ts";

/** A dialog over the page, whose content can be replaced. */
export interface Sheet {
  /** Aborted once the dialog is closed, by whatever means. */
  closed: AbortSignal;
  /** `leave` labels the button that closes it, and the last button gets the focus. */
  show(title: string, content: Node[], leave?: string, ...buttons: HTMLElement[]): void;
}

export function openSheet(): Sheet {
  const closing = new AbortController();
  const dialog = h("dialog", { class: "sheet", "aria-labelledby": "sheet-title" });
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
        h("h2", { id: "sheet-title" }, title),
        h("div", {}, ...content),
        h("footer", {}, ...buttons),
      );
      buttons.at(-1)!.focus();
    },
  };
}
