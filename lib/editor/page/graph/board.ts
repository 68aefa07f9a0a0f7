import type { GraphNode } from "../../protocol.ts";
import { h, svg } from "../dom.ts";
import type { Editor } from "../editor.ts";
import { meaningOf, own, type Port, portsOf } from "../nodes.ts";
import { BOX, heightOf, placesOf, type Point } from "./layout.ts";
import type { Bounds } from "./viewport.ts";
import { wirePath } from "./wire_path.ts";

/** What the pointer hit in a box. With neither `port` nor `outlet`, it is the body. */
export interface HitTarget {
  name: string;
  port?: Port;
  outlet?: boolean;
}

/** Draws the graph as boxes and wires. It changes nothing. */
export class Board {
  readonly content: HTMLElement;
  places: Map<string, Point> = new Map();
  readonly #editor: Editor;
  readonly #wires = svg("svg", { class: "wires", "aria-hidden": "true" });
  readonly #list = h("div", { role: "listbox", "aria-label": "Nodes" });
  readonly #hitTargets = new WeakMap<Element, HitTarget>();
  #boxes = new Map<string, HTMLElement>();
  #shape = "";
  #given = "";
  #selected?: string;

  constructor(editor: Editor) {
    this.#editor = editor;
    this.content = h("div", { class: "board" }, this.#wires, this.#list);
  }

  boxOf(name?: string): HTMLElement | undefined {
    return this.#boxes.get(name!);
  }

  hitTest(target: EventTarget | null): HitTarget | undefined {
    const element = target instanceof Element && target.closest(".port, .box");
    return element ? this.#hitTargets.get(element) : undefined;
  }

  get bounds(): Bounds {
    const { nodes } = this.#editor.document, all = [...this.places];
    return {
      left: Math.min(...all.map(([, [x]]) => x)),
      top: Math.min(...all.map(([, [, y]]) => y)),
      right: Math.max(...all.map(([, [x]]) => x + BOX.width)),
      bottom: Math.max(...all.map(([name, [, y]]) => y + heightOf(nodes[name]) + BOX.below)),
    };
  }

  /** Brings the drawing up to date, and says whether a box or a wire has changed. */
  draw(): boolean {
    const { document: graph, view } = this.#editor, nodes = Object.entries(graph.nodes);
    const shape = JSON.stringify(nodes.map(([name, node]) => [name, node.type, portsOf(node)]));
    const given = JSON.stringify(view.boxes ?? {});
    const changed = shape !== this.#shape || given !== this.#given;
    if (shape !== this.#shape) {
      this.#boxes = new Map(nodes.map(([name, node]) => [name, this.#box(name, node)]));
      this.#list.replaceChildren(...this.#boxes.values());
      this.showDiagnostics();
    }
    [this.#shape, this.#given] = [shape, given];
    const { selected } = this.#editor;
    if (changed) this.#place();
    else if (selected !== this.#selected) this.#drawWires();
    this.#selected = selected;
    for (const [name, box] of this.#boxes) {
      box.ariaSelected = String(name === selected);
      box.tabIndex = name === selected ? 0 : -1;
    }
    return changed;
  }

  showDiagnostics(): void {
    const { faults, reports } = this.#editor;
    for (const [name, box] of this.#boxes) {
      const fault = own(faults, name), note = box.querySelector<HTMLElement>(".note")!;
      box.classList.toggle("faulty", fault !== undefined);
      box.ariaDescription = note.title = note.textContent = fault ??
        own(reports, name)?.join("; ") ?? "";
    }
  }

  /** Where a wire meets a box: at a port, or else at its outlet. */
  endOf(name: string, port?: Port): Point {
    const [x, y] = this.places.get(name)!;
    if (!port || port.key === "input") return [port ? x : x + BOX.width, y + BOX.head / 2];
    const row = sidePorts(this.#editor.document.nodes[name]).findIndex((one) => same(one, port));
    return [x, y + BOX.head + (row + 0.5) * BOX.row];
  }

  /** Shows a wire that is being dragged, in place of the one at `lifted`, and dims some boxes. */
  showLoose(ends?: [Point, Point], lifted?: HitTarget, barred?: Set<string>): void {
    this.#drawWires(lifted);
    if (ends) this.#wires.append(svg("path", { class: "loose", d: wirePath(...ends) }));
    for (const [name, box] of this.#boxes) box.classList.toggle("barred", !!barred?.has(name));
  }

  #place(): void {
    this.places = placesOf(this.#editor.document);
    for (const [name, [x, y]] of this.places) {
      this.#boxes.get(name)!.style.translate = `${x}px ${y}px`;
    }
    this.#drawWires();
  }

  #drawWires(lifted?: HitTarget): void {
    const { document: graph, selected } = this.#editor;
    const boxes = [...this.places].map(([name, [left, top]]) => {
      return { left, top, right: left + BOX.width, bottom: top + heightOf(graph.nodes[name]) };
    });
    const wires = Object.entries(graph.nodes).flatMap(([name, node]) =>
      portsOf(node)
        .filter((port) => this.places.has(port.from!))
        .filter((port) => !(lifted?.name === name && same(port, lifted.port)))
        .map((port) =>
          svg("path", {
            class: port.key === "input" ? "main" : "side",
            "data-meaning": meaningOf(graph, port.from),
            "data-selected": name === selected || port.from === selected,
            d: wirePath(this.endOf(port.from!), this.endOf(name, port), boxes),
          })
        )
    );
    // Wires share their paths, so those of the selected node go on top.
    const layer = (wire: Element) => Number(wire.hasAttribute("data-selected"));
    this.#wires.replaceChildren(...wires.sort((a, b) => layer(a) - layer(b)));
  }

  #box(name: string, node: GraphNode): HTMLElement {
    const dot = (port?: Port) => {
      const element = h("i", {
        class: `port ${port ? "inlet" : "outlet"}${port?.from === undefined ? "" : " wired"}`,
        "data-port": port ? labelOf(port) : "result",
        title: port ? labelOf(port) : "Drag to another node",
      });
      this.#hitTargets.set(element, { name, port, outlet: !port });
      return element;
    };
    const input = portsOf(node).find(({ key }) => key === "input");
    const box = h(
      "div",
      {
        class: "box",
        role: "option",
        "aria-label": `${name} (${node.type})`,
        "data-node": name,
        "data-role": this.#editor.declarationOf(node.type)?.role,
      },
      h(
        "div",
        { class: "head" },
        input && dot(input),
        h("b", { title: name, class: fitting(name) }, name),
        dot(),
      ),
      ...sidePorts(node).map((port) => h("div", { class: "row" }, dot(port), labelOf(port))),
      h("span", { class: `type ${fitting(node.type)}` }, name === node.type ? "" : node.type),
      h("p", { class: "note" }),
    );
    box.style.height = `${heightOf(node)}px`;
    this.#hitTargets.set(box, { name });
    return box;
  }
}

function labelOf({ key, index }: Port): string {
  return index === undefined ? key : `${key} ${index + 1}`;
}

export function same(port: Port, other?: Port): boolean {
  return port.key === other?.key && port.index === other.index;
}

/** The class that makes a long word smaller. */
function fitting(word: string): string {
  return word.length > 11 ? "long" : "";
}

function sidePorts(node: GraphNode): Port[] {
  return portsOf(node).filter(({ key }) => key !== "input");
}
