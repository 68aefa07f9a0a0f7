import { isSame } from "../../core/same.ts";
import type { Recipe, RecipeReply } from "../protocol.ts";
import { call } from "./api.ts";
import { h } from "./dom.ts";
import { openFiles, useFiles } from "./dropping.ts";
import type { Editor } from "./editor.ts";
import { fileList } from "./panel/file_picker.ts";
import { chooseButton, tell } from "./upload.ts";

/** What the offer asks of the rest of the page. */
export interface StartActions {
  /** Opens the menu of nodes. */
  add(): void;
  startFrom(recipe: RecipeReply): void;
}

/** While the graph is empty, offers the recipes and a heightmap in the place of the stage. */
export function mountStart(stage: HTMLElement, editor: Editor, actions: StartActions): void {
  let offer: HTMLElement | undefined, world = editor.document.world ?? {};
  /** The world options that were set while the graph was empty. They outrank a recipe's. */
  const chosen = new Set<string>();
  function startFrom(recipe: RecipeReply): void {
    const kept = Object.entries(world).filter(([key]) => chosen.has(key));
    if (kept.length > 0) {
      recipe.document.world = { ...recipe.document.world, ...Object.fromEntries(kept) };
    }
    actions.startFrom(recipe);
  }
  function refresh(): void {
    const isEmpty = Object.keys(editor.document.nodes).length === 0;
    const before = world;
    world = editor.document.world ?? {};
    for (const key of isEmpty && offer ? Object.keys(world) : []) {
      if (!isSame(world[key], before[key])) chosen.add(key);
    }
    stage.inert = isEmpty;
    if (isEmpty && !offer) stage.before(offer = offerOf(editor, { ...actions, startFrom }));
    if (isEmpty) return;
    offer?.remove();
    offer = undefined;
  }
  editor.on("graph", refresh);
  refresh();
}

function offerOf(editor: Editor, actions: StartActions): HTMLElement {
  const cards = h("div", { class: "recipes" });
  let busy = false;

  async function begin(recipe: string): Promise<void> {
    if (busy) return;
    busy = true;
    try {
      const reply = await call("recipe", { recipe, document: editor.document });
      actions.startFrom(await reply.json());
    } catch (error) {
      tell("The recipe cannot be started", (error as Error).message);
    }
    busy = false;
  }

  const card = ({ name, line, picture }: Recipe) =>
    h(
      "button",
      { "aria-label": `Recipe ${name}`, title: line, onclick: () => begin(name) },
      h("img", { src: picture, alt: "" }),
      h("b", {}, name),
      h("span", {}, line),
    );
  call("recipes").then((reply) => reply.json()).then(
    (recipes: Recipe[]) => cards.append(...recipes.map(card)),
    (error) => cards.before(h("p", { class: "fault" }, `No recipes: ${error.message}`)),
  );

  // An arrow key changes a closed list at once, so it takes a button to open the file.
  let picked = "";
  const open = h("button", {
    hidden: true,
    onclick: () => useFiles(editor, [{ name: picked, kind: "heights" }]),
  }, "Open");
  const list = fileList("A heightmap in the folder", "heights", (name) => {
    list.show(picked = name);
    open.hidden = false;
  });
  return h(
    "section",
    { id: "start", "aria-label": "Start" },
    h(
      "header",
      {},
      h("h2", {}, "Start from a recipe, or drop a heightmap here"),
      list.element,
      open,
      chooseButton(
        "Choose a heightmap…",
        "Choose a heightmap",
        (files) => openFiles(editor, files),
      ),
      h("button", { onclick: () => actions.add() }, "Empty graph"),
    ),
    cards,
  );
}
