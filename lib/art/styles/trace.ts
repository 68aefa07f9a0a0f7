import { mix } from "../../draw/colour.ts";
import { chance, hash } from "../../maths/hash.ts";
import { colourOfRidge, inkOf } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Path, Shape } from "../shapes.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";

/** Particles that cross the page. The slope steers them, and the heavier ones answer it late. */
export function trace(ridge: Ridge, stage: Stage): Shape[] {
  const { size: [width], unit, relief, spacing, settings, count, palette } = stage;
  const particles = Math.ceil(settings.density * Math.min(90, 640 / count));
  const steps = Math.ceil(width / (5 * unit)), stride = width / steps;
  const form = lowPass(ridge.form, 2 * unit / stage.step);
  const guide = Array.from({ length: steps + 1 }, (_, i) => yAt(form, i * stride, stage));
  const floor = guide.map((_, i) => yAt(ridge.floor, i * stride, stage) + 2 * stride);

  const paths: Path[] = [];
  for (let k = 0; k < particles; k++) {
    const seed = hash(ridge.seed, k), lane = ((k + chance(seed, 0)) / particles) ** 2.2;
    const drop = lane * (2.2 * spacing + 0.35 * relief * (1 - stage.crowding));
    const agility = 1 / (1 + 22 * Math.sqrt(lane) * chance(seed, 1));
    const way = k % 2 ? 1 : -1;
    let y = NaN, climb = 0, path: Path | undefined, before = NaN;
    for (let i = way > 0 ? 0 : steps; i >= 0 && i <= steps; i += way) {
      const slope = guide[i] - guide[i - way];
      if (Number.isNaN(slope)) [y, climb] = [guide[i] + drop, 0];
      else {
        climb += agility * (slope + 0.06 * (guide[i - way] + drop - y) - climb);
        y = Math.max(y + climb, guide[i] + 0.15 * drop);
      }
      const onPage = ridge.base + y;
      if (!path && onPage < floor[i]) {
        paths.push(path = Number.isNaN(before) ? [] : [(i - way) * stride, before]);
      }
      if (!Number.isNaN(y)) path?.push(i * stride, onPage);
      if (!(onPage < floor[i])) path = undefined;
      before = onPage;
    }
  }
  const colour = colourOfRidge(ridge, stage), paint = mix(colour, inkOf(ridge, stage), 0.3);
  // Separate shapes, so that the ink builds up where particles cross.
  const coats = [0, 1, 2].map((coat) => paths.filter((_, k) => k % 3 === coat));
  return [
    body(ridge, stage, mix(palette.sky.horizon, colour, 0.16)),
    ...coats.map((paths) => ({ paths, paint, stroke: 1.1 * unit, opacity: 0.55 })),
  ];
}
