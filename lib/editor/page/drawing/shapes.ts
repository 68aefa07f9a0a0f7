// Shapes as a graph file lists them: how to read them, and the edits that drawing makes.

import type { Shape, ShapePoint } from "../../../io/shapes/inline.ts";
import { type Feature, STRIDE } from "../../../core/shapes/feature.ts";
import { pathsOf } from "../../../core/shapes/path.ts";
import { defined } from "../nodes.ts";

export type { Shape, ShapePoint };
export type Kind = Feature["kind"];
type Pair = readonly [number, number];

export const KINDS: readonly Kind[] = ["point", "line", "polygon"];
export const FEWEST_POINTS = { point: 1, line: 2, polygon: 3 };

/** An option's shapes. Undefined if it is a file, GeoJSON or a faulty list, which are not edited. */
export function shapesOf(value: unknown = []): Shape[] | undefined {
  const list = Array.isArray(value) ? value : [value];
  return list.every(isShape) ? list : undefined;
}

export function kindOf(shape: Shape): Kind {
  return KINDS.find((kind) => shape[kind])!;
}

/** A shape's own points, and then those of each hole. */
export function ringsOf({ point, line, polygon, holes = [] }: Shape): (readonly ShapePoint[])[] {
  return [point ? [point] : line ?? polygon!, ...holes];
}

export function placeOf(point: ShapePoint): Pair {
  return "x" in point ? [point.x, point.y] : point;
}

/** A point with some of its numbers changed, as a plain pair unless it has a size. */
export function changed(
  point: ShapePoint,
  change: { x?: number; y?: number; width?: number; height?: number },
): ShapePoint {
  const all = { ...("x" in point ? point : { x: point[0], y: point[1] }), ...change };
  return (all.width ?? all.height) === undefined ? [all.x, all.y] : defined(all);
}

export function withRings(shape: Shape, [own, ...holes]: (readonly ShapePoint[])[]): Shape {
  const kind = kindOf(shape);
  return defined({
    ...shape,
    [kind]: kind === "point" ? own[0] : own,
    holes: holes.length > 0 ? holes : undefined,
  });
}

export function withPoint(shape: Shape, ring: number, index: number, point: ShapePoint): Shape {
  const rings = ringsOf(shape);
  return withRings(shape, rings.with(ring, rings[ring].with(index, point)));
}

/** Takes a point out. A hole or a shape that is left with too few goes too. */
export function withoutPoint(shape: Shape, ring: number, index: number): Shape | undefined {
  const rings = ringsOf(shape), left = rings[ring].toSpliced(index, 1);
  if (left.length >= FEWEST_POINTS[kindOf(shape)]) return withRings(shape, rings.with(ring, left));
  return ring > 0 ? withRings(shape, rings.toSpliced(ring, 1)) : undefined;
}

/** For each ring, the places on the way from each point to the next, as the engine draws it. */
export function legsOf(shape: Shape): Pair[][][] {
  const kind = kindOf(shape), rings = ringsOf(shape).map((ring) => ring.map(placeOf));
  const paths = rings.map((ring) => Float64Array.from(ring.flatMap(([x, y]) => [x, y, NaN, NaN])));
  return pathsOf({ kind, label: "", paths, smooth: shape.smooth }).map((path, n) => {
    const drawn = Array.from(
      { length: path.length / STRIDE },
      (_, k): Pair => [path[STRIDE * k], path[STRIDE * k + 1]],
    );
    if (kind === "polygon") drawn.push(drawn[0]);
    let at = 0;
    // A curve passes through each point exactly.
    return [...rings[n].slice(1), ...kind === "polygon" ? [rings[n][0]] : []].map(([x, y]) => {
      const from = at;
      while (at < drawn.length - 1 && (drawn[at][0] !== x || drawn[at][1] !== y)) at++;
      return drawn.slice(from, at + 1);
    });
  });
}

function isShape(shape: Shape | null): shape is Shape {
  const kinds = KINDS.filter((kind) => shape?.[kind]);
  if (kinds.length !== 1 || !Array.isArray(shape!.holes ?? []) || shape!.holes === null) {
    return false;
  }
  const isPoint = (point: ShapePoint | null) =>
    typeof point === "object" && point !== null && Array.isArray(placeOf(point)) &&
    placeOf(point).length === 2 && placeOf(point).every(Number.isFinite);
  return ringsOf(shape!).every((ring) =>
    Array.isArray(ring) && ring.length >= FEWEST_POINTS[kinds[0]] && ring.every(isPoint)
  );
}
