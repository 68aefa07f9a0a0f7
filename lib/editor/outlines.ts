import { type Feature, STRIDE } from "../core/shapes/feature.ts";
import { pathsOf } from "../core/shapes/path.ts";
import type { OutlinesReply } from "./protocol.ts";

/** The page draws them again whenever the pointer moves, so it gets about this many points. */
const MOST_POINTS = 6000, MOST_LINES = 1500;

/** Shapes as the lines that show them. Long lines lose points evenly, but keep their ends. */
export function outlinesOf(features: readonly Feature[]): OutlinesReply {
  const paths = features.slice(0, MOST_LINES)
    .flatMap((feature) => pathsOf(feature).map((path) => ({ path, kind: feature.kind })));
  const shown = paths.slice(0, MOST_LINES).filter(({ path }) => path.length > 0);
  const total = shown.reduce((sum, { path }) => sum + path.length / STRIDE, 0);
  const every = STRIDE * Math.ceil(total / MOST_POINTS);
  const lines = shown.map(({ path, kind }) => {
    const line: [number, number][] = [], last = path.length - STRIDE;
    for (let at = 0; at < last; at += every) line.push([path[at], path[at + 1]]);
    line.push([path[last], path[last + 1]]);
    return kind === "polygon" ? [...line, line[0]] : line;
  });
  return { lines, partial: Math.max(features.length, paths.length) > MOST_LINES };
}
