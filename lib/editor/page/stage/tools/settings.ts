import type { OptionDeclaration } from "../../../protocol.ts";
import type { Editor } from "../../editor.ts";
import { own, setOption } from "../../nodes.ts";

/** The editor's gesture for changes that are ongoing. */
export const DRAG = "grip";

/** An option of the selected node. */
export interface Setting {
  key: string;
  option: OptionDeclaration;
  value: unknown;
  /** Changes that are `ongoing` are undone as one, until the editor's gesture ends. */
  set(value: unknown, ongoing?: boolean): void;
}

export function settingsOf(editor: Editor): Setting[] {
  const name = editor.selected, node = own(editor.document.nodes, name);
  return Object.entries(node && editor.declarationOf(node.type)?.options || {}).map((
    [key, option],
  ) => ({
    key,
    option,
    value: node!.options?.[key] ?? option.default,
    set: (value, ongoing) =>
      editor.edit((draft) => setOption(draft, name!, key, value), ongoing ? DRAG : undefined),
  }));
}

/** Whether the selected node has anything to draw or to drag. */
export function isDrawnOn(editor: Editor): boolean {
  return settingsOf(editor).some(({ option }) => option.kind === "shapes" || option.handle);
}
