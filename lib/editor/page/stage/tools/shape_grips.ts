import {
  changed,
  kindOf,
  legsOf,
  placeOf,
  ringsOf,
  type Shape,
  type ShapePoint,
  shapesOf,
  withoutPoint,
  withPoint,
  withRings,
} from "../../drawing/shapes.ts";
import { sketch } from "../../drawing/sketch.ts";
import type { Pair } from "../height_grid.ts";
import type { Grip } from "./grip.ts";
import { between, type Ground } from "./ground.ts";
import type { Setting } from "./settings.ts";

/** Past this many points in a list, only those of the chosen shape have grips. */
const MOST_CORNERS = 300;

/** For each shape of an option: the whole of it, its points and, if it is chosen, its legs' middles. */
export function shapeGrips({ key, option, value, set }: Setting, ground: Ground): Grip[] {
  const shapes = shapesOf(value) ?? [];
  const crowded = shapes.flatMap(ringsOf).flat().length > MOST_CORNERS;
  const at = (point: ShapePoint, place: Pair) => {
    const [x, y] = ground.rounded(place);
    return changed(point, { x, y });
  };

  return shapes.flatMap((shape, index) => {
    const rings = ringsOf(shape), legs = legsOf(shape), kind = kindOf(shape);
    const label = `${key}, ${shape.name ?? `${kind} ${index + 1}`}`;
    const isChosen = sketch.chosen?.option === option && sketch.chosen.shape === index;
    const put = (to: Shape) => set(shapes.with(index, to), true);
    const leave = (rest?: Shape) => {
      set(shapes.toSpliced(index, 1, ...rest ? [rest] : []));
      sketch.choose(rest && { option, shape: index });
    };
    const first = placeOf(rings[0][0]);
    const whole: Grip = {
      chosen: { option, shape: index },
      label,
      place: first,
      look: kind === "point" ? "corner" : undefined,
      outline: legs.map((ring) => ring.flat()),
      moveTo([x, y]) {
        const [east, south] = ground.rounded([x - first[0], y - first[1]]);
        // Twelve digits are kept, so that its form does not change, and no 0.30000000000000004 appears.
        const sum = (a: number, b: number) => Number((a + b).toPrecision(12));
        const shifted = (point: ShapePoint) =>
          changed(point, { x: sum(placeOf(point)[0], east), y: sum(placeOf(point)[1], south) });
        put(withRings(shape, rings.map((ring) => ring.map(shifted))));
      },
      remove: () => leave(),
    };
    if (crowded && !isChosen || kind === "point" && !("x" in rings[0][0])) return [whole];

    const corners = rings.flatMap((points, ring) =>
      points.map((one, point): Grip => ({
        chosen: { option, shape: index, ring, point },
        label: `${label}, point ${point + 1}`,
        place: placeOf(one),
        look: "corner",
        moveTo: (place) => put(withPoint(shape, ring, point, at(one, place))),
        remove: () => leave(withoutPoint(shape, ring, point)),
      }))
    );
    const middles = (isChosen ? legs : []).flatMap((ofRing, ring) =>
      ofRing.map((leg, before): Grip => ({
        chosen: { option, shape: index, ring, point: before + 1 },
        label: `${label}, point ${before + 2}`,
        place: between(leg[(leg.length - 1) >> 1], leg[leg.length >> 1], 0.5),
        look: "middle",
        moveTo(place) {
          const points = rings[ring].toSpliced(before + 1, 0, ground.rounded(place));
          put(withRings(shape, rings.with(ring, points)));
        },
      }))
    );
    return [whole, ...corners, ...middles];
  });
}
