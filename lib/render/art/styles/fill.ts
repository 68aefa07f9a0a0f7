import { clamp } from "../../../core/clamp.ts";
import { chance } from "../../../core/hash.ts";
import { type Colour, mix } from "../../palette/colour.ts";
import { colourAt } from "../../palette/ramp.ts";
import { lightOf, reachOf, scatter } from "../marks.ts";
import { woodsOf } from "../woods.ts";
import { colourOfRidge, lit, misted } from "../paints.ts";
import { blend, colourOn } from "../gradient.ts";
import { ribbons, summitFaces } from "../faces.ts";
import type { Gradient, Paint, Path, Shape } from "../shapes.ts";
import { sunSide } from "../sky.ts";
import { isSurface, lowest, pathsOf, type Ridge, type Stage, yAt } from "../stage.ts";

/** A filled shape with mist at its foot, and light on the slopes that face the sun. */
export function fill(ridge: Ridge, stage: Stage): Shape[] {
  const colour = colourOfRidge(ridge, stage), side = sunSide(stage);
  if (isSurface(stage)) {
    const paint = (light: number) => misted(lit(colour, light, stage), ridge, stage);
    // An animation, which has no sun of its own, takes fewer tones for speed.
    const tones = ribbons(ridge, stage, side, stage.sun ? 4 : 2).filter(([, paths]) =>
      paths.length > 0
    );
    return [
      body(ridge, stage, paint(0)),
      ...tones.map(([light, paths]) => ({ paths, paint: paint(light) })),
    ];
  }
  const light = washOf(colour, ridge, stage),
    shade = washOf(lit(colour, -0.8, stage), ridge, stage);
  // Only steep, tall summits have a shadow: a small one looks like a notch.
  const shadows = summitFaces(ridge, stage, -side).flatMap(({ path, top, foot, slope }) => {
    const strength = clamp(4 * slope - 1) * clamp((foot - top) / (90 * stage.unit) - 1.2) *
      clamp(2 - 2.5 * ridge.depth);
    if (strength === 0) return [];
    const colours = [1, 0.95, 0.8, 0.55, 0.25, 0].map((share, k) => {
      const y = top + (foot - top) * k / 5;
      return blend(colourOn(light, y), colourOn(shade, y), Math.round(256 * share * strength));
    });
    return { paths: [path], paint: { top, bottom: foot, colours } };
  });
  const trees = stage.scenery?.woods ? woodsOf(ridge, stage, lit(colour, -0.35, stage)) : [];
  // Grain would cost an animation more than all the rest.
  return [
    body(ridge, stage, light),
    ...shadows,
    ...stage.sun ? grainOf(ridge, stage, light) : [],
    ...trees,
  ];
}

/** A colour that holds along the crest, and is wiped away to pale mist below it. */
function washOf(colour: Colour, ridge: Ridge, stage: Stage): Gradient {
  const { palette, settings: { haze }, spacing, unit } = stage, near = clamp(ridge.depth);
  const far = mix(colour, colourAt(palette.layers, 0.45), Math.min(haze, 0.5) * (1 - near));
  const share = clamp(haze * (1.5 + 1.3 * near - 2.15 * near * near));
  return {
    top: 0.5 * (ridge.top + ridge.middle),
    bottom: ridge.middle + spacing + 70 * unit,
    colours: [0, 0.15, 0.55, 1].map((t) => mix(far, palette.haze, t * share)),
  };
}

/** Specks, as of ink on rough paper: dark under the crest and in the shade, and pale in the light. */
function grainOf(ridge: Ridge, stage: Stage, wash: Gradient): Shape[] {
  const { unit } = stage, lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage);
  const dark: Path[] = [], pale: Path[] = [], stroke = 1.7 * unit;
  for (const { x, y, seed } of scatter(ridge, stage, 3.4 * unit, 0)) {
    const below = y - yAt(ridge.crest, x, stage);
    if (!(below > stroke / 2) || y > yAt(ridge.floor, x, stage)) continue;
    const light = lightAt(x, below), left = clamp(1 - below / (1.3 * reachAt(x))) ** 1.5;
    const draw = chance(seed, 2), speck = [x, y, x + 0.4 * unit, y];
    if (draw < left * (0.25 - 0.75 * light)) dark.push(speck);
    else if (1 - draw < 0.5 * left * light) pale.push(speck);
  }
  // They keep close to the wash under them, or they would look like dirt.
  const tinted = (light: number) => ({
    ...wash,
    colours: wash.colours.map((colour, k) => lit(colour, light * (1 - 0.27 * k), stage)),
  });
  return [{ paths: dark, paint: tinted(-0.55), stroke }, {
    paths: pale,
    paint: tinted(0.6),
    stroke,
  }];
}

/** All that lies under a crest, as far down as can be seen. */
export function body(
  ridge: Ridge,
  stage: Stage,
  paint: Paint = misted(colourOfRidge(ridge, stage), ridge, stage),
): Shape {
  const paths = pathsOf(ridge.crest, stage).map((path) => {
    const left = path[0], right = path.at(-2)!;
    const bottom = lowest(ridge.floor, left, right, stage) + 2;
    for (let k = 1; k < path.length; k += 2) path[k] = Math.min(path[k], bottom);
    path.push(right, bottom, left, bottom);
    return path;
  });
  return { paths, paint };
}
