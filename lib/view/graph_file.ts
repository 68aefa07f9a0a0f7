import { createHash } from "node:crypto";
import { basename } from "node:path";
import { parseJson } from "../graph/json.ts";
import { folderOf } from "../graph/paths.ts";
import type { FileReply, GraphDocument, SaveRequest } from "./protocol.ts";
import { Refusal } from "./server.ts";

/** The graph file that is being edited. */
export class GraphFile {
  readonly folder: string;
  constructor(readonly path: string, readonly fresh: GraphDocument) {
    this.folder = folderOf(path);
  }

  async revision(): Promise<string | null> {
    return (await this.read()).revision;
  }

  async read(): Promise<FileReply> {
    const name = basename(this.path), text = await Deno.readTextFile(this.path).catch(() => {});
    if (text === undefined) return { name, revision: null, document: this.fresh };
    const revision = createHash("sha256").update(text).digest("hex");
    try {
      return { name, revision, document: parseJson(text, name) as GraphDocument };
    } catch (error) {
      return { name, revision, problem: (error as Error).message };
    }
  }

  async save({ document, revision }: SaveRequest): Promise<FileReply> {
    if (revision !== await this.revision()) throw new Refusal(409, "the file has changed on disk");
    await Deno.writeTextFile(this.path, JSON.stringify(document, null, 2));
    return await this.read();
  }
}
