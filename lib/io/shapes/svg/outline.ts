// The outlines of SVG's paths and basic shapes, as straight pieces on the page.

import {
  type CommandA,
  type SVGCommand,
  SVGPathData,
  SVGPathDataParser,
  SVGPathDataTransformer,
} from "npm:svg-pathdata@7.2.0";
import { apply, inverse, type Transform } from "../../../core/georeference.ts";
import type { Pair } from "../../../core/grid.ts";
import { MAX_COORDINATE } from "../../../core/shapes/feature.ts";
import { type Collector, GROWING_POINT_BYTES } from "../collector.ts";
import { type Frame, lengthOf, shift, times, turn } from "./space.ts";
import type { Element } from "./tree.ts";

/** One stroke of the pen. */
export interface Subpath {
  /** `STRIDE` numbers for each point, in shares of the page. */
  readonly points: number[];
  /** Where each of the points that the file gives starts among those. */
  readonly nodes: number[];
  closed: boolean;
}

/** The tags that have an outline. */
export const SHAPE_TAGS = new Set([
  "path",
  "line",
  "polyline",
  "polygon",
  "rect",
  "circle",
  "ellipse",
]);

/** How far a straight piece may lie from its curve, as a share of the page. */
const TOLERANCE = 2 ** -17;

/** Enough to keep that on a curve that is a hundred times as large as the page. */
const MOST_HALVINGS = 12;

/** The characters of path data that are parsed between two chances to cancel. */
const PIECE = 2 ** 12;

/** An element's subpaths. It throws a `SyntaxError` that goes on from the element's name. */
export async function outlineOf(
  element: Element,
  frame: Frame,
  collector: Collector,
): Promise<Subpath[]> {
  const data = pathDataOf(element, frame.size), parser = new SVGPathDataParser();
  const { TO_ABS, NORMALIZE_ST, QT_TO_C } = SVGPathDataTransformer;
  const [absolute, spelled, cubic] = [TO_ABS(), NORMALIZE_ST(), QT_TO_C()];
  const pen = new Pen(frame.transform, collector);
  for (let at = 0; at < data.length; at += PIECE) {
    const commands: SVGCommand[] = [];
    try {
      parser.parse(data.slice(at, at + PIECE), commands);
      if (at + PIECE >= data.length) parser.finish(commands);
    } catch {
      throw new SyntaxError(
        `has points that cannot be read, after ${pen.nodes + commands.length} that can`,
      );
    }
    if (at === 0 && commands.length > 0 && commands[0].type !== SVGPathData.MOVE_TO) {
      throw new SyntaxError("has path data that does not start with M");
    }
    for (const command of commands) {
      const before = pen.count;
      pen.draw(cubic(spelled(absolute(command))));
      if (collector.due(1 + pen.count - before)) await collector.tools.breathe();
    }
  }
  return pen.subpaths;
}

/** The path data that SVG 2 gives as the equivalent of each basic shape. */
function pathDataOf({ tag, attributes }: Element, [across, down]: Pair): string {
  const diagonal = Math.sqrt((across * across + down * down) / 2);
  const given = (name: string) =>
    lengthOf(attributes[name], /x|width/.test(name) ? across : name === "r" ? diagonal : down);
  const lengths = (...names: string[]) => names.map((name) => given(name) ?? 0);
  const radii = () => [given("rx") ?? given("ry") ?? 0, given("ry") ?? given("rx") ?? 0];
  if (tag === "path" || tag === "polyline" || tag === "polygon") {
    const text = attributes[tag === "path" ? "d" : "points"]?.trim() ?? "";
    // The parser takes 007 for two numbers, which it is only where an arc's flags run together.
    const data = /a/i.test(text) ? text : text.replace(/(?<![\d.])0+(?=\d)/g, "");
    return tag === "path" || !data ? data : `M${data}${tag === "polygon" ? "Z" : ""}`;
  }
  if (tag === "line") return `M${lengths("x1", "y1", "x2", "y2")}`;
  if (tag === "rect") {
    const [x, y, width, height] = lengths("x", "y", "width", "height");
    if (!(width > 0 && height > 0)) return "";
    const [rx, ry] = radii().map((radius, k) => Math.min(radius, (k ? height : width) / 2));
    const right = x + width, bottom = y + height, arc = `A${[rx, ry]} 0 0 1 `;
    if (!(rx > 0 && ry > 0)) return `M${[x, y]}H${right}V${bottom}H${x}Z`;
    return `M${[x + rx, y]}H${right - rx}${arc}${[right, y + ry]}V${bottom - ry}` +
      `${arc}${[right - rx, bottom]}H${x + rx}${arc}${[x, bottom - ry]}V${y + ry}${arc}${[
        x + rx,
        y,
      ]}Z`;
  }
  const [x, y] = lengths("cx", "cy"), [rx, ry] = tag === "circle" ? lengths("r", "r") : radii();
  if (!(rx > 0 && ry > 0)) return "";
  const quarters = [[x, y + ry], [x - rx, y], [x, y - ry], [x + rx, y]];
  return `M${[x + rx, y]}${quarters.map((to) => `A${[rx, ry]} 0 0 1 ${to}`).join("")}Z`;
}

/** Draws absolute commands whose curves are cubics and arcs. */
class Pen {
  readonly subpaths: Subpath[] = [];
  /** The points so far, and those of them that the file gives. */
  count = 0;
  nodes = 0;
  #at: Pair = [0, 0];
  #start: Pair = [0, 0];

  constructor(readonly transform: Transform, readonly collector: Collector) {}

  draw(command: SVGCommand): void {
    if (command.type === SVGPathData.CLOSE_PATH) {
      this.subpaths.at(-1)!.closed = true;
      this.#at = this.#start;
      return;
    }
    const to: Pair = [
      "x" in command ? command.x : this.#at[0],
      "y" in command ? command.y : this.#at[1],
    ];
    if (command.type === SVGPathData.MOVE_TO) return this.#begin(to);
    if (this.subpaths.at(-1)!.closed) this.#begin(this.#start);
    if (command.type === SVGPathData.ARC) this.#arc(command);
    if (command.type === SVGPathData.CURVE_TO) {
      const { x1, y1, x2, y2 } = command, controls: Pair[] = [this.#at, [x1, y1], [x2, y2], to];
      this.#cubic(controls.map((point) => apply(this.transform, ...point)));
    }
    this.#node(to);
  }

  #begin(at: Pair): void {
    this.collector.hold(400);
    this.subpaths.push({ points: [], nodes: [], closed: false });
    this.#node(this.#start = at);
  }

  #node(at: Pair): void {
    const { nodes, points } = this.subpaths.at(-1)!;
    nodes.push(points.length), this.nodes++;
    this.#add(apply(this.transform, ...this.#at = at));
  }

  #add([x, y]: Pair): void {
    if (!(Math.abs(x) + Math.abs(y) < Math.sqrt(MAX_COORDINATE))) {
      throw new SyntaxError("has a point that is more than a million pages away");
    }
    this.collector.expect(++this.count);
    this.collector.hold(GROWING_POINT_BYTES);
    this.subpaths.at(-1)!.points.push(x, y, NaN, NaN);
  }

  /** Adds the points between a cubic's ends. Wang's formula gives their number. */
  #cubic([a, b, c, d]: Pair[]): void {
    const bend = (p: Pair, q: Pair, r: Pair) =>
      sizeOf(p[0] - 2 * q[0] + r[0], p[1] - 2 * q[1] + r[1]);
    const gap = (p: Pair, q: Pair) => sizeOf(p[0] - q[0], p[1] - q[1]);
    // Programs write a straight leg as a curve whose handles lie on its ends.
    if (gap(a, b) + gap(c, d) < TOLERANCE) return;
    const wanted = Math.sqrt(0.75 * Math.max(bend(a, b, c), bend(b, c, d)) / TOLERANCE);
    const pieces = Math.min(2 ** MOST_HALVINGS, Math.ceil(wanted));
    for (let piece = 1; piece < pieces; piece++) {
      const t = piece / pieces, s = 1 - t;
      const along = (k: number) =>
        s * s * (s * a[k] + 3 * t * b[k]) + t * t * (3 * s * c[k] + t * d[k]);
      this.#add([along(0), along(1)]);
    }
  }

  /** Adds the points between an arc's ends, by halving it where its ellipse is a unit circle. */
  #arc({ rX, rY, xRot, lArcFlag, sweepFlag, x, y }: CommandA): void {
    const [fromX, fromY] = this.#at;
    let ellipse = times(turn(xRot), [0, rX, 0, 0, 0, rY]);
    let [u, v] = apply(inverse(ellipse), (x - fromX) / 2, (y - fromY) / 2);
    const half = sizeOf(u, v);
    if (!(rX > 0 && rY > 0 && half > 0)) return;
    // Radii that are too small grow until the arc is half of the ellipse.
    if (half > 1) ellipse = times(ellipse, [0, half, 0, 0, 0, half]), u /= half, v /= half;
    const side = (sweepFlag ? 1 : -1) / Math.min(half, 1), [outX, outY] = [v * side, -u * side];
    const depth = Math.sqrt(Math.max(0, 1 - half * half)) * (lArcFlag ? 1 : -1);
    const [centreX, centreY] = [outX * depth, outY * depth];
    const toPage = [shift((x + fromX) / 2, (y + fromY) / 2), ellipse, shift(centreX, centreY)]
      .reduce((outer, inner) => times(outer, inner), this.transform);
    const radius = Math.max(sizeOf(toPage[1], toPage[4]), sizeOf(toPage[2], toPage[5]));
    const halve = (a: Pair, b: Pair, halvings: number): void => {
      const sumX = a[0] + b[0], sumY = a[1] + b[1], size = sizeOf(sumX, sumY);
      if (radius * (1 - size / 2) <= TOLERANCE || halvings === MOST_HALVINGS || !(size > 0)) return;
      through(a, [sumX / size, sumY / size], b, halvings + 1);
    };
    const through = (a: Pair, middle: Pair, b: Pair, halvings: number): void => {
      halve(a, middle, halvings);
      this.#add(apply(toPage, ...middle));
      halve(middle, b, halvings);
    };
    const start: Pair = [-u - centreX, -v - centreY], end: Pair = [u - centreX, v - centreY];
    through(start, [outX, outY], end, 0);
  }
}

function sizeOf(x: number, y: number): number {
  return Math.sqrt(x * x + y * y);
}
