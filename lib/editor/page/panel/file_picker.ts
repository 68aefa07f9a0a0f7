import type { InputKind, ReadableReply } from "../../protocol.ts";
import { call } from "../api.ts";
import { h } from "../dom.ts";
import { chooseButton, copyIn } from "../upload.ts";
import { type Binding, type Control, textField, textOf } from "./control.ts";

const WORDS = { heights: "heightmaps", shapes: "files of shapes" };

/** A field for a file's name or pattern, a list of the folder's files, and a button to add one. */
export function filePicker(binding: Binding, kind: InputKind): Control {
  const { label, option, set, complain } = binding;
  const field = textField(binding, (text) => set(text || option.default));
  field.element.placeholder = "a name or a pattern";
  const choose = chooseButton("Copy in…", `Copy in ${WORDS[kind]}`, async (files) => {
    const copies = await copyIn(files), fitting = copies.find((copy) => copy.kind === kind);
    if (fitting) set(fitting.name);
    else if (copies.length > 0) complain(`It was copied, but this takes ${WORDS[kind]}.`);
  });
  const list = fileList(`Pick ${label} from the folder`, kind, set);
  return {
    element: h(
      "div",
      { class: "stack" },
      field.element,
      h("div", { class: "file-row" }, list.element, choose),
    ),
    show(value) {
      field.show(textOf(value));
      list.show(value);
    },
  };
}

/** The folder's files of one kind. They are listed again whenever the user comes near. */
export function fileList(label: string, kind: InputKind, pick: (name: string) => void): Control {
  let names: string[] = [], listed = "", chosen: unknown;
  const element = h("select", {
    "aria-label": label,
    onchange: () => pick(names[element.selectedIndex - 1]),
    onfocus: refresh,
    onpointerenter: refresh,
  }, h("option", {}, "From the folder…"));

  function show(value: unknown): void {
    chosen = value;
    element.selectedIndex = names.indexOf(value as string) + 1;
  }

  async function refresh(): Promise<void> {
    // The banner tells of a server that has stopped.
    const reply: ReadableReply | undefined = await call("readable").then((one) => one.json())
      .catch(() => undefined);
    if (!reply || listed === JSON.stringify(reply)) return;
    [names, listed] = [reply[kind], JSON.stringify(reply)];
    const note = (text: string) => h("option", { disabled: true }, text);
    element.replaceChildren(
      note(names.length > 0 ? "From the folder…" : `No ${WORDS[kind]} in the folder`),
      ...names.map((name) => h("option", {}, name)),
      ...reply.partial ? [note("The folder has more than are listed")] : [],
    );
    show(chosen);
  }

  refresh();
  return { element, show };
}
