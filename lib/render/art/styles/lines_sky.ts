import { partsWhere } from "../hidden.ts";
import { variableWidthStrokes } from "../line_width.ts";
import { accentOf, onDarkPaper } from "../paints.ts";
import { circle, type Path, type Shape } from "../shapes.ts";
import { glowOf, starsOf, sunLines, sunOf } from "../sky.ts";
import { type Stage, yAt } from "../stage.ts";
import { streaksOf, windLines } from "../wind.ts";

/** The sun, the moon, stars and clouds as lines, which are cut where the ridges stand before them. */
export function skyLines(stage: Stage): Shape[] {
  const sun = sunOf(stage), { unit, ridges, pen, size: [width, height] } = stage;
  const clearance = (x: number, y: number) =>
    ridges.reduce((least, { crest, opacity }) => {
      const room = yAt(crest, x, stage) - y + (1 - opacity) * 2 * sun.radius;
      return room < least ? room : least;
    }, Math.min(x, y, width - x, height * (stage.layout?.shore ?? 1) - y));
  const cut = (paths: Path[]) => paths.flatMap((path) => partsWhere(path, clearance));
  const paint = accentOf(stage), rings = cut(sunLines(stage, Math.max(8 * unit, 2.5 * (pen ?? 0))));
  // A plotter would cross the whole sky for the stars' little ink.
  if (pen) return [{ paths: rings, paint, stroke: pen }];
  const disc = { paths: rings, paint, stroke: (stage.sun ? 5.6 : 0.8) * unit };
  if (stage.settings.density === 0) return [disc];
  const stars = cut(starsOf(stage).map(([x, y, size]) => [x, y, x + 0.2 * size, y]));
  const discs = [disc, { paths: stars, paint, stroke: 2.6 * unit }];
  if (!stage.sun) return discs;
  const cloudAt = streaksOf(stage), glowAt = glowOf(stage);
  if (sun.radius === 0) {
    if (stage.settings.sun === 0) return discs;
    // On dark paper, thin gold would look brown, so only the glow has any, and the stars show.
    const dark = onDarkPaper(stage), lines = cut(windLines(stage, 8 * unit));
    const weightAt = (x: number, y: number) =>
      dark ? 2.2 * glowAt(x, y) ** 1.6 - 0.12 : 0.06 + 0.5 * cloudAt(x, y) + 0.7 * glowAt(x, y);
    return [...variableWidthStrokes(lines, weightAt, (dark ? 5.5 : 3.8) * unit, paint), ...discs];
  }
  // The sun's rings spread and thin, as ripples do.
  const ripples = [];
  for (let out = 11 * unit, gap = out; gap < 42 * unit; out += gap *= 1.055) {
    const stroke = 2.2 * unit * (11 * unit / gap), opacity = 1.2 - gap / (36 * unit);
    ripples.push({ paths: cut([circle(sun.x, sun.y, sun.radius + out)]), paint, stroke, opacity });
  }
  return [...ripples, ...discs];
}
