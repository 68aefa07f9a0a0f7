import { mix } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { chance, hash } from "../../../core/hash.ts";
import { boldestOn } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Path, Shape } from "../shapes.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";
import { body } from "./fill.ts";

/** The tracks of particles, as bright threads on a dark ground. */
export function trace(ridge: Ridge, stage: Stage): Shape[] {
  const { palette: { layers, ink, sky }, unit, crowding } = stage, far = 1 - ridge.depth;
  const glow = boldestOn(layers[0][1], sky.horizon, ink);
  // Separate coats, so that light builds up where tracks cross.
  const coats = tracksOf(ridge, stage).map((paths, coat) => ({
    paths,
    paint: mix(colourAt(layers, 0.55 + 0.3 * far + 0.15 * coat), glow, 0.15 + 0.3 * coat),
    stroke: unit * (1.5 - 0.25 * coat),
    opacity: 0.6 - 0.15 * crowding,
  }));
  return [body(ridge, stage, colourAt(layers, 0.55 * far)), ...coats];
}

/** Particles cross the page. The slope steers them, and the heavier ones answer it late. */
function tracksOf(ridge: Ridge, stage: Stage): Path[][] {
  const { size: [width], unit, relief, spacing, settings, count } = stage;
  const particles = Math.ceil(settings.density * Math.min(90, 520 / count));
  const steps = Math.ceil(width / (5 * unit)), stride = width / steps;
  const form = lowPass(ridge.form, 2 * unit / stage.step);
  const guide = Array.from({ length: steps + 1 }, (_, i) => yAt(form, i * stride, stage));
  const floor = guide.map((_, i) => yAt(ridge.floor, i * stride, stage) + 2 * stride);

  const coats: Path[][] = [[], [], []];
  for (let k = 0; k < particles; k++) {
    const seed = hash(ridge.seed, k), lane = ((k + chance(seed, 0)) / particles) ** 2.2;
    const drop = lane * (1.6 * spacing + 0.35 * relief * (1 - stage.crowding));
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
        coats[k % 3].push(path = Number.isNaN(before) ? [] : [(i - way) * stride, before]);
      }
      if (!Number.isNaN(y)) path?.push(i * stride, onPage);
      if (!(onPage < floor[i])) path = undefined;
      before = onPage;
    }
  }
  return coats;
}
