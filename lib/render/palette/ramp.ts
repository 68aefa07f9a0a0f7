import { channelsOf, type Colour, mix } from "./colour.ts";

/** Two or more colours, each at its place from 0 to 1. Places rise. */
export type Stops = readonly (readonly [place: number, colour: Colour])[];

/** Colours at equal steps. One colour alone makes a level ramp. */
export function evenly(...colours: Colour[]): Stops {
  if (colours.length === 1) return evenly(colours[0], colours[0]);
  return colours.map((colour, k) => [k / (colours.length - 1), colour]);
}

/** The colour at a place, blended in Oklab. The ramp is level beyond its ends. */
export function colourAt(stops: Stops, place: number): Colour {
  let k = 0;
  while (k + 2 < stops.length && place > stops[k + 1][0]) k++;
  const [start, from] = stops[k], [end, to] = stops[k + 1];
  return mix(from, to, (place - start) / (end - start));
}

/** `count` evenly spaced colours from place 0 to place 1, as red, green and blue from 0 to 255. */
export function colourTable(stops: Stops, count: number): Float32Array {
  const table = new Float32Array(3 * count);
  for (let i = 0; i < count; i++) {
    table.set(channelsOf(colourAt(stops, i / Math.max(1, count - 1))), 3 * i);
  }
  return table;
}
