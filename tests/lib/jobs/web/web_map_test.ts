import assert from "node:assert/strict";
import { build, filter, mesh, noise, read, shade, splat, write } from "../../../../mod.ts";
import { Heightmap } from "../../../../lib/engine/heightmap.ts";
import { platformHost } from "../../../../lib/core/host.ts";
import { accessRule } from "../../../../lib/editor/access.ts";
import { terrainOf } from "../../../../lib/engine/node.ts";
import { sandboxed } from "../../../../lib/hosts/sandbox.ts";
import { runOutputs } from "../../../../lib/jobs/outputs.ts";
import { cli, lacks, run, scratch } from "../../../support/environment.ts";
import { assertClose, assertSameBits } from "../../../support/maps.ts";
import { assertRefused, spy } from "../../../support/refusals.ts";
import { degreeMap, degreesOfTile, filesBelow } from "../../../support/web.ts";

const ALPS = [7.6, 45.93, 7.74, 46.03], SMALL = { tileSize: 32 };
const ramp = (longitude, latitude) => 1000 + 4000 * (longitude - 7.6) + 3000 * (latitude - 46);
const alps = () => degreeMap(ALPS, [60, 60], ramp);
const tilesIn = (folder) => filesBelow(folder).filter((name) => name.endsWith(".png"));
const jsonAt = (path) => JSON.parse(Deno.readTextFileSync(path));

/** Calls back with each cell of a tile, and its longitude and latitude. */
async function eachCell(folder, name, visit) {
  const [z, x, y] = name.match(/\d+/g).map(Number);
  const { data, width } = await build(read(`${folder}/${name}`));
  data.forEach((height, k) => {
    const [i, j] = [k % width + 0.5, Math.floor(k / width) + 0.5];
    visit(height, ...degreesOfTile(z, x + i / width, y + j / width), z);
  });
}

Deno.test("heights lie where the formula puts them at every zoom, and are holes beyond", async () => {
  using folder = scratch();
  const report = await write(await alps(), folder.at("t/{z}/{x}/{y}.png"), SMALL);
  const names = tilesIn(folder.at("t")), json = jsonAt(folder.at("t/tiles.json"));
  // A cell is 0.14° / 60 wide, and 360° / 32 / 2¹³ is the first pixel that is no wider.
  assert.deepEqual(
    [json.tiles, json.minzoom, json.maxzoom, json.tileSize, json.encoding, json.bounds],
    [["t/{z}/{x}/{y}.png"], 0, 13, 32, "mapbox", ALPS],
  );
  assert.equal(new Set(names.map((name) => parseInt(name))).size, 14);
  assert.deepEqual(report.steps.map(({ step }) => step), ["heightmap", "write"]);
  assert.equal(report.steps[1].tiles, names.length);
  let checked = 0;
  for (const name of names) {
    await eachCell(folder.at("t"), name, (height, longitude, latitude, z) => {
      const inside = Math.min(
        longitude - 7.6,
        7.74 - longitude,
        latitude - 45.93,
        46.03 - latitude,
      );
      const pixel = 360 / 32 / 2 ** z;
      if (inside < -pixel) assert.ok(Number.isNaN(height), name);
      if (inside < pixel + 0.005) return;
      assert.ok(Math.abs(height - ramp(longitude, latitude)) < 0.3, `${name}: ${height}`);
      checked++;
    });
  }
  assert.ok(checked > 9000);
});

Deno.test("the tiles have gdal2tiles' numbers", { ignore: lacks("gdal") }, async () => {
  using folder = scratch();
  const map = await degreeMap([-70.3, -33.6, -69.2, -32.4], [90, 90], () => 100);
  await shade(map, folder.at("map.tif"), { palette: "grey" });
  await shade(map, folder.at("ours/{z}/{x}/{-y}.png"), { tileSize: 64, maxZoom: 9 });
  const words = ["-q", "-z", "0-9", "-w", "none", "--tilesize", "64", "map.tif", "theirs"];
  assert.equal((await run("gdal2tiles.py", words, { cwd: folder.path })).code, 0);
  assert.deepEqual(tilesIn(folder.at("ours")), tilesIn(folder.at("theirs")));
});

Deno.test("tiles that are read and written keep their samples, numbers and size", async () => {
  using folder = scratch();
  const holey = (...point) => Math.sin(400 * point[0]) > 0.9 ? NaN : ramp(...point) - 1200;
  const map = await degreeMap(ALPS, [60, 60], holey);
  for (const format of ["terrain-rgb", "terrarium"]) {
    const [first, second] = ["a", "b"].map((name) => folder.at(`${format}-${name}`));
    await write(map, `${first}/{z}/{x}/{y}.png`, { format, tileSize: 48 });
    await write(read(`${first}/{z}/{x}/{y}.png`), `${first}.pmtiles`);
    await write(read(`${first}.pmtiles`), `${second}/{z}/{x}/{y}.png`);
    assert.deepEqual(tilesIn(second), tilesIn(first));
    const top = await build(read(Deno.readFileSync(`${first}/0/0/0.png`)));
    assert.equal(top.data.filter((height) => !Number.isNaN(height)).length, 1);
    const deepest = tilesIn(first).filter((name) => name.startsWith("12/"));
    assert.ok(deepest.length > 3 && jsonAt(`${second}/tiles.json`).maxzoom === 12);
    for (const name of deepest) {
      assert.deepEqual(
        Deno.readFileSync(`${second}/${name}`),
        Deno.readFileSync(`${first}/${name}`),
      );
    }
  }
});

Deno.test("a map across the 180th meridian has tiles on both sides, and reads back", async () => {
  using folder = scratch();
  const heightAt = (longitude) => 100 * ((longitude + 360) % 360 - 178);
  const map = await degreeMap([178.5, -18, 181.5, -16], [60, 40], heightAt);
  await write(map, folder.at("{z}/{x}/{y}.png"), SMALL);
  const names = tilesIn(folder.path), columns = names.filter((name) => name.startsWith("8/"));
  assert.deepEqual([...new Set(columns.map((name) => name.split("/")[1]))], [
    "0",
    "1",
    "254",
    "255",
  ]);
  for (const name of columns) {
    await eachCell(folder.path, name, (height, longitude, latitude) => {
      if (Math.abs(longitude) < 178.7 || Math.abs(latitude + 17) > 0.9) return;
      assert.ok(Math.abs(height - heightAt(longitude)) < 0.2, name);
    });
  }
  assert.deepEqual(jsonAt(folder.at("tiles.json")).bounds, [-180, -18, 180, -16]);
  assert.equal((await build(read(folder.at("{z}/{x}/{y}.png")))).width, 4 * 32);
  const { data } = await build(read(folder.at("0/0/0.png")));
  assert.deepEqual([...data.keys()].filter((k) => data[k] >= 0).map((k) => k % 32), [0, 31]);
});

Deno.test("the poles are cut, and a map round one goes all round", async () => {
  using folder = scratch();
  const geo = { transform: [-2e6, 1e5, 0, 2e6, 0, -1e5], crs: { geographic: false, epsg: 3031 } };
  const polar = new Heightmap(
    { width: 40, height: 40, cell: [1e5, 1e5], geo },
    new Float32Array(1600).fill(7),
    false,
  );
  await write(polar, folder.at("p/{z}/{x}/{y}.png"), { tileSize: 16, maxZoom: 2 });
  const [west, south, east] = jsonAt(folder.at("p/tiles.json")).bounds;
  assert.deepEqual([west, south, east], [-180, -85.0511288, 180]);
  const { data } = await build(read(folder.at("p/0/0/0.png")));
  assertSameBits(data.subarray(-32), new Float32Array(32).fill(7));
  const past = await degreeMap([0, 86, 10, 89], [9, 9], () => 1);
  await assert.rejects(write(past, folder.at("q.pmtiles")), /past 85.05°/);
});

Deno.test("steps run once, whatever the zooms, threads and memory", async () => {
  using folder = scratch();
  let cells = 0;
  const counting = filter({
    name: "counting",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ input }) => ({ range: input.range }),
    compute(out, { input }) {
      cells += out.data.length;
      return Promise.resolve(out.data.set(input.data));
    },
  });
  const map = await alps();
  await write(counting(map), folder.at("a.pmtiles"), SMALL);
  assert.equal(cells, 60 * 60);
  await write(map, folder.at("b.pmtiles"), { ...SMALL, threads: 1, memory: "64M" });
  assert.deepEqual(...["a", "b"].map((name) => Deno.readFileSync(folder.at(`${name}.pmtiles`))));
});

Deno.test("a height has one colour at every zoom", async () => {
  using folder = scratch();
  // Coarser zooms average the peaks away, so their own span would be less.
  const peaks = (x, y) => x > 7.7 && Math.sin(2000 * x) * Math.sin(3000 * y) > 0.5 ? 3000 : 0;
  const map = await degreeMap(ALPS, [60, 60], (x, y) => peaks(x, y) + (y > 46.01 ? 0 : 900));
  await shade(map, folder.at("{z}/{x}/{y}.png"), SMALL);
  const colours = [];
  for (const zoom of [13, 12, 11, 10]) {
    const { data, width, geo: { transform: [x, step, , y] } } = await build(
      read(folder.at("{z}/{x}/{y}.png"), { zoom, channel: "red" }),
    );
    // 7.64° E, 45.96° N.
    colours.push(data[Math.floor((y - 5773941) / step) * width + Math.floor((850481 - x) / step)]);
  }
  assert.ok(colours[0] > 0);
  assertClose(colours, colours.map(() => colours[0]), 0);
});

Deno.test("each layer of splat gets a set, and a generator lies on the map", async () => {
  using folder = scratch();
  const layer = [noise({ wavelength: 900 }), noise({ wavelength: 700, seed: 2 })];
  await splat(await alps(), folder.at("w{layer}.pmtiles"), { layer, ...SMALL });
  const [a, b] = await Promise.all([0, 1].map((k) => build(read(folder.at(`w${k}.pmtiles`)))));
  assert.ok(new Set(b.data).size > 20);
  assertClose(a.data.map((weight, k) => weight + b.data[k]), a.data.map(() => 1), 1e-6);
});

Deno.test("old tiles go if they are ours, and stop the job if not", async () => {
  using folder = scratch();
  const name = folder.at("{z}/{x}/{y}.png"), map = await alps();
  await write(map, name, SMALL);
  const before = filesBelow(folder.path);
  await assert.rejects(write(read(name), name), /is an input/);

  const stop = new AbortController(), onProgress = () => tilesIn(folder.path) && stop.abort();
  await assert.rejects(
    write(map, name, { ...SMALL, maxZoom: 14, signal: stop.signal, onProgress }),
  );
  assert.deepEqual(filesBelow(folder.path), before);

  const west = await degreeMap(ALPS, [60, 60], (x) => x < 7.62 ? 5 : NaN);
  await write(west, name, { ...SMALL, maxZoom: 12 });
  const back = await build(read(name));
  assert.deepEqual([back.width, back.range], [32, [5, 5]]);

  Deno.mkdirSync(folder.at("14/1"), { recursive: true });
  Deno.writeFileSync(folder.at("14/1/2.png"), await write(noise(), { size: 4 }));
  const unused = spy("prepare", () => assert.fail("it has begun"))(map);
  await assert.rejects(write(unused, name, SMALL), /2.png" would be read as a part of the new map/);
});

Deno.test("what cannot be web tiles is refused by name, and leaves nothing", async () => {
  using folder = scratch();
  const map = await alps(), name = folder.at("t/{z}/{x}/{y}.png"), archive = folder.at("t.pmtiles");
  const grid = { width: 60, height: 60, cell: map.cell, geo: map.geo };
  for (
    const [job, message] of [
      [() => write(noise(), name), /no place/],
      [() => write(new Heightmap(grid, new Float32Array(3600), true), archive), /relative/],
      [
        () => write(new Heightmap(grid, new Float32Array(3600).fill(NaN), false), archive),
        /no heights/,
      ],
      [() => mesh(map, archive), /mesh: it cannot make web tiles/],
      [() => write(map, folder.at("{z}/{x}/{y}.tif")), /ends in .png/],
      [() => write(map, folder.at("{z}.png")), /both {x} and {y}/],
      [() => write(map, folder.at("{z}{x}/{y}.png")), /more than digits/],
      [() => write(map, archive, { format: "r16" }), /web tiles are terrain-rgb/],
      [() => write(map, name, { for: "unity" }), /for cannot be used/],
      [() => write(map, name, { overlap: 1, ...SMALL }), /overlap cannot be used/],
      [() => write(map, name, { resume: true }), /resume cannot be used/],
      [() => write(map, name, { tile: [0, 0] }), /tile cannot be used/],
      [() => write(map, name, { maxZoom: 24 }), /past the limit of 1,048,576 tiles/],
      [() => write(map, folder.at("a.png"), { maxZoom: 3 }), /max-zoom needs/],
    ]
  ) await assert.rejects(job, message);
  assert.deepEqual(folder.list(), []);
});

Deno.test("the editor may use a set outside its folder only by its name", async () => {
  using folder = scratch();
  const name = folder.at("out/dem-{z}/{x}/{y}.png"), map = await alps(), host = platformHost();
  const exporting = (outputs) => {
    const paths = { folder: folder.at("graph"), inputs: [], outputs, graphFile() {} };
    const files = { host: sandboxed(host, accessRule(host.files, paths)) };
    return (maxZoom) =>
      runOutputs([terrainOf(write.definition, { file: name }, map)], { ...SMALL, maxZoom }, files);
  };
  await assert.rejects(exporting([])(3), /outside the graph's folder/);
  for (const maxZoom of [3, 1]) await exporting([name])(maxZoom);
  assert.deepEqual(filesBelow(folder.at("out")), [
    "dem-0/0/0.png",
    "dem-1/1/0.png",
    "dem.tiles.json",
  ]);
});

Deno.test("a saved graph writes web tiles again, and jobs refuses them", async () => {
  using folder = scratch();
  await write(await alps(), folder.at("in.tif"));
  const words = "read in.tif write t/{z}/{x}/{y}.png shade s.pmtiles --tile-size 32 --max-zoom 9";
  for (const line of [`${words} --save g.json`, "run g.json"]) {
    const { code, stderr } = await cli(line, { cwd: folder.path });
    assert.equal(code, 0, stderr);
  }
  assert.equal(jsonAt(folder.at("t/tiles.json")).maxzoom, 9);
  await assertRefused(folder, `${words} --jobs`, /web tiles are made by one job/);
});
