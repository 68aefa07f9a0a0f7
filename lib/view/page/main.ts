import type { CatalogueReply, FileReply } from "../protocol.ts";
import { call } from "./api.ts";
import { Editor } from "./editor.ts";
import { useCatalogue } from "./nodes.ts";
import { mountStage } from "./stage/stage.ts";

const [catalogue, opened]: [CatalogueReply, FileReply] = await Promise.all([
  call("catalogue").then((reply) => reply.json()),
  call("file").then((reply) => reply.json()),
]);
useCatalogue(catalogue);
const editor = new Editor(catalogue, opened.document ?? { version: 1, nodes: {} });
mountStage(document.getElementById("stage")!, editor);
