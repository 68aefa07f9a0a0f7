// The shapes that an SVG shows, in shares of its page.

import { UsageError } from "../../../core/errors.ts";
import { type Feature, STRIDE } from "../../../core/shapes/feature.ts";
import { counted, quote } from "../../../core/text.ts";
import { boundsOf } from "../bounds.ts";
import type { Collector } from "../collector.ts";
import { nameIn, sizesOf } from "../properties.ts";
import type { XmlReader } from "../xml.ts";
import { outlineOf, SHAPE_TAGS, type Subpath } from "./outline.ts";
import {
  type Frame,
  lengthOf,
  numbersIn,
  pageOf,
  shift,
  times,
  transformed,
  viewport,
} from "./space.ts";
import { type Element, hrefOf, type Style, Tree } from "./tree.ts";

/** What an element gets from those around it. */
interface Context {
  readonly frame: Frame;
  readonly inherited: Style;
  /** The names and ids of the groups and layers that it is in. */
  readonly groups: readonly (string | undefined)[];
  /** The `use` that copies it. */
  readonly use?: Element;
}

const INHERITED = ["visibility", "fill", "fill-rule", "stroke"];
const SIZES = ["data-width", "data-height", "data-smooth"];

/** Two points this close, as a share of the page, are one. Relative commands add up their rounding. */
const SAME = 1e-5;

/** Collects the features of an SVG document. */
export function svgReader(collector: Collector): XmlReader {
  const tree = new Tree(collector);
  return {
    open: (tag, attributes) => tree.open(tag, attributes),
    text: (text) => tree.text(text),
    close: () => tree.close(),
    async finish() {
      await tree.checkExpansion();
      return { format: "SVG", aspect: await new Drawing(tree, collector).read() };
    },
  };
}

class Drawing {
  /** Frames and backgrounds, which drawing programs add. They count only if there is nothing else. */
  readonly #backdrops = new Set<Feature>();

  constructor(readonly tree: Tree, readonly collector: Collector) {}

  /** Collects the features, and gives the page's width over its height. */
  async read(): Promise<number> {
    const { root } = this.tree, { features, file, notes } = this.collector;
    const size = await naming(file, () => pageOf(root));
    const frame: Frame = { transform: [0, 1 / size[0], 0, 0, 0, 1 / size[1]], size };
    await this.#visit(root, { frame, inherited: {}, groups: [] });
    const [first] = this.#backdrops, count = this.#backdrops.size;
    if (first && count < features.length) {
      let kept = 0;
      for (const feature of features) if (!this.#backdrops.has(feature)) features[kept++] = feature;
      features.length = kept;
      const more = count > 1 ? ` and ${counted(count - 1, "other shape")}` : "";
      notes.push(`left out ${first.label}${more}, as a background or an unpainted frame`);
    }
    return size[0] / size[1];
  }

  async #visit(element: Element, outer: Context): Promise<void> {
    const { tree, collector } = this, { tag, attributes } = element;
    if (collector.due(16)) await collector.tools.breathe();
    const isViewport = tag === "svg" ||
      (tag === "symbol" && tree.find(outer.use && hrefOf(outer.use)) === element);
    if (!isViewport && !SHAPE_TAGS.has(tag) && !/^(g|a|switch|use|text)$/.test(tag)) return;
    const style = tree.styleOf(element);
    if (style.display === "none" || parseFloat(style.opacity ?? "") === 0) return;
    const inherited = { ...outer.inherited };
    for (const key of INHERITED) {
      if (style[key] && style[key] !== "inherit") inherited[key] = style[key];
    }
    for (const key of SIZES) inherited[key] = attributes[key] ?? inherited[key];
    const name = nameOf(element, outer.use), label = collector.labelOf(tag, element.number, name);
    const visible = !/hidden|collapse/.test(inherited.visibility ?? "");
    const names = element === tree.root ? [] : [name, attributes.id];
    const isLeaf = tag === "text" || SHAPE_TAGS.has(tag);
    if (isLeaf && !(visible && collector.wants(names, outer.groups))) return;

    await naming(label, async () => {
      let frame = transformed(outer.frame, style), { children } = element;
      if (await this.#isCut(style, frame)) {
        collector.tell("clip", `${label} is taken whole, without its clip or mask`);
      }
      if (tag === "text") {
        return collector.tell("text", `left out ${label}; turn text into paths`);
      }
      if (SHAPE_TAGS.has(tag)) {
        return this.#add(await outlineOf(element, frame, collector), inherited, label, name);
      }
      if (tag === "use" || (isViewport && element !== tree.root)) {
        const [x, y] = ["x", "y"].map((key, k) => lengthOf(attributes[key], frame.size[k]) ?? 0);
        frame = { ...frame, transform: times(frame.transform, shift(x, y)) };
      }
      if (isViewport) {
        const copier = tree.find(outer.use && hrefOf(outer.use)) === element
          ? outer.use
          : undefined;
        const [width, height] = ["width", "height"].map((key, k) =>
          element === tree.root
            ? frame.size[k]
            : lengthOf(copier?.attributes[key] ?? attributes[key], frame.size[k]) ?? frame.size[k]
        );
        if (!(width > 0 && height > 0)) return;
        frame = viewport(element, frame.transform, [width, height]);
      }
      if (tag === "use") {
        const href = hrefOf(element), target = tree.find(href);
        if (/^[^#]/.test(href)) {
          throw new SyntaxError(`copies ${quote(href)}, and other files are not read`);
        }
        children = target ? [target] : [];
      }
      if (tag === "switch") children = children.filter(isChoice).slice(0, 1);
      const groups = [...outer.groups, ...names];
      const context = { frame, inherited, groups, use: tag === "use" ? element : undefined };
      for (const child of children) await this.#visit(child, context);
    });
  }

  /** Whether a clip or a mask may hide part of an element. Programs clip all to the page. */
  async #isCut(
    { "clip-path": clip = "none", mask = "none" }: Style,
    frame: Frame,
  ): Promise<boolean> {
    if (this.collector.hasTold("clip") || mask !== "none" || clip === "none") {
      return mask !== "none";
    }
    const path = this.tree.find(clip), [only, other] = path?.children ?? [];
    if (!path || !only || other || only.tag !== "rect") return true;
    const inner = [path, only].reduce(
      (outer, one) => transformed(outer, this.tree.styleOf(one)),
      frame,
    );
    return !coversPage((await outlineOf(only, inner, this.collector)).map(pathOf));
  }

  /** Adds one polygon of an element's closed subpaths, and a line or a point for each other one. */
  #add(all: Subpath[], style: Style, label: string, name?: string): void {
    // A move on its own draws nothing.
    const subpaths = all.filter(({ nodes, closed }) => closed || nodes.length > 1);
    const [width, height] = [style["data-width"], style["data-height"]].map((text) => {
      const list = numbersIn(text ?? "");
      return list && list.length > 1 ? list : text;
    });
    const count = subpaths.reduce((sum, { nodes }) => sum + nodes.length, 0);
    const { own, fill } = sizesOf(
      { width, height, smooth: style["data-smooth"] },
      count,
      label,
      this.collector,
    );
    const stroked = (style.stroke ?? "none") !== "none", unfilled = style.fill === "none";
    // With a fill that someone chose, and no stroke, all that shows of an open path is its area.
    const area = style.fill !== undefined && !unfilled && !stroked;
    const rings: Float64Array[] = [], parts: Pick<Feature, "kind" | "paths" | "nonzero">[] = [];
    let n = 0;
    for (const subpath of subpaths) {
      for (const at of subpath.nodes) fill(subpath.points, at, n++);
      const path = pathOf(subpath), [left, top, right, bottom] = boundsOf([path]);
      const last = path.length - STRIDE;
      const returns = Math.abs(path[0] - path[last]) + Math.abs(path[1] - path[last + 1]) < SAME;
      const ring = returns ? path.subarray(0, last) : path;
      if (left === right && top === bottom) {
        parts.push({ kind: "point", paths: [path.subarray(0, STRIDE)] });
      } else if ((subpath.closed || returns || area) && ring.length >= 3 * STRIDE) rings.push(ring);
      else parts.push({ kind: "line", paths: [path] });
    }
    if (rings.length > 0) {
      parts.unshift({ kind: "polygon", paths: rings, nonzero: style["fill-rule"] !== "evenodd" });
    }
    const plain = width === undefined && height === undefined;
    parts.forEach((part, index) => {
      const called = parts.length > 1 ? `part ${index + 1} of ${label}` : label;
      const feature = { ...part, label: called, ...name && { name }, ...own };
      this.collector.add(feature);
      if (part.kind === "polygon" && plain && ((unfilled && !stroked) || coversPage(rings))) {
        this.#backdrops.add(feature);
      }
    });
  }
}

/** Puts a label before the faults that the parts of the reader find. */
async function naming<T>(label: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof SyntaxError ? new UsageError(`${label} ${error.message}`) : error;
  }
}

/** The name that an artist gave, as Inkscape, Illustrator and Affinity keep it, or else the id. */
function nameOf({ attributes, children }: Element, use?: Element): string | undefined {
  const title = children.find(({ tag }) => tag === "title")?.text;
  const names = [
    attributes["inkscape:label"],
    attributes["data-name"],
    attributes["serif:id"],
    title,
    attributes.id,
  ];
  return (use && nameOf(use)) ?? names.map(nameIn).find(Boolean);
}

/** Whether a `switch` may take a child. Illustrator puts its own data first. */
function isChoice({ tag, attributes }: Element): boolean {
  return !/^(title|desc|metadata)$/.test(tag) && attributes.requiredExtensions === undefined;
}

function pathOf({ points }: Subpath): Float64Array {
  return new Float64Array(points);
}

/** Whether some rings are one upright rectangle over the whole page. */
function coversPage(rings: Float64Array[]): boolean {
  if (rings.length !== 1 || rings[0].length !== 4 * STRIDE) return false;
  const corners = new Set<string>(), [ring] = rings;
  const edgeOf = (share: number) => share < 0.002 ? "0" : share > 0.998 ? "1" : "inside";
  for (let at = 0; at < ring.length; at += STRIDE) {
    corners.add(edgeOf(ring[at]) + edgeOf(ring[at + 1]));
  }
  return ["00", "01", "10", "11"].every((corner) => corners.has(corner));
}
