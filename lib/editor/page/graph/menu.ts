import type { CatalogueReply, NodeDeclaration } from "../../protocol.ts";
import { h, withCode } from "../dom.ts";
import type { Point } from "./layout.ts";

type Families = CatalogueReply["families"];

/** Opens the searchable list of nodes near a point of the window. `branch` is true with Shift. */
export function openMenu(
  families: Families,
  [x, y]: Point,
  pick: (node: NodeDeclaration, branch: boolean) => void,
): void {
  let items: { node: NodeDeclaration; element: HTMLElement }[] = [];
  let active = 0;
  const list = h("div", { id: "menu-list", role: "listbox", "aria-label": "Kinds of node" });
  const search = h("input", {
    role: "combobox",
    "aria-label": "Search for a node",
    "aria-controls": list.id,
    "aria-expanded": "true",
    placeholder: "Search for a node…",
    spellcheck: "false",
    oninput: fill,
    onkeydown(event: KeyboardEvent) {
      if (event.key === "ArrowDown") activate((active + 1) % items.length);
      else if (event.key === "ArrowUp") activate((active + items.length - 1) % items.length);
      else if (event.key === "Enter") choose(active, event.shiftKey);
      else return;
      event.preventDefault();
    },
  });
  const dialog = h(
    "dialog",
    { class: "menu", "aria-label": "Add a node", closedby: "any", onclose: () => dialog.remove() },
    search,
    list,
    h(
      "p",
      { class: "muted" },
      "A filter goes in after the selected node. Water and selectors branch, as all do with Shift.",
    ),
  );

  function fill(): void {
    items = [];
    const groups = matching(families, search.value).map(({ name, nodes }) =>
      h(
        "div",
        { role: "group", "aria-label": name },
        h("h3", { "aria-hidden": "true" }, name),
        ...nodes.map(item),
      )
    );
    list.replaceChildren(...groups.length ? groups : [h("p", {}, "No node matches.")]);
    activate(0);
  }

  function item(node: NodeDeclaration): HTMLElement {
    const index = items.length;
    const element = h(
      "div",
      {
        id: `menu-${index}`,
        role: "option",
        "aria-label": node.name,
        "aria-description": node.summary,
        "data-role": node.role,
        onclick: (event: MouseEvent) => choose(index, event.shiftKey),
      },
      h("b", {}, node.name),
      h("span", { class: "muted" }, ...withCode(node.summary)),
    );
    items.push({ node, element });
    return element;
  }

  function activate(index: number): void {
    active = index;
    items.forEach(({ element }, other) => element.ariaSelected = String(other === index));
    search.setAttribute("aria-activedescendant", items[index]?.element.id ?? "");
    if (index === 0) list.scrollTop = 0;
    else items[index]?.element.scrollIntoView({ block: "nearest" });
  }

  function choose(index: number, branch: boolean): void {
    if (!items[index]) return;
    dialog.close();
    dialog.remove();
    pick(items[index].node, branch);
  }

  document.body.append(dialog);
  fill();
  dialog.showModal();
  dialog.style.left = `${Math.max(8, Math.min(x, innerWidth - dialog.offsetWidth - 8))}px`;
  dialog.style.top = `${Math.max(8, Math.min(y, innerHeight - dialog.offsetHeight - 8))}px`;
}

/** The nodes that have every word of a search, those whose names match best first. */
function matching(families: Families, search: string): Families {
  const words = search.toLowerCase().split(/[\s-]+/).filter(Boolean), typed = words.join("-");
  const rank = ({ name }: NodeDeclaration) =>
    [name === typed, name.startsWith(typed), name.includes(typed), true].indexOf(true);
  return families
    .map(({ name, nodes }) => ({
      name,
      nodes: nodes.filter((node) => {
        const text = `${node.name} ${name} ${node.summary}`.toLowerCase();
        return words.every((word) => text.includes(word));
      }).sort((a, b) => rank(a) - rank(b)),
    }))
    .filter(({ nodes }) => nodes.length > 0)
    .sort((a, b) => rank(a.nodes[0]) - rank(b.nodes[0]));
}
