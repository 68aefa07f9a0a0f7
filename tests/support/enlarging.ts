// Shrinks real maps, enlarges them again, and measures how near they come to the truth.
import { join } from "node:path";
import { build, read, upres } from "../../mod.ts";
import { DATA } from "./environment.ts";
import { mapOf } from "./maps.ts";

/** The maps that the constants of `upres` were chosen on. */
export const TUNING = [
  "terrainrgb-12-758-1608.png",
  "terrainrgb-12-759-1609.png",
  "npy-jacksboro-int16.npy",
  "terrarium-mountains-256.png",
  "tif-int16-zurich-no-crs.tif",
  "tif-lidar-roads-slovenia-1m.tif",
];

/** Maps that had no say in them. */
export const HELD_OUT = [
  "n44w072.hgt",
  "terrainrgb-fuji-512.png",
  "png16-new-zealand-256.png",
  "terrainrgb-12-758-1609.png",
  "terrainrgb-12-759-1608.png",
  "png8-rgb-grand-canyon-512.png",
  "png16-london-1280.png",
  "tif-city-mercator-tiled-lzw.tif",
  "tif-lidar-ditches-nz-1m.tif",
];

/** A real map, cut to whole blocks of 8 cells. */
export async function realMap(name) {
  const format = { terrainrgb: "terrain-rgb", terrarium: "terrarium" }[name.split("-")[0]];
  const { width, height, cell, data } = await build(
    read(join(DATA, "heightmaps", name), { format }),
  );
  return mapOf(width & ~7, height & ~7, (i, j) => data[j * width + i], { cell });
}

/** The plain means of blocks, not rounded to float32. */
function blockMeans({ width, height, data }, factor) {
  const across = width / factor, means = new Float64Array(across * height / factor);
  for (let j = 0, k = 0; j < height; j++) {
    const row = Math.floor(j / factor) * across;
    for (let i = 0; i < width; i++) means[row + Math.floor(i / factor)] += data[k++] / factor ** 2;
  }
  return means;
}

/** A map of those means. */
export function shrunk(map, factor) {
  const [width, height] = [map.width / factor, map.height / factor],
    means = blockMeans(map, factor);
  const cell = map.cell.map((side) => side * factor);
  return mapOf(width, height, (i, j) => means[j * width + i], { cell });
}

/** Filters along x and then y, by a weight of the distance in old cells. Edges are repeated. */
function filtered(map, factor, radius, weightAt) {
  const transposed = ({ width, height, data }) => {
    const taps = Array.from({ length: width * factor }, (_, i) => {
      const at = (i + 0.5) / factor - 0.5, cells = [], weights = [];
      for (let k = Math.ceil(at - radius); k <= at + radius; k++) {
        cells.push(Math.min(Math.max(k, 0), width - 1));
        weights.push(weightAt(k - at));
      }
      return { cells, weights, total: weights.reduce((sum, weight) => sum + weight) };
    });
    return mapOf(height, width * factor, (j, i) => {
      const { cells, weights, total } = taps[i];
      let sum = 0;
      for (let n = 0; n < cells.length; n++) sum += weights[n] * data[j * width + cells[n]];
      return sum / total;
    });
  };
  return transposed(transposed(map));
}

/** Lanczos with three lobes. */
export function lanczos(map, factor) {
  const sinc = (x) => x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x);
  return filtered(map, factor, 3, (x) => sinc(x) * sinc(x / 3));
}

/** The RMS difference, without the outer four cells, where filters guess. */
function distance({ width, height, data }, other) {
  let sum = 0;
  for (let j = 4; j < height - 4; j++) {
    for (let k = j * width + 4; k < (j + 1) * width - 4; k++) sum += (data[k] - other.data[k]) ** 2;
  }
  return Math.sqrt(sum / ((width - 8) * (height - 8)));
}

/** The RMS of what a Gaussian blur of one cell takes away. */
export function finestRoughness(map) {
  return distance(map, filtered(map, 1, 4, (x) => Math.exp(-x * x / 2)));
}

/** Roughness is a share of the truth's, `error` of Lanczos's, and `drift` of the relief. */
export async function scoreOf(truth, factor) {
  const coarse = shrunk(truth, factor), plain = lanczos(coarse, factor);
  const ours = await build(upres(coarse, { factor })), rough = finestRoughness(truth);
  const most = (values) => values.reduce((a, b) => Math.max(a, b));
  const relief = most(coarse.data) + most(coarse.data.map((h) => -h));
  return {
    roughness: finestRoughness(ours) / rough,
    plainRoughness: finestRoughness(plain) / rough,
    error: distance(ours, truth) / distance(plain, truth),
    drift: most(blockMeans(ours, factor).map((h, k) => Math.abs(h - coarse.data[k]))) / relief,
  };
}
