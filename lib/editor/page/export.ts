import type { CommandReply, ExportEvent } from "../protocol.ts";
import { ApiError, call, fetchFileNames, received } from "./api.ts";
import { h } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { addWithDefaults } from "./graph/adding.ts";
import { isOutput, upstreamOf } from "./nodes.ts";
import { type Dialog, openDialog } from "./dialog.ts";

/** Runs the graph's outputs at full size. A graph that has none is offered one. */
export async function exportGraph(editor: Editor, graphName: string): Promise<void> {
  const dialog = openDialog();
  if (Object.values(editor.document.nodes).some(isOutput)) return void run(editor, dialog);
  if (editor.selected === undefined) {
    return dialog.show("Nothing to export", [h("p", {}, "The graph has no nodes yet.")]);
  }
  const addOptions = { after: editor.selected, graphName, onDisk: await fetchFileNames() };
  const draft = structuredClone(editor.document);
  const write = editor.declarationOf("write")!;
  const name = addWithDefaults(draft, write, addOptions), { options } = draft.nodes[name];
  const offer =
    `A write node after “${editor.selected}” would save its heights as ${options?.file}.`;
  const onclick = () => {
    editor.edit((draft) => void addWithDefaults(draft, write, addOptions));
    run(editor, dialog);
  };
  const accept = h("button", { class: "primary", onclick }, "Add it and export");
  dialog.show("The graph has no output", [h("p", {}, offer)], "Cancel", accept);
}

/** Puts the command line on the clipboard, and shows it. */
export async function copyCommand(editor: Editor): Promise<void> {
  const dialog = openDialog();
  try {
    const reply = await call("command", { document: editor.document });
    const { command, needsSave }: CommandReply = await reply.json();
    const title = await navigator.clipboard.writeText(command)
      .then(() => "Copied the command", () => "The browser did not allow copying this command");
    const caveat = "This graph fits in no one line, so the command runs its file. Save it first.";
    const notes = needsSave ? [h("p", {}, caveat)] : [];
    dialog.show(title, [h("pre", { tabindex: 0 }, command), ...notes]);
  } catch (error) {
    fail("There is no command for this graph", error as Error, dialog);
  }
}

async function run(editor: Editor, dialog: Dialog, replaceInputs = false): Promise<void> {
  const { document, inputChanges, knownFaults } = editor;
  const bar = h("progress", { "aria-label": "Progress" });
  const step = h("p", { class: "muted" }, "Starting");
  dialog.show("Exporting at full size", [bar, step], "Cancel");
  try {
    const reply = await call("export", { document, replaceInputs }, dialog.closed);
    for await (const event of eventsOf(reply)) {
      if ("error" in event) throw new ApiError(reply.status, event);
      if ("wouldReplace" in event) return askToReplace(event.wouldReplace, editor, dialog);
      if ("done" in event) {
        const outputs = Object.keys(document.nodes).filter((one) => isOutput(document.nodes[one]));
        for (const output of outputs) knownFaults.delete(upstreamOf(document, output));
        editor.showFaults();
        return dialog.show("Exported", [h("pre", { tabindex: 0 }, event.lines.join("\n"))]);
      }
      bar.value = event.fraction;
      step.textContent = event.step;
    }
    throw new Error("The server stopped before the export was done.");
  } catch (error) {
    if (error instanceof ApiError) knownFaults.add(error, { document, inputChanges });
    editor.showFaults();
    if (!dialog.closed.aborted) fail("The export failed", error as Error, dialog);
  }
}

function askToReplace(names: string[], editor: Editor, dialog: Dialog): void {
  const warning = `The graph reads ${names.map((name) => `“${name}”`).join(" and ")}, and also ` +
    "writes there. The old heights would be lost for good, and the graph would then start from " +
    "its own result. To keep them, give the output another file name.";
  const onclick = () => run(editor, dialog, true);
  const replace = h("button", { class: "destructive", onclick }, "Replace and export");
  dialog.show("Replace the graph's own input?", [h("p", {}, warning)], "Cancel", replace);
}

function fail(title: string, error: Error, dialog: Dialog): void {
  dialog.show(title, [h("p", { class: "fault" }, error.message)]);
}

async function* eventsOf(reply: Response): AsyncGenerator<ExportEvent> {
  const reader = reply.body!.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let read; !(read = await received(reader.read())).done;) {
    const lines = (rest + read.value).split("\n");
    rest = lines.pop()!;
    yield* lines.map((line) => JSON.parse(line));
  }
}
