import type { OptionDeclaration } from "../../protocol.ts";
import { h, iconButton, withCode } from "../dom.ts";
import type { Editor } from "../editor.ts";
import { type Measures, measuresOf } from "../measures.ts";
import {
  connect,
  downstreamOf,
  own,
  removeNode,
  renameNode,
  setOption,
  takesInput,
} from "../nodes.ts";
import { automaticOf } from "./automatic.ts";
import { showWorldFault } from "../world_fault.ts";
import { textField } from "./control.ts";
import { type OptionAccessor, optionRow, type Section } from "./row.ts";

const BIN = "M3 4.5h10M6.5 2.5h3M4.5 4.5l.5 9h6l.5-9M7 7v4M9 7v4";

/** These say how to run a job and not what it makes, so they belong on the command line. */
const RUN_OPTIONS = ["tile", "resume", "memory", "threads"];

/** By node, the options that cannot both be given, so that to set one unsets the other. */
const RIVALS: Record<string, Record<string, string>> = {
  curve: { points: "preset", preset: "points" },
};

/** The options that the saved view takes the place of. */
const PLACING = ["position", "target", "from", "pitch"];

const WORLD_TITLES: Record<string, string> = { for: "engine" };

/** The node that the panel is built for. Its name follows a rename, so that the controls can stay. */
interface Subject {
  name: string;
  readonly type: string;
}

const INPUT: OptionDeclaration = {
  kind: "terrain",
  summary: "",
  allowed: "a terrain",
  schema: {},
  required: true,
};

/** Sets up the panel. Returns a function that shows the selected node's tab, and may focus it. */
export function mountPanel(element: HTMLElement, editor: Editor): (focus: boolean) => void {
  let wantsWorld = false, shown: Subject | undefined, sections: Section[] = [];
  const body = h("div", { class: "body" });
  const tabs = ["Node", "World"].map((label, index) =>
    h("button", { onclick: () => turn(index === 1) }, label)
  );

  function turn(toWorld: boolean): void {
    wantsWorld = toWorld;
    refresh();
  }

  function refresh(): void {
    const name = wantsWorld ? undefined : editor.selected;
    const type = own(editor.document.nodes, name)?.type;
    if (sections.length === 0 || name !== shown?.name || type !== shown?.type) {
      const hadFocus = body.contains(document.activeElement);
      shown = name === undefined ? undefined : { name, type: type! };
      sections = shown ? nodeSections(editor, shown) : worldSections(editor);
      body.replaceChildren(...sections.map(({ element }) => element));
      body.scrollTop = 0;
      if (hadFocus) body.querySelector("input")?.focus();
    }
    for (const section of sections) section.refresh();
    tabs.forEach((tab, index) => tab.ariaPressed = String((index === 1) === (name === undefined)));
    showWorldFault(editor, tabs[1], name === undefined ? body : undefined);
    tabs[0].disabled = editor.selected === undefined;
  }

  element.append(h("div", { class: "tabs" }, ...tabs), body);
  editor.on("view", refresh);
  editor.on("diagnostics", refresh);
  refresh();
  return (focus) => {
    turn(false);
    const first = ["input", "select"].map((tag) =>
      body.querySelector<HTMLElement>(`.option ${tag}`)
    );
    if (focus) (first.find(Boolean) ?? body.querySelector("input"))?.focus();
  };
}

function worldSections(editor: Editor): Section[] {
  const { world, palettes } = editor.catalogue;
  const intro = h("header", {}, h("p", {}, "What all the nodes share."));
  const rows = Object.entries(world).filter(([key]) => !RUN_OPTIONS.includes(key))
    .map(([key, option]) =>
      optionRow(editor, {
        key,
        option,
        title: own(WORLD_TITLES, key),
        context: () => contextOf("world", key, option, measuresOf(editor.document)),
        read: () => editor.document.world?.[key],
        write(draft, value) {
          if (value === undefined) delete draft.world?.[key];
          else (draft.world ??= {})[key] = value;
        },
      }, { palettes, sources: () => [] })
    );
  return [{ element: intro, refresh() {} }, ...rows];
}

function nodeSections(editor: Editor, subject: Subject): Section[] {
  const node = () => editor.document.nodes[subject.name];
  const declaration = editor.declarationOf(node().type);
  const accessors = Object.entries(declaration?.options ?? {}).map((
    [key, option],
  ): OptionAccessor => ({
    key,
    option,
    context: () => ({
      ...contextOf(subject.type, key, option, measuresOf(editor.document, node().input)),
      preset: subject.type === "curve" ? String(node().options?.preset ?? "sine") : undefined,
    }),
    read: () => node().options?.[key],
    write(draft, value) {
      setOption(draft, subject.name, key, value);
      const rival = own(own(RIVALS, node().type), key);
      if (option.savedView && value) {
        for (const other of PLACING) setOption(draft, subject.name, other, undefined);
      }
      if (rival && value !== undefined) setOption(draft, subject.name, rival, undefined);
    },
  }));
  if (declaration && takesInput(declaration)) {
    accessors.unshift({
      key: "input",
      option: INPUT,
      read: () => node().input,
      write: (draft, from) =>
        connect(draft, subject.name, { key: "input" }, from as string | undefined),
    });
  }
  function sources(): string[] {
    const barred = downstreamOf(editor.document, subject.name);
    return Object.keys(editor.document.nodes).filter((other) => !barred.has(other));
  }
  const { palettes } = editor.catalogue;
  return [
    heading(editor, subject),
    ...accessors.map((accessor) => optionRow(editor, accessor, { palettes, sources })),
    diagnostics(editor, subject),
  ];
}

function contextOf(type: string, key: string, option: OptionDeclaration, measures: Measures) {
  return { measures, automatic: automaticOf(type, key, option, measures) };
}

function heading(editor: Editor, subject: Subject): Section {
  const { type } = subject;
  const { role, summary = "", details } = editor.declarationOf(type) ?? {};
  const complaint = h("p", { class: "fault", role: "alert" });
  const complain = (message = "") => complaint.textContent = message;
  const field = textField({ label: "Name of the node", complain }, (to) => {
    const { name } = subject;
    if (to === name || to === "") return;
    if (own(editor.document.nodes, to)) return "Another node has this name.";
    subject.name = to;
    editor.edit((draft) => {
      renameNode(draft, name, to);
      // It may have been selected only by being last, and a name of digits goes first.
      if (Object.keys(draft.nodes).at(-1) !== to) draft.view = { ...draft.view, node: to };
    });
  });
  // The second half of a double click lands on the next node's bin.
  const remove = ({ detail }: MouseEvent) =>
    detail < 2 && editor.edit((draft) => removeNode(draft, subject.name));
  const element = h(
    "header",
    { "data-role": role },
    h("div", { class: "name" }, field.element, iconButton("Delete the node", BIN, remove)),
    complaint,
    h("p", {}, h("b", {}, type), " ", ...withCode(summary)),
    details &&
      h("details", {}, h("summary", {}, "More about it"), h("p", {}, ...withCode(details))),
  );
  return { element, refresh: () => field.show(subject.name) };
}

/** At the foot, so that a report that comes or goes never moves a slider under the pointer. */
function diagnostics(editor: Editor, subject: Subject): Section {
  const element = h("footer", { role: "status" });
  return {
    element,
    refresh() {
      const fault = own(editor.faults, subject.name);
      const text = fault ?? own(editor.reports, subject.name)?.join("\n") ?? "";
      element.classList.toggle("fault", fault !== undefined);
      if (text !== element.textContent) element.textContent = text;
    },
  };
}
