import type { Upload, UploadReply } from "../protocol.ts";
import { NoServerError, send } from "./api.ts";
import { openDialog } from "./dialog.ts";
import { h } from "./dom.ts";

/** How long copying may take before a dialog tells of it, in milliseconds. */
const PATIENCE = 400;

let outputs = (): string[] => [];

/** Tells this file what the graph is going to write, so that no copy gets such a name. */
export function useOutputs(names: () => string[]): void {
  outputs = names;
}

/** A button that asks for files of this machine. */
export function chooseButton(
  text: string,
  label: string,
  take: (files: File[]) => void,
): HTMLButtonElement {
  function onclick(): void {
    const input = h("input", { type: "file", multiple: true });
    input.addEventListener("change", () => take([...input.files!]));
    input.click();
  }
  return h("button", { "aria-label": label, title: label, onclick }, text);
}

/** Copies files into the graph's folder. If that fails, it tells the user why and gives none. */
export async function copyIn(files: File[]): Promise<UploadReply> {
  const cancelling = new AbortController();
  let close = () => {};
  const timer = setTimeout(() => {
    const dialog = openDialog(), bar = h("progress", { "aria-label": "Progress" });
    dialog.show("Copying into the graph's folder", [bar], "Cancel");
    dialog.closed.addEventListener("abort", () => cancelling.abort());
    close = () => bar.closest("dialog")!.close();
  }, PATIENCE);
  try {
    const listed = await Promise.all(files.map(described));
    const line = `${JSON.stringify({ files: listed, taken: outputs() } satisfies Upload)}\n`;
    // A browser sends a whole body before it reads the refusal.
    await put("uploadable", new Blob([line]), cancelling.signal);
    return await (await put("upload", new Blob([line, ...files]), cancelling.signal)).json();
  } catch (error) {
    // A browser fails in the same way for both.
    const why = error instanceof NoServerError && !error.isReplaced
      ? "The file cannot be read, or the server has stopped."
      : (error as Error).message;
    if (!cancelling.signal.aborted) tell("Nothing was copied", why);
    return [];
  } finally {
    clearTimeout(timer);
    close();
  }
}

/** Shows a few words in a dialog. */
export function tell(title: string, text: string): void {
  openDialog().show(title, [h("p", {}, text)]);
}

function put(name: string, body: Blob, signal: AbortSignal): Promise<Response> {
  return send(name, { method: "PUT", body, signal });
}

/** A `.json` may be a graph, GeoJSON or a raw file's sidecar, so its start has to tell. */
async function described(file: File): Promise<Upload["files"][0]> {
  const { name, size } = file;
  const start = /\.jsonc?$/i.test(name) ? await file.slice(0, 2 ** 16).text() : "";
  if (/"version"\s*:/.test(start) && /"nodes"\s*:\s*\{/.test(start)) {
    throw new Error(
      `“${name}” is a graph, and the editor opens one from the command line, so that its files ` +
        "are found beside it. Stop the editor, and start view with that file's path.",
    );
  }
  const isShapes = /"(features|geometry|coordinates)"\s*:/.test(start);
  return { name: isShapes ? name.replace(/\.\w+$/, ".geojson") : name, size };
}
