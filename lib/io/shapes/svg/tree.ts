// An SVG document's elements, and the styles that decide what is drawn.

import { UsageError } from "../../../core/errors.ts";
import { counted, quote } from "../../../core/text.ts";
import { type Collector, MAX_DEPTH } from "../collector.ts";

/** CSS properties by name. */
export type Style = Record<string, string | undefined>;

export interface Element {
  readonly tag: string;
  /** Its place among the elements with its tag, from 1. */
  readonly number: number;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: Element[];
  /** The text of a `title` or a `style`. */
  text: string;
}

/** The most elements in a document, with each `use` counted as all that it copies. */
export const MAX_ELEMENTS = 2_000_000;

/** The most characters of attributes, counted in the same way. */
const MAX_CHARACTERS = 2 ** 28;

/** The properties that bear on a shape's outline, or on whether it is seen. */
const PROPERTIES = [
  ..."display visibility opacity fill fill-rule stroke clip-path mask".split(" "),
  ..."transform transform-origin transform-box".split(" "),
];

const SIMPLE_SELECTOR = /^(?:\*|[\w-]+|[\w-]*[.#][^\s.#:[>+~]+)$/;

/** A parsed document. */
export class Tree {
  readonly #ids = new Map<string, Element>();
  readonly #counts = new Map<string, number>();
  readonly #open: Element[] = [];
  /** For each selector, the last value of each property, and how strongly it holds. */
  readonly #rules = new Map<string, Record<string, [value: string, rank: number]>>();
  #order = 0;
  #size = 0;
  root!: Element;

  constructor(readonly collector: Collector) {}

  open(tag: string, attributes: Element["attributes"]): void {
    if (++this.#size > MAX_ELEMENTS) throw this.collector.pastLimit(MAX_ELEMENTS, "element");
    this.collector.hold(400 + 50 * Object.keys(attributes).length);
    const number = (this.#counts.get(tag) ?? 0) + 1, { id } = attributes;
    const element = { tag, number, attributes, children: [], text: "" };
    this.#counts.set(tag, number);
    if (id && !this.#ids.has(id)) this.#ids.set(id, element);
    this.root ??= element;
    this.#open.at(-1)?.children.push(element);
    this.#open.push(element);
  }

  text(text: string): void {
    const element = this.#open.at(-1);
    if (element?.tag === "title" || element?.tag === "style") element.text += text;
  }

  close(): void {
    const { tag, text } = this.#open.pop()!;
    if (tag === "style") this.#addRules(text);
  }

  /** The element that `#id` or `url(#id)` names. */
  find(reference = ""): Element | undefined {
    return this.#ids.get(/#([^"')]*)/.exec(reference)?.[1] ?? "");
  }

  /** An element's own properties, from its attributes, the style sheets and its `style`. */
  styleOf({ tag, attributes }: Element): Style {
    const style: Style = {}, ranks: Record<string, number> = {};
    for (const name of PROPERTIES) if (attributes[name]) style[name] = attributes[name].trim();
    const set = (name: string, value: string, rank: number) => {
      if (!(rank < ranks[name])) style[name] = value, ranks[name] = rank;
    };
    if (this.#rules.size > 0) {
      const marks = (attributes.class?.split(/\s+/) ?? []).map((name) => `.${name}`);
      for (const mark of ["", ...marks, `#${attributes.id ?? ""}`]) {
        for (const selector of [mark || "*", tag + mark]) {
          const rule = this.#rules.get(selector);
          for (const name in rule) set(name, ...rule[name]);
        }
      }
    }
    if (/^&[\w-]+;/.test(attributes.style ?? "")) {
      throw new UsageError(
        `${this.collector.file} keeps its styles in XML entities, which are not expanded; ` +
          `save it with presentation attributes`,
      );
    }
    for (const [name, value, rank] of declarationsIn(attributes.style ?? "", 6)) {
      set(name, value, rank);
    }
    return style;
  }

  #addRules(sheet: string): void {
    let depth = 0, selectors = "", from = 0;
    const text = sheet.replace(/\/\*[^]*?(\*\/|$)/g, "");
    for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
      const before = text.slice(from, index);
      from = index + 1;
      if (brace === "{") {
        if (depth++ === 0) selectors = before.split(";").at(-1)!.trim();
      } else if (depth > 0 && --depth === 0 && !selectors.startsWith("@")) {
        this.#addRule(selectors, before);
      }
    }
  }

  #addRule(selectors: string, body: string): void {
    const last = new Map(declarationsIn(body, 0).map((one) => [one[0], one]));
    // Colours may be missed, but not what hides, moves or hollows a shape.
    const matters = [...last.keys()].some((name) => name !== "fill" && name !== "stroke");
    for (const selector of last.size > 0 ? selectors.split(",").map((one) => one.trim()) : []) {
      if (!SIMPLE_SELECTOR.test(selector)) {
        if (!matters || selector.includes(":hover")) continue;
        throw new UsageError(
          `${this.collector.file} has the CSS selector ${quote(selector)}, and only a tag, a ` +
            `class or an id is understood; save it with presentation attributes`,
        );
      }
      const specificity = (selector.includes("#") ? 4 : selector.includes(".") ? 2 : 0) +
        Number(/^[\w-]/.test(selector));
      const rule = this.#rules.get(selector) ?? {}, later = ++this.#order / 2 ** 32;
      this.#rules.set(selector, rule);
      this.collector.hold(200 * last.size);
      for (const [name, value, important] of last.values()) {
        const rank = important + specificity + later;
        if (!(rank < rule[name]?.[1])) rule[name] = [value, rank];
      }
    }
  }

  /** Refuses a document whose `use` elements go round in a circle, or copy too much. */
  async checkExpansion(): Promise<void> {
    const { collector } = this, known = new Map<Element, number[]>();
    const measure = async (element: Element, level: number): Promise<number[]> => {
      let [elements, characters, depth] = known.get(element) ?? [0, 0, 0];
      if (level + depth > MAX_DEPTH) {
        throw new UsageError(
          `${collector.labelOf(element.tag, element.number, element.attributes.id)} is a copy of ` +
            `itself, or lies more than ${counted(MAX_DEPTH, "element")} deep`,
        );
      }
      if (elements > 0) return [elements, characters, depth];
      if (collector.due(4)) await collector.tools.breathe();
      const { tag, attributes, children } = element,
        target = tag === "use" && this.find(hrefOf(element));
      // An image's bytes are never looked at.
      for (const name in tag === "image" ? {} : attributes) characters += attributes[name]!.length;
      for (const child of target ? [target] : children) {
        const below = await measure(child, level + 1);
        elements += below[0], characters += below[1], depth = Math.max(depth, below[2] + 1);
      }
      if (++elements > MAX_ELEMENTS || characters > MAX_CHARACTERS) {
        throw new UsageError(
          `${collector.file} is past the limit of ${counted(MAX_ELEMENTS, "element")} or ` +
            `${MAX_CHARACTERS / 2 ** 20} MiB, once each <use> has been copied out`,
        );
      }
      if (attributes.id) known.set(element, [elements, characters, depth]);
      return [elements, characters, depth];
    };
    await measure(this.root, 1);
  }
}

/** What a `use` copies. */
export function hrefOf({ attributes }: Element): string {
  const key = Object.keys(attributes).find((name) => name.endsWith(":href"));
  return (attributes.href ?? attributes[key ?? ""] ?? "").trim();
}

function declarationsIn(text: string, rank: number): [name: string, value: string, rank: number][] {
  return text.split(";").flatMap((declaration) => {
    const colon = declaration.indexOf(":"), name = declaration.slice(0, colon).trim().toLowerCase();
    if (!PROPERTIES.includes(name)) return [];
    const [value, important] = declaration.slice(colon + 1).split("!");
    return [[name, value.trim(), rank + (important ? 8 : 0)]];
  });
}
