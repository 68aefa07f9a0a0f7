import { h } from "./dom.ts";
import type { Editor } from "./editor.ts";
import type { FileSync } from "./file_sync.ts";
import type { Collision, Side } from "./merge.ts";

type Choice = [label: string, action: () => void];
type Notice = [text: string, ...choices: Choice[]];

/** Returns a function that updates the banner with the file's sync problem and its remedies. */
export function mountBanner(element: HTMLElement, editor: Editor, file: FileSync): () => void {
  let shown: string | undefined;
  return () => {
    const [text, ...choices] = noticeOf(editor, file) ?? [""];
    const { noServer, syncProblem } = file;
    const collisions = !noServer && syncProblem?.kind === "conflict" ? syncProblem.collisions : [];
    const command = noServer?.isReplaced === false &&
      `${file.command} --port ${location.port || 80}`;
    const state = JSON.stringify([text, collisions, command]);
    if (state === shown) return;
    const hadFocus = element.contains(document.activeElement);
    shown = state;
    element.hidden = !text;
    element.replaceChildren(
      h("p", {}, text),
      ...choices.map(([label, action]) => h("button", { onclick: once(action) }, label)),
      ...command ? [h("code", {}, command)] : [],
      ...collisions.length ? [h("ul", {}, ...collisions.map((one) => rowOf(one, file)))] : [],
    );
    if (hadFocus) element.querySelector<HTMLElement>("li button")?.focus();
  };
}

function noticeOf(editor: Editor, file: FileSync): Notice | undefined {
  const { name, syncProblem, noServer } = file;
  const saveCopy: Choice = ["Save mine as a copy", () => file.saveCopy()];
  if (noServer) {
    const remedy = noServer.isReplaced
      ? "Open the address that it has printed"
      : "Run this where you ran it before, and open its new address";
    return [
      `${noServer.message} ${remedy}: your unsaved edits will be there.`,
      ["Download the graph", () => download(editor, name)],
    ];
  }
  switch (syncProblem?.kind) {
    case "conflict":
      return [
        `${name} has changed on disk, and some of the changes collide with your edits. ` +
        "Choose which to keep; all the others are merged.",
        saveCopy,
      ];
    case "broken":
      return [
        `The file on disk cannot be read, and is left alone until it is mended: ${syncProblem.message}`,
        saveCopy,
      ];
    case "removed":
      return [`${name} is no longer on disk.`, ["Save it again", () => file.save()]];
    case "unsaved":
      return [
        `${name} was not saved: ${syncProblem.message}`,
        ["Try again", () => file.save()],
        ["Download the graph", () => download(editor, name)],
      ];
  }
  return draftNoticeOf(file);
}

function draftNoticeOf(file: FileSync): Notice | undefined {
  const { restored, waiting } = file, sentences: string[] = [], choices: Choice[] = [];
  const when = (time: Date) =>
    time.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" });
  if (restored && file.edited) {
    const nodes = file.editedNodes.map((name) => `“${name}”`);
    const named = nodes.length > 4 ? [...nodes.slice(0, 3), `${nodes.length - 3} more`] : nodes;
    const which = named.length > 0 ? ` They change ${named.join(", ")}.` : "";
    sentences.push(`Your unsaved edits of ${when(restored)} are back.${which}`);
    choices.push(["Discard them", () => file.discard()]);
  }
  if (waiting.length > 0) {
    const tabs = waiting.length > 1 ? `${waiting.length} other tabs` : "Another tab";
    sentences.push(`${tabs} left edits unsaved, on ${waiting.map(when).join(" and ")}.`);
    choices.push(["Open those in a new tab", () => open(location.href, "_blank", "noopener")]);
  }
  return sentences.length > 0 ? [sentences.join(" "), ...choices] : undefined;
}

function rowOf(collision: Collision, file: FileSync): HTMLElement {
  const button = (side: Side, verb: string) => {
    const text = `${verb}: ${collision[side]}`;
    const onclick = once(() => file.choose([collision], side));
    return h("button", { title: text, onclick }, text);
  };
  const { subject } = collision;
  const buttons = [button("mine", "Keep mine"), button("theirs", "Take theirs")];
  return h("li", { role: "group", "aria-label": subject }, h("span", {}, subject), ...buttons);
}

/** The second click of a double one would fall on whatever has taken the button's place. */
function once(action: () => void): (event: MouseEvent) => void {
  return ({ detail }) => void (detail < 2 && action());
}

/** Hands the graph to the browser, for when the server cannot save it. */
function download({ document }: Editor, name: string): void {
  const text = JSON.stringify(document, null, 2);
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  h("a", { href, download: name }).click();
}
