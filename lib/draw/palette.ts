/** Colours as 0xRRGGBB, each at its place from 0 (lowest) to 1 (highest). Places rise. */
export type Stops = readonly (readonly [place: number, colour: number])[];

/** The named palettes. */
export const PALETTES: Readonly<Record<"terrain" | "desert" | "arctic" | "volcanic", Stops>> = {
  terrain: [
    [0, 0x5f8a5c],
    [0.2, 0x82a268],
    [0.42, 0xb4b67e],
    [0.6, 0xbba27e],
    [0.76, 0xa89a90],
    [0.88, 0xd8d5d3],
    [1, 0xffffff],
  ],
  desert: [[0, 0xc48a58], [0.5, 0xe0ac6e], [1, 0xf4d29a]],
  arctic: [[0, 0x6f93ad], [0.35, 0xb5cddc], [0.7, 0xe6eef4], [1, 0xffffff]],
  volcanic: [[0, 0x4c4a4e], [0.45, 0x75625c], [0.8, 0xa8603f], [1, 0xe6a860]],
};

/** `count` evenly spaced colours from place 0 to place 1, as red, green and blue from 0 to 255. */
export function colourTable(stops: Stops, count: number): Float32Array {
  const table = new Float32Array(3 * count);
  for (let i = 0, k = 0; i < count; i++) {
    const place = i / Math.max(1, count - 1);
    while (k + 2 < stops.length && place > stops[k + 1][0]) k++;
    const [start, from] = stops[k], [end, to] = stops[k + 1];
    const t = Math.min(Math.max((place - start) / (end - start), 0), 1);
    for (let channel = 0; channel < 3; channel++) {
      const shift = 16 - 8 * channel;
      table[3 * i + channel] = (from >> shift & 255) * (1 - t) + (to >> shift & 255) * t;
    }
  }
  return table;
}
