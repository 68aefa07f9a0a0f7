// Reads plots from their text, with none of the code that made them.
import { build, read } from "../../mod.ts";
import { randomFrom } from "./maps.ts";

/** Each layer's label, colour, width, and paths as x, y, x, y and so on. */
export function layersOf(svg) {
  return [...svg.matchAll(/<g ([^>]*inkscape:groupmode="layer"[^>]*)>([^]*?)<\/g>/g)].map((
    [, tag, body],
  ) => ({
    label: /inkscape:label="([^"]*)"/.exec(tag)[1],
    stroke: /stroke="([^"]*)"/.exec(tag)[1],
    width: +/stroke-width="([^"]*)"/.exec(tag)[1],
    paths: [...body.matchAll(/ d="M([^"]*)"/g)].map(([, data]) => data.split(/[L ]/).map(Number)),
  }));
}

/** How far the pens go while they are down, and up, given the paths of each. */
export function lengthsOf(pens) {
  let down = 0, up = 0;
  for (const paths of pens) {
    let x = paths[0]?.[0], y = paths[0]?.[1];
    for (const path of paths) {
      for (let k = 0; k < path.length; k += 2) {
        const step = Math.hypot(path[k] - x, path[k + 1] - y);
        if (k > 0) down += step;
        else up += step;
        x = path[k], y = path[k + 1];
      }
    }
  }
  return { down, up };
}

/** The green of a PNG's pixels. */
export async function greyOf(png) {
  return (await build(read(png, { channel: "green", range: [0, 255] }), { threads: 1 })).data;
}

/** Ways to strew short paths over a sheet of 400 by 280 mm. */
export const LAYOUTS = {
  scattered: (random) => dash(400 * random(), 280 * random(), random),
  clustered(random) {
    const cluster = Math.floor(12 * random()), spread = 20 * random() ** 4;
    return dash(30 * cluster + spread * random(), 97 * cluster % 260 + spread * random(), random);
  },
  "sharing ends": (random) => [200, 140, 400 * random(), 280 * random()],
  "all alike": () => [1, 2, 3, 4],
  loops(random) {
    const [x, y, toX, toY] = dash(400 * random(), 280 * random(), random);
    return [x, y, toX, y, toX, toY, x, toY, x, y];
  },
};

function dash(x, y, random) {
  return [x, y, x + 4 * random() - 2, y + 4 * random() - 2];
}

export function pathsIn(layout, count, seed = 1) {
  const random = randomFrom(seed);
  return Array.from({ length: count }, () => LAYOUTS[layout](random));
}
