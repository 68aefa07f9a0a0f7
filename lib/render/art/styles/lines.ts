import { clamp } from "../../../core/clamp.ts";
import { visibleParts } from "../hidden.ts";
import { variableWidthStrokes } from "../line_width.ts";
import { lightOf, reachOf } from "../marks.ts";
import { inkOf, onDarkPaper } from "../paints.ts";
import { lowPass } from "../profile.ts";
import type { Shape } from "../shapes.ts";
import { type Ridge, type Stage, yAt } from "../stage.ts";

/** A crest and the echoes under it, with all that is hidden cut away. */
export function lines(ridge: Ridge, stage: Stage): Shape[] {
  const { crowding, unit } = stage, inFront = crestsBefore(ridge, stage);
  const crest = crestOf(ridge, stage);
  const echoes = echoesOf(ridge, stage).flatMap((line) => visibleParts(line, inFront, stage));
  if (!stage.scenery?.engraved) {
    const usual = unit * (stage.sun ? 2.2 - 0.8 * crowding : 0.9 - 0.2 * crowding);
    const stroke = stage.pen ?? Math.min(crest.stroke!, usual);
    return [{ paths: echoes, paint: crest.paint, stroke }, crest];
  }
  // As in an engraving, lines swell in the shade, or in the light if the paper is dark.
  const dark = onDarkPaper(stage);
  const lightAt = lightOf(ridge, stage), reachAt = reachOf(ridge, stage);
  const weightAt = (x: number, y: number) => {
    const below = y - yAt(ridge.crest, x, stage), mist = clamp(below / (1.5 * reachAt(x)));
    return 0.14 + (0.54 + (dark ? 0.36 : -0.36) * lightAt(x, below)) * (1 - mist);
  };
  const widest = unit * (5.2 - 3 * crowding) / Math.max(stage.settings.density, 1);
  return [...variableWidthStrokes(echoes, weightAt, widest, crest.paint), crest];
}

/** As much of a crest as can be seen. */
export function crestOf(ridge: Ridge, stage: Stage): Shape {
  return {
    paths: visibleParts(ridge.crest, crestsBefore(ridge, stage), stage),
    paint: inkOf(ridge, stage),
    stroke: penOf(stage) * (0.7 + 0.4 * Math.abs(ridge.depth)),
  };
}

function crestsBefore(ridge: Ridge, { ridges, land, layout, size }: Stage): Float32Array[] {
  const crests = ridges.slice(ridges.indexOf(ridge) + 1).map(({ crest }) => crest);
  if (layout?.shore) crests.push(ridge.crest.map(() => layout.shore! * size[1]));
  return land ? [...crests, land] : crests;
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
  const echoes = [], engraved = stage.scenery?.engraved;
  let line = crest,
    gap = Math.max(
      (engraved ? 6.5 : stage.sun ? 5.5 : 4.5) * unit / density,
      2.5 * (stage.pen ?? 0),
    );
  const count = Math.round((engraved ? 64 : 36) * density * (1 - crowding) ** 2);
  while (echoes.length < count && line.some((y, i) => y < floor[i])) {
    const above = line;
    line = lowPass(above, 0.7 * gap / step).map((y, i) => Math.max(y + gap, above[i] + 0.5 * gap));
    echoes.push(line);
    gap *= 1 + (engraved ? 0.035 : 0.09) / density;
  }
  return echoes;
}
