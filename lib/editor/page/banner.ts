import { h } from "./dom.ts";
import type { OpenFile } from "./file.ts";

type Notice = [text: string, ...choices: [label: string, action: () => void][]];

/** Returns what shows a file's trouble in a banner, with the ways out of it. */
export function mountBanner(element: HTMLElement, file: OpenFile): () => void {
  let shown: unknown;
  return () => {
    const state = file.connected && file.trouble;
    if (state === shown) return;
    shown = state;
    const [text, ...choices] = noticeOf(file) ?? [""];
    element.hidden = !text;
    element.replaceChildren(
      h("p", {}, text),
      ...choices.map(([label, onclick]) => h("button", { onclick }, label)),
    );
  };
}

function noticeOf(file: OpenFile): Notice | undefined {
  const { name, trouble } = file;
  const saveCopy: Notice[1] = ["Save mine as a copy", () => file.save(true)];
  if (!file.connected) {
    return [
      "The editor's server has stopped, so nothing can be shown or saved. Your graph is still here.",
      ["Download the graph", () => file.download()],
    ];
  }
  switch (trouble?.kind) {
    case "conflict":
      return [
        `${name} has changed on disk, and you have unsaved edits. ` +
        "If you load theirs, Undo brings yours back.",
        saveCopy,
        ["Load theirs", () => file.load(trouble.theirs)],
      ];
    case "broken":
      return [
        `The file on disk cannot be read, and is left alone until it is mended: ${trouble.message}`,
        saveCopy,
      ];
    case "removed":
      return [`${name} is no longer on disk.`, ["Save it again", () => file.save()]];
    case "unsaved":
      return [`${name} was not saved: ${trouble.message}`, ["Try again", () => file.save()]];
  }
}
