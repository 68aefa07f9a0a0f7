import type { GraphDocument, UploadReply } from "../protocol.ts";
import type { Editor } from "./editor.ts";
import { addNode, isOutput, own, setOption } from "./nodes.ts";
import { copyIn, tell, useOutputs } from "./upload.ts";

/** Takes the files that are dropped anywhere on the page. */
export function mountDropping(editor: Editor): void {
  useOutputs(() =>
    Object.values(editor.document.nodes).filter(isOutput)
      .map(({ options }) => String(options?.file).replace(/^\.\//, ""))
  );
  const listen = (type: "dragover" | "dragleave" | "drop", then?: (files: File[]) => void) =>
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      // The browser would leave the page to show the file.
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      then?.([...event.dataTransfer.files]);
    });
  listen("dragover");
  listen("dragleave");
  listen("drop", (files) => openFiles(editor, files));
}

/** Copies files into the graph's folder, and puts them to use. */
export async function openFiles(editor: Editor, files: File[]): Promise<void> {
  const { selected } = editor;
  useFiles(editor, await copyIn(files), selected);
}

/** Each heightmap gets a `read` node. Shapes go to the node that was `selected`, if it takes any. */
export function useFiles(editor: Editor, files: UploadReply, selected?: string): void {
  const named = (wanted: string) => files.flatMap(({ name, kind }) => kind === wanted ? name : []);
  const node = own(editor.document.nodes, selected), shapes = named("shapes");
  const options = Object.entries(editor.declarationOf(node?.type ?? "")?.options ?? {});
  const [key] = options.find(([, { kind }]) => kind === "shapes") ?? [];
  editor.edit((draft) => {
    if (key && shapes.length > 0) setOption(draft, selected!, key, shapes.shift());
    for (const name of named("heights")) {
      draft.view = { ...draft.view, node: readerOf(draft, name, selected) };
    }
  });
  if (shapes.length === 0) return;
  tell(
    "Copied into the graph's folder",
    `No node uses ${shapes.map((name) => `“${name}”`).join(" or ")} yet. Select or add one ` +
      "that takes shapes, such as raise, road or clip, and pick the file there.",
  );
}

/** A selected `read` that waits for a file, or else a new one. */
function readerOf(draft: GraphDocument, file: string, selected?: string): string {
  const node = own(draft.nodes, selected);
  if (node?.type !== "read" || node.options?.file) return addNode(draft, "read", { file });
  setOption(draft, selected!, "file", file);
  return selected!;
}
