// Maps from about 40° to 70° N on WGS 84, with their geodesy written plainly.

import { groundCell } from "../../lib/core/place/ground.ts";
import { systemNamed } from "../../lib/core/place/system.ts";
import { Heightmap } from "../../lib/engine/heightmap.ts";

export const DEGREE = Math.PI / 180;
const [A, E2] = [6378137, 0.00669437999014], E = Math.sqrt(E2);

/** The radius of the parallel at a latitude in radians. */
export function ring(lat) {
  return A * Math.cos(lat) / Math.sqrt(1 - E2 * Math.sin(lat) ** 2);
}

/** The metres along a meridian from the equator, by Simpson's rule. */
export function arc(lat) {
  let sum = 0;
  for (let k = 0; k <= 16; k++) {
    sum += (k % 16 ? 2 + k % 2 * 2 : 1) / (1 - E2 * Math.sin(lat * k / 16) ** 2) ** 1.5;
  }
  return A * (1 - E2) * sum * lat / 48;
}

function latitudeAt(metres) {
  let lat = 0;
  for (let n = 0; n < 5; n++) lat += (metres - arc(lat)) / A;
  return lat;
}

function isometric(lat) {
  return Math.atanh(Math.sin(lat)) - E * Math.atanh(E * Math.sin(lat));
}

function fromIsometric(psi) {
  let lat = 0;
  for (let n = 0; n < 5; n++) lat = Math.asin(Math.tanh(psi + E * Math.atanh(E * Math.sin(lat))));
  return lat;
}

/** Each system's west, north, east and south, and the latitude of a point. */
export const SYSTEMS = {
  degrees: { code: "EPSG:4326", box: [-1, 70, 1, 40], latitude: (_, y) => y * DEGREE },
  mercator: {
    code: "EPSG:3395",
    box: [0, 11.03e6, 4e6, 4.84e6],
    latitude: (_, y) => fromIsometric(y / A),
  },
  polar: {
    code: "EPSG:3413",
    box: [1e6, -2e6, 3.5e6, -4.6e6],
    latitude: (x, y) =>
      fromIsometric(isometric(70 * DEGREE) - Math.log(Math.hypot(x, y) / ring(70 * DEGREE))),
  },
  sinusoidal: {
    code: "ESRI:54008",
    box: [1e6, 7.77e6, 3e6, 4.43e6],
    latitude: (_, y) => latitudeAt(y),
  },
};

/** A north-up grid over a box in a system. */
export async function gridOver({ code, box: [west, north, east, south] }, width, height) {
  const transform = [west, (east - west) / width, 0, north, 0, (south - north) / height];
  const geo = { transform, crs: await systemNamed(code) };
  return { width, height, geo, cell: await groundCell(geo, width, height) };
}

/** A map in one of `SYSTEMS`, with `heightAt({ lat, x, i, j })` metres in each cell. */
export async function wideMap(system, heightAt, width = 48, height = 96) {
  const grid = await gridOver(system, width, height),
    [west, dx, , north, , dy] = grid.geo.transform;
  const data = Float32Array.from({ length: width * height }, (_, k) => {
    const [i, j] = [k % width, Math.floor(k / width)], x = west + (i + 0.5) * dx;
    return heightAt({ lat: system.latitude(x, north + (j + 0.5) * dy), x, i, j });
  });
  return new Heightmap(grid, data, false);
}
