import { build, erode, heightmap, levels, mountains, noise, write } from "../../mod.ts";
import { randomFrom } from "../support/maps.ts";
import { randomRing } from "../support/rings.ts";

const CELL = 5;

/** The top left of every map, in UTM zone 12. */
const [WEST, NORTH] = [495_000, 4_000_000];

/** How GDAL is told the columns of a CSV. */
const POINTS_VRT = `<OGRVRTDataSource><OGRVRTLayer name="points">
  <SrcDataSource>points.csv</SrcDataSource>
  <GeometryField encoding="PointFromColumns" x="x" y="y" z="z"/>
</OGRVRTLayer></OGRVRTDataSource>`;

/** Puts the files that the group `peers` reads into a workplace. GDAL saves the maps. */
export async function makeInputs(place, side) {
  const random = randomFrom(1), extent = side * CELL;
  const heightsOf = async (terrain) =>
    (await build(levels(terrain, { to: [0, 0.18 * extent] }), { size: side, cell: CELL })).data;
  const dem = await heightsOf(erode(mountains()));
  const maps = {
    dem,
    hills: dem.map((height) => height / 4),
    noisy: dem.map((height) => height + random() - 0.5),
    spiked: dem.map((height) => height + (random() < 0.001 ? 200 : 0)),
    holed: withHoles(dem.slice(), side, random),
    pitted: await heightsOf(noise({ wavelength: 200 * CELL, roughness: 0.7, octaves: 9 })),
  };
  const corners = [WEST, NORTH, WEST + extent, NORTH - extent].join(" ");
  for (const [name, data] of Object.entries(maps)) {
    await write(heightmap({ width: side, height: side, data }), place.at("made.tif"));
    await place.run(`gdal_translate -a_srs EPSG:32612 -a_ullr ${corners} made.tif ${name}.tif`);
  }

  const onMap = ([x, y]) => [WEST + x * extent, NORTH - y * extent];
  const polygon = (ring) => ({ type: "Polygon", coordinates: [[...ring, ring[0]].map(onMap)] });
  const line = (points) => ({ type: "LineString", coordinates: points.map(onMap) });
  const many = (length, make) => Array.from({ length }, (_, n) => make(n / (length - 1)));
  const shapes = {
    plots: many(10_000, () => polygon(randomRing(random, [random(), random()], 1 / 256, 5))),
    coast: [polygon(randomRing(() => 0.99 + random() / 100, [0.5, 0.5], 0.49, 100_000))],
    course: [line(many(40, (t) => [0.05 + 0.9 * t, 0.5 + Math.sin(7 * t) / 4]))],
    ends: [line([[0.05, 0.05], [0.95, 0.95]])],
  };
  for (const [name, geometries] of Object.entries(shapes)) {
    const features = geometries.map((geometry) => ({ type: "Feature", properties: {}, geometry }));
    const crs = { type: "name", properties: { name: "urn:ogc:def:crs:EPSG::32612" } };
    const text = JSON.stringify({ type: "FeatureCollection", crs, features });
    Deno.writeTextFileSync(place.at(`${name}.geojson`), text);
  }
  const points = many(side * side / 64, () => {
    const [i, j] = [side * random(), side * random()];
    const values = [...onMap([i / side, j / side]), dem[Math.floor(j) * side + Math.floor(i)]];
    return values.map((value) => value.toFixed(2));
  });
  Deno.writeTextFileSync(place.at("points.csv"), ["x,y,z", ...points, ""].join("\n"));
  Deno.writeTextFileSync(place.at("points.vrt"), POINTS_VRT);
  return { dem, onMap, extent, side };
}

/** Cuts out a tenth of the cells: half in discs of many sizes, and half one by one. */
function withHoles(data, side, random) {
  let missing = 0;
  const cut = (k) => {
    if (!Number.isNaN(data[k])) missing++;
    data[k] = NaN;
  };
  while (missing < data.length / 20) {
    const radius = Math.round(3 * (side / 60) ** random());
    const [x, y] = [0, 0].map(() => radius + Math.floor(random() * (side - 2 * radius)));
    for (let j = -radius; j <= radius; j++) {
      for (let i = -radius; i <= radius; i++) {
        if (i * i + j * j < radius * radius) cut((y + j) * side + x + i);
      }
    }
  }
  while (missing < data.length / 10) cut(Math.floor(random() * data.length));
  return data;
}
