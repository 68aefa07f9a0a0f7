import { extname } from "node:path";
import { DrumlinError } from "../errors.ts";

/** Loads the editor. Its path is no literal, or every command would fetch it and its packages. */
export async function loadEditor() {
  if ((await Deno.permissions.request({ name: "net", host: "127.0.0.1" })).state !== "granted") {
    throw new DrumlinError("view: Deno lacks the permission to serve the editor; run it with -RWN");
  }
  const url = new URL(`../view/view${extname(new URL(import.meta.url).pathname)}`, import.meta.url);
  return await import(url.href) as typeof import("../view/view.ts");
}
