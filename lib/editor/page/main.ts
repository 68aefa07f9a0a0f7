import type { CatalogueReply, DraftsReply, FileReply } from "../protocol.ts";
import { ask } from "./api.ts";
import { mountBanner } from "./banner.ts";
import { mountBar, refusalInFields } from "./bar.ts";
import { followChecks } from "./checks.ts";
import { ignoreSecondClicks } from "./dialog.ts";
import { mountDivider } from "./divider.ts";
import { mountDropping } from "./dropping.ts";
import { DraftKeeper } from "./drafts.ts";
import { Editor } from "./editor.ts";
import { copyCommand, exportGraph } from "./export.ts";
import { FileSync } from "./file_sync.ts";
import { mountGraph } from "./graph/graph.ts";
import { type Actions, listenForKeys, showKeys } from "./keys.ts";
import { useCatalogue } from "./nodes.ts";
import { mountPanel } from "./panel/panel.ts";
import { mountStage } from "./stage/stage.ts";
import { mountStart } from "./start.ts";

const POLL_MS = 700;

const byId = (id: string) => document.getElementById(id)!;

const [catalogue, opened, stored] = await Promise.all([
  ask<CatalogueReply>("catalogue"),
  ask<FileReply>("file"),
  ask<DraftsReply>("drafts"),
]);
useCatalogue(catalogue);
const editor = new Editor(catalogue, opened.document ?? { version: 1, nodes: {} });
const file = new FileSync(editor, opened, refresh);
const drafts = new DraftKeeper(file, stored);
await drafts.restore();

mountDivider(byId("divider"));
const showOptions = mountPanel(byId("panel"), editor);
const graph = mountGraph(byId("graph"), editor, { graphName: () => file.name, showOptions });
const actions: Actions = {
  save() {
    const refusal = refusalInFields();
    if (refusal) refresh(refusal);
    else file.save();
  },
  undo: () => editor.undo(),
  redo: () => editor.redo(),
  export: () => exportGraph(editor, file.name),
  command: () => copyCommand(editor),
  add: () => graph.add(),
  graph: graph.focus,
  keys: showKeys,
};
const refreshBar = mountBar(byId("bar"), editor, file, actions);
const refreshBanner = mountBanner(byId("banner"), editor, file);

function refresh(message?: string): void {
  refreshBar(message);
  refreshBanner();
  drafts.keep();
}

function poll(): void {
  setTimeout(() => file.check().then(poll), POLL_MS);
}

editor.on("graph", refresh);
listenForKeys(actions);
ignoreSecondClicks();
followChecks(editor);
addEventListener("beforeunload", (event) => file.edited && event.preventDefault());
refresh();
poll();
mountDropping(editor);
mountStart(byId("stage"), editor, {
  add: actions.add,
  startFrom(recipe) {
    file.startFrom(recipe);
    graph.focus();
  },
});
mountStage(byId("stage"), editor);
