import { h } from "./dom.ts";
import type { FileSync } from "./file_sync.ts";

type Notice = [text: string, ...choices: [label: string, action: () => void][]];

/** Returns a function that updates the banner with the file's sync problem and its remedies. */
export function mountBanner(element: HTMLElement, file: FileSync): () => void {
  let shown: unknown;
  return () => {
    const state = file.connected && file.syncProblem;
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

function noticeOf(file: FileSync): Notice | undefined {
  const { name, syncProblem } = file;
  const saveCopy: Notice[1] = ["Save mine as a copy", () => file.save(true)];
  if (!file.connected) {
    return [
      "The editor's server has stopped, so nothing can be shown or saved. Your graph is still here.",
      ["Download the graph", () => file.download()],
    ];
  }
  switch (syncProblem?.kind) {
    case "conflict":
      return [
        `${name} has changed on disk, and you have unsaved edits. ` +
        "If you load theirs, Undo brings yours back.",
        saveCopy,
        ["Load theirs", () => file.load(syncProblem.theirs)],
      ];
    case "broken":
      return [
        `The file on disk cannot be read, and is left alone until it is mended: ${syncProblem.message}`,
        saveCopy,
      ];
    case "removed":
      return [`${name} is no longer on disk.`, ["Save it again", () => file.save()]];
    case "unsaved":
      return [`${name} was not saved: ${syncProblem.message}`, ["Try again", () => file.save()]];
  }
}
