// The sky in water, and the open sea round an island. Both depend only on a frame's row.

import { channelsOf, mix } from "../../../lib/render/palette/colour.ts";
import { PALETTES } from "../../../lib/render/palette/named_palettes.ts";
import type { Palette } from "../../../lib/render/palette/palette.ts";
import type { Lens } from "./perspective.ts";

/** A sea that lies behind and around a landscape, out to the horizon. Lengths are in cells. */
export interface OpenSea {
  level: number;
  /** Its red, green and blue in the sun. */
  colour: ArrayLike<number>;
  /** The red, green and blue that all fades into with distance. */
  haze: ArrayLike<number>;
  /** One over the distance at which it has half faded. */
  thickness: number;
}

/** The most that haze hides, which leaves the horizon to be seen. */
const MOST_HAZE = 0.7;

/** The sky has the colour of its top from this many radians up. */
const SKY_TOP = 0.3;

/** What a palette's sky multiplies the red, green and blue of water by: 1 on a clear day. */
export function skylightOf({ sky }: Palette): number[] {
  const [own, day] = [sky, PALETTES.terrain.sky]
    .map(({ top, horizon }) => channelsOf(mix(top, horizon, 0.5)));
  return own.map((light, c) => 0.2 + 0.8 * light / day[c]);
}

/** The radians below the horizontal at which a frame's row looks. */
function dipOf({ focal, centre, pitch }: Lens, y: number): number {
  return pitch + Math.atan((y - centre) / focal);
}

/** For each row of a frame: the red, green and blue of the sky that water mirrors, and its share. */
export function sheenOf({ sky }: Palette, lens: Lens, rows: number): Float32Array {
  const sheen = new Float32Array(4 * rows);
  for (let y = 0; y < rows; y++) {
    const dip = Math.max(0, dipOf(lens, y + 0.5));
    // Schlick's form of Fresnel's law, but lower at the horizon, as on water with waves.
    const share = 0.05 + 0.55 * (1 - Math.sin(dip)) ** 5;
    sheen.set([...channelsOf(mix(sky.horizon, sky.top, 0.35 + dip / SKY_TOP)), share], 4 * y);
  }
  return sheen;
}

/** How much of what lies at a depth in the view is lost in an open sea's haze. */
export function hazeAt(depth: number, { thickness }: OpenSea): number {
  const square = (depth * thickness) ** 2;
  return MOST_HAZE * square / (1 + square);
}

/** A backdrop with the open sea below its horizon, as seen from a height. */
export function withSea(
  backdrop: Float32Array,
  sea: OpenSea,
  sheen: Float32Array,
  lens: Lens,
  z: number,
): Float32Array {
  const horizon = lens.centre - lens.focal * Math.tan(lens.pitch), rows = backdrop.slice();
  for (let y = Math.max(0, Math.floor(horizon)); 3 * y < rows.length; y++) {
    const top = Math.max(y, horizon), dip = dipOf(lens, (top + y + 1) / 2);
    const haze = hazeAt((z - sea.level) * Math.cos(dip - lens.pitch) / Math.sin(dip), sea);
    for (let c = 0; c < 3; c++) {
      const water = sea.colour[c] + sheen[4 * y + 3] * (sheen[4 * y + c] - sea.colour[c]);
      rows[3 * y + c] += (y + 1 - top) * (water + haze * (sea.haze[c] - water) - rows[3 * y + c]);
    }
  }
  return rows;
}
