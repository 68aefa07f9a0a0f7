import { type Colour, colourOf } from "../../../lib/render/palette/colour.ts";
import { colourAt, type Stops } from "../../../lib/render/palette/ramp.ts";
import { waterColour } from "../../../lib/render/water.ts";

/** The tone of a vertex on water, which is on no ramp. */
export const WATER_TONE = -1;

const TONES = 1024;

/** Water that has one colour has that of this depth, in metres. */
const USUAL_DEPTH = 12;

/** Makes the function that gives a tone's colour, in the form that `spell` gives it. */
export function toneColours<T>(ramp: Stops, spell: (colour: Colour) => T): (tone: number) => T {
  const table = Array.from({ length: TONES + 1 }, (_, k) => spell(colourAt(ramp, k / TONES)));
  const rgb = new Float32Array(3);
  waterColour(rgb, USUAL_DEPTH);
  const water = spell(colourOf(Array.from(rgb, (byte) => byte / 255)));
  return (tone) => tone === WATER_TONE ? water : table[Math.round(TONES * tone)];
}
