import { partsWhere, visibleParts } from "../hidden.ts";
import { inkOf, printOf } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Path, Shape } from "../shapes.ts";
import { starLines, sunLines, sunOf } from "../sky.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";

/** A crest and the echoes under it, with all that is hidden cut away. */
export function lines(ridge: Ridge, stage: Stage): Shape[] {
  const { crowding, unit } = stage, inFront = crestsBefore(ridge, stage);
  const crest = crestOf(ridge, stage);
  const echoes = echoesOf(ridge, stage).flatMap((line) => visibleParts(line, inFront, stage));
  const usual = unit * (stage.sun ? 2.2 - 0.8 * crowding : 0.9 - 0.2 * crowding);
  const stroke = stage.pen ?? Math.min(crest.stroke!, usual);
  return [{ paths: echoes, paint: crest.paint, stroke }, crest];
}

/** As much of a crest as can be seen. */
export function crestOf(ridge: Ridge, stage: Stage): Shape {
  return {
    paths: visibleParts(ridge.crest, crestsBefore(ridge, stage), stage),
    paint: inkOf(ridge, stage),
    stroke: penOf(stage) * (0.7 + 0.4 * Math.abs(ridge.depth)),
  };
}

function crestsBefore(ridge: Ridge, { ridges, land }: Stage): Float32Array[] {
  const crests = ridges.slice(ridges.indexOf(ridge) + 1).map(({ crest }) => crest);
  return land ? [...crests, land] : crests;
}

/** The sun, or the moon and stars, as lines that are cut where the ridges stand before them. */
export function sunRings(stage: Stage): Shape[] {
  const { radius } = sunOf(stage), { unit, ridges, palette, size: [width, height] } = stage;
  const clearance = (x: number, y: number) =>
    ridges.reduce((least, { crest, opacity }) => {
      const room = yAt(crest, x, stage) - y + (1 - opacity) * 2 * radius;
      return room < least ? room : least;
    }, Math.min(x, y, width - x, height - y));
  const cut = (paths: Path[]) => paths.flatMap((path) => partsWhere(path, clearance));
  // With no haze, all is in one ink.
  const print = printOf(stage), paint = stage.settings.haze > 0 ? print?.sun : print?.inks[0][1];
  const rings = sunLines(stage, Math.max(7 * unit, 2.5 * (stage.pen ?? 0)));
  // A plotter would cross the whole sky for the stars' little ink.
  const stars = stage.pen ? [] : starLines(stage);
  return [
    {
      paths: cut(rings),
      paint: paint ?? palette.ink,
      stroke: stage.pen ?? (stage.sun ? 5.8 : 0.8) * unit,
    },
    { paths: cut(stars), paint: paint ?? palette.ink, stroke: 1.8 * unit },
  ];
}

function penOf({ settings: { outline }, size, unit, count, crowding, pen, sun }: Stage): number {
  if (outline) return outline * size[1] / 1000;
  // Only a still has a sun of its own. In an animation, bold lines would pop as they come into view.
  if (!sun) return unit * (2.4 - 0.9 * crowding);
  // A plot pays for each pen's width with a pass.
  return unit * (pen ? 3 - 1.6 * crowding : 4.6 - crowding * (count > 64 ? 2.6 : 1.2));
}

/** The lines under a crest, each smoother than the one above and further from it. None cross. */
function echoesOf({ crest, floor }: Ridge, stage: Stage): Float32Array[] {
  const { unit, step, settings: { density }, crowding } = stage;
  const echoes = [];
  let line = crest,
    gap = Math.max((stage.sun ? 5.5 : 4.5) * unit / density, 2.5 * (stage.pen ?? 0));
  const count = Math.round(36 * density * (1 - crowding) ** 2);
  while (echoes.length < count && line.some((y, i) => y < floor[i])) {
    const above = line;
    line = lowPass(above, 0.7 * gap / step).map((y, i) => Math.max(y + gap, above[i] + 0.5 * gap));
    echoes.push(line);
    gap *= 1 + 0.09 / density;
  }
  return echoes;
}
