import { Heightmap } from "../../lib/engine/heightmap.ts";
import { groundCell } from "../../lib/core/place/ground.ts";

/** A map in degrees, with `heightAt(longitude, latitude)` in each cell. */
export async function degreeMap([west, south, east, north], [width, height], heightAt) {
  const [dx, dy] = [(east - west) / width, (south - north) / height];
  const geo = { transform: [west, dx, 0, north, 0, dy], crs: { geographic: true, epsg: 4326 } };
  const data = Float32Array.from(
    { length: width * height },
    (_, k) => heightAt(west + (k % width + 0.5) * dx, north + (Math.floor(k / width) + 0.5) * dy),
  );
  const cell = await groundCell(geo, width, height);
  return new Heightmap({ width, height, cell, geo }, data, false);
}

/** The longitude and latitude at a column and row of tiles, by the formula of slippy maps. */
export function degreesOfTile(z, x, y) {
  const n = Math.PI - 2 * Math.PI * y / 2 ** z;
  return [x / 2 ** z * 360 - 180, 180 / Math.PI * Math.atan(0.5 * (Math.exp(n) - Math.exp(-n)))];
}

/** The files below a folder, from there, in order. */
export function filesBelow(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(`${folder}/${name}`).map((path) => `${name}/${path}`) : [name]
  ).sort();
}
