import { extentOf, type HeightGrid, type Pair } from "./height_grid.ts";

const RADIANS = Math.PI / 180;

/** How many degrees the sun's disc reaches from its middle. A large sun gives soft shadows. */
const SUN_RADIUS = 4;

/** The sky's light comes from these bearings, at this slope. */
const SKY_BEARINGS = [20, 80, 140, 200, 260, 320];
const SKY_SLOPE = 0.14;

/** The depth in shadow, as a share of the map's size, at which half of that side's sky is hidden. */
const SKY_DEPTH = 0.02;

/** How much of the sun each cell sees, from 0 to 1. */
export function sunlightOf(heightGrid: HeightGrid, [bearing, altitude]: Pair): Float32Array {
  const [penumbra, umbra] = [altitude - SUN_RADIUS, altitude + SUN_RADIUS].map((degrees) =>
    depthsInShadow(heightGrid, bearing, Math.tan(Math.min(degrees, 89) * RADIANS))
  );
  for (let k = 0; k < umbra.length; k++) {
    const seen = -umbra[k] / (penumbra[k] - umbra[k]);
    umbra[k] = seen < 1 ? Math.max(seen, 0) : 1;
  }
  return umbra;
}

/** How much of the sky each cell sees, from 0 to 1. */
export function skylightOf(heightGrid: HeightGrid): Float32Array {
  const light = new Float32Array(heightGrid.data.length);
  const half = SKY_DEPTH * Math.max(...extentOf(heightGrid));
  for (const bearing of SKY_BEARINGS) {
    const depths = depthsInShadow(heightGrid, bearing, SKY_SLOPE);
    for (let k = 0; k < light.length; k++) {
      light[k] += (depths[k] > 0 ? half / (half + depths[k]) : 1) / SKY_BEARINGS.length;
    }
  }
  return light;
}

/**
 * How far each cell lies under the shadow of the ground toward a light, or less than 0 if over it.
 * The shadow's top is carried from line to line, away from the light.
 */
function depthsInShadow(heightGrid: HeightGrid, bearing: number, slope: number): Float32Array {
  const { width, height, cell, data } = heightGrid;
  const east = Math.sin(bearing * RADIANS) / cell[0];
  const south = -Math.cos(bearing * RADIANS) / cell[1];
  const byRows = Math.abs(south) >= Math.abs(east);
  const [toward, aside] = byRows ? [south, east] : [east, south];
  const [lines, length] = byRows ? [height, width] : [width, height];
  const [lineStep, cellStep] = byRows ? [width, 1] : [1, width];
  const fall = slope / Math.abs(toward), share = Math.abs(aside / toward);
  const side = aside > 0 ? 1 : -1;

  const depths = new Float32Array(data.length);
  let before = new Float32Array(length + 2).fill(NaN), tops = before.slice();
  for (let n = 0; n < lines; n++) {
    const start = (toward > 0 ? lines - 1 - n : n) * lineStep;
    for (let i = 1, k = start; i <= length; i++, k += cellStep) {
      const straight = before[i], rise = before[i + side] - straight;
      const top = straight + (Number.isNaN(rise) ? 0 : share * rise) - fall;
      depths[k] = top - data[k];
      tops[i] = top > data[k] || Number.isNaN(data[k]) ? top : data[k];
    }
    [before, tops] = [tops, before];
  }
  return depths;
}
