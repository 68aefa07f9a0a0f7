// Real ground and ours, and measures of both, for tools/blind_trial.ts and the `realism` benchmark.
import {
  build,
  erode,
  type Heightmap,
  heightmap,
  levels,
  mountains,
  noise,
  read,
  resample,
  type Terrain,
} from "../../mod.ts";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const DATA = Deno.env.get("DRUMLIN_DATA") ??
  fileURLToPath(new URL("../../../shared/data", import.meta.url));

const file = (name: string, options?: Parameters<typeof read>[1]) =>
  read(join(DATA, "heightmaps", name), options);

/** Natural ground, with square cells. `scaled` is false where the size of a cell is not known. */
export const REAL: { name: string; scaled: boolean; terrain: Terrain }[] = [
  {
    name: "SRTM N44 W072",
    scaled: true,
    terrain: resample(file("n44w072.hgt"), { cell: 92.6 }),
  },
  {
    name: "Jacksboro",
    scaled: true,
    // Three seconds of arc, at 36.6° north.
    terrain: resample(file("npy-jacksboro-int16.npy", { cell: [74.4, 92.6] }), { cell: 92.6 }),
  },
  {
    name: "Terrain-RGB block",
    scaled: true,
    terrain: file("terrainrgb-12-{x}-{y}.png", { format: "terrain-rgb" }),
  },
  {
    name: "Fuji",
    scaled: true,
    // A tile of zoom 10, to judge by the ground that it spans.
    terrain: file("terrainrgb-fuji-512.png", { format: "terrain-rgb", cell: 62.4 }),
  },
  {
    name: "raw16 mountains",
    scaled: true,
    terrain: file("raw16-mountains-1024.raw", { cell: 10, range: [0, 2000] }),
  },
  {
    name: "Terrarium mountains",
    scaled: false,
    terrain: file("terrarium-mountains-256.png", { format: "terrarium" }),
  },
];

const CELL = 30;

const hills = (kind: "fbm" | "ridged", wavelength: number) => ({
  name: `noise ${kind} ${wavelength} m`,
  terrain: () => levels(noise({ kind, wavelength }), { to: [0, 0.25 * wavelength] }),
});

/** What we erode, for a map so many cells wide. Cells and relief are like those of the real maps. */
export const OURS: { name: string; terrain: (size: number) => Terrain }[] = [
  { name: "mountains", terrain: (size) => levels(mountains(), { to: [0, 0.12 * size * CELL] }) },
  ...[2000, 4000, 8000].flatMap((wavelength) => [
    hills("fbm", wavelength),
    hills("ridged", wavelength),
  ]),
];

/** One of `OURS`, eroded at the defaults. */
export function eroded(ours: typeof OURS[number], size: number, seed: number): Promise<Heightmap> {
  return build(erode(ours.terrain(size)), { size, cell: CELL, seed });
}

/** The square of cells with its top left corner at (left, top). */
export function cropOf(map: Heightmap, left: number, top: number, side: number): Heightmap {
  const data = new Float32Array(side * side)
    .map((_, k) => map.data[(top + Math.floor(k / side)) * map.width + left + k % side]);
  return heightmap({ width: side, height: side, data, cell: map.cell });
}

/** Horn's rise per metre to the east and to the south, for all but the outermost cells. */
export function gradientsOf({ width, height, data, cell }: Heightmap): [number, number][] {
  const gradients: [number, number][] = [];
  const rise = (k: number, along: number, across: number) =>
    data[k + along - across] + 2 * data[k + along] + data[k + along + across] -
    data[k - along - across] - 2 * data[k - along] - data[k - along + across];
  for (let y = 1; y < height - 1; y++) {
    for (let k = y * width + 1; k < (y + 1) * width - 1; k++) {
      gradients.push([rise(k, 1, width) / (8 * cell[0]), rise(k, width, 1) / (8 * cell[1])]);
    }
  }
  return gradients;
}

/** The mean rise per metre. */
export function meanSlope(gradients: [number, number][]): number {
  return gradients.reduce((sum, [x, y]) => sum + Math.hypot(x, y), 0) / gradients.length;
}
