import assert from "node:assert/strict";
import { blur, build, contours, flatten, lines, noise, river, road, water } from "../../../mod.ts";
import { lacks, scratch } from "../../support/environment.ts";
import { python } from "../../support/gdal.ts";
import { withLines } from "../../support/made_lines.ts";
import { assertClose, mapOf, placed, randomFrom, roughMap } from "../../support/maps.ts";
import { rowsOf } from "../../support/points.ts";

const textOf = async (...args) => new TextDecoder().decode(await lines(...args));
const MAP = roughMap(50, 40, { cell: 2 });
const BENT = [[5, 5, 3, 10], [45, 5, 3.5, 11], [85, 5, 4, 12], [85, 70.25, 4, 9]];

/** The distance from a point to the nearest piece of a line, in any number of dimensions. */
function distanceTo(line, point) {
  return Math.min(
    ...line.slice(1).map((end, k) => {
      const way = end.map((value, n) => value - line[k][n]),
        off = point.map((v, n) => v - line[k][n]);
      const dot = (a, b) => a.reduce((sum, value, n) => sum + value * b[n], 0);
      const share = Math.max(0, Math.min(1, dot(way, off) / dot(way, way)));
      return Math.hypot(...off.map((value, n) => value - share * way[n]));
    }),
  );
}

Deno.test("each format has the line's corners, and no point that it does not need", async () => {
  const level = [[0, 9, 2, 7], [9, 9, 2, 7]];
  const built = withLines(MAP, [{ name: "pass", points: BENT }, { points: level }]);
  assert.equal(
    await textOf(built),
    "line,kind,name,x,y,height,width\n1,road,pass,5,5,10,3\n1,road,pass,85,5,12,4\n" +
      "1,road,pass,85,70.25,9,4\n2,road,,0,9,7,2\n2,road,,9,9,7,2\n",
  );
  const { features } = JSON.parse(await textOf(built, { format: "geojson" }));
  assert.deepEqual(features.map(({ properties }) => properties), [
    { name: "pass", kind: "road", width: 3.725, widths: "3;4;4;", height_in: "z" },
    { kind: "road", width: 2, height: 7 },
  ]);
  assert.deepEqual(features[0].geometry.coordinates, [[5, 75, 10], [85, 75, 12], [85, 9.75, 9]]);
  const svg = await textOf(built, { format: "svg" }), page = /viewBox="[^"]*"/;
  assert.match(svg, / d="M51.2,51.2 870.4,51.2 870.4,719.36"><title>pass</);
  assert.equal(page.exec(svg)[0], page.exec(new TextDecoder().decode(await contours(MAP)))[0]);
});

Deno.test("a thinned line stays within its tolerance in position, height and width", async () => {
  const random = randomFrom(3);
  for (let round = 0; round < 6; round++) {
    const [a, b, c] = [random(), random(), random()], tolerance = 0.02 * 50 ** random();
    const points = Array.from({ length: 300 }, (_, k) => [
      50 + 40 * Math.sin(k / 30 * a),
      40 + 30 * Math.cos(k / 30 * b),
      5 + 2 * Math.sin(k / 20),
      9 * Math.sin(k / 30 * c),
    ]);
    const kept = rowsOf(await lines(withLines(MAP, [{ points }]), { tolerance }))
      .map(({ x, y, width, height }) => [x, y, width, height]);
    assert.ok(kept.length < 150, `${kept.length}`);
    for (const point of points) assert.ok(distanceTo(kept, point) <= tolerance + 0.002);
  }
  // Each split of a zigzag that dies down takes off only one point.
  const points = Array.from({ length: 20_000 }, (_, k) => [k, (k % 2 - 0.5) * (3e4 - k), 1, 1]);
  assert.equal(rowsOf(await lines(withLines(MAP, [{ points }]))).length, points.length);
});

Deno.test("a shore is a ring at the water's level, however coarse the tolerance", async () => {
  const cone = mapOf(41, 41, (i, j) => 20 - Math.hypot(i - 20, j - 20), { cell: 2 });
  const sea = water(cone, { seaLevel: 8 });
  for (const [tolerance, least] of [[undefined, 20], [500, 4]]) {
    const shore = rowsOf(await lines(sea, { kind: "shore", tolerance }));
    assert.ok(shore.length >= least && shore.length < 4 * least, `${shore.length}`);
    assert.deepEqual(shore[0], shore.at(-1));
    for (const { kind, x, y, height, width } of shore) {
      assert.deepEqual([kind, height, width], ["shore", 8, 0]);
      assert.ok(Math.abs(Math.hypot(x - 41, y - 41) - 24) < 0.05);
    }
  }
  assert.ok(rowsOf(await lines(sea, { kind: "river" })).every(({ kind }) => kind === "river"));
  assert.match(
    await textOf(sea, { kind: "shore", format: "svg" }),
    /class="shore".*Z"><title>sea</,
  );
});

Deno.test("a road's line lies on the road, and a river's never rises", async () => {
  const shapes = [{ name: "way", line: [[10, 10], [50, 60], [90, 20]], smooth: true }];
  const paved = road(MAP, { shapes, width: 8, maxGrade: 25 }), ground = await build(paved);
  const along = rowsOf(await lines(paved));
  assert.ok(along.length > 5 && along.every(({ kind, name }) => `${kind} ${name}` === "road way"));
  assertClose(along.map(({ x, y }) => ground.heightAt(x, y)), along.map((one) => one.height), 0.1);
  const down = rowsOf(await lines(river(MAP, { shapes, width: 4 }))).map(({ height }) => height);
  assert.ok(down.length > 5 && down.every((height, k) => k === 0 || height <= down[k - 1]));
});

Deno.test("after a step that makes no such lines, it is refused with advice", async () => {
  await assert.rejects(
    lines(noise()),
    /is noise, which makes no lines.*after road, river or water/,
  );
  await assert.rejects(lines(blur(water(noise()))), /is blur/);
  await assert.rejects(lines(water(noise()), { kind: "road" }), /no roads.*straight after road$/);
  await assert.rejects(lines(water(noise()), "a.png"), /must end in .csv, .geojson or .svg/);
});

Deno.test(
  "other programs read the place, and names as text",
  { ignore: lacks("gdal") },
  async () => {
    using folder = scratch();
    const plain = [
      'Mill "Old", Lane',
      "two\r\nlines",
      "</title><script>&amp;]]>",
      "Ærø 🌲",
      "A-1; b",
    ];
    const formulas = ["=1+1", "+A1", "-2", "@SUM(A1)", " =1", "\t=1", "a;=1", 'a;"=1'];
    const names = [...plain, ...formulas, "bell\x07\ud800"];
    const map = placed(MAP, [500000, 2, 0, 4000000, 0, -2], 32610);
    const built = withLines(map, names.map((name) => ({ name, points: BENT })));
    for (const ending of ["csv", "geojson", "svg"]) await lines(built, folder.at(`a.${ending}`));
    const { rows, titles, tags, code, features } = await python(
      `import os, csv, xml.etree.ElementTree as xml
os.chdir(args[0])
file, page = gdal.OpenEx("a.geojson"), xml.parse("a.svg").getroot()
result = {
  "rows": list(csv.DictReader(open("a.csv", newline="", encoding="utf8")))[::3],
  "titles": [path[0].text for path in page],
  "tags": sorted({one.tag.split("}")[1] for one in page.iter()}),
  "code": file.GetLayer().GetSpatialRef().GetAuthorityCode(None),
  "features": [[f["name"], f["widths"], f.GetGeometryRef().GetPoints()] for f in file.GetLayer()],
}`,
      folder.path,
    );
    const guarded = ["'=1+1", "'+A1", "'-2", "'@SUM(A1)", "' =1", "\t'=1", "a;'=1", `a;'"=1`];
    assert.deepEqual(rows.map(({ name }) => name).slice(0, -1), [...plain, ...guarded]);
    assert.ok(rows.every(({ x, y }) => x === "500005" && y === "3999995"));
    assert.deepEqual(titles, [...plain, ...formulas, "bell\ufffd\ufffd"]);
    assert.deepEqual([tags, code], [["path", "svg", "title"], "32610"]);
    assert.deepEqual(features.map(([name]) => name).slice(0, -1), [...plain, ...formulas]);
    const corners = [[500005, 3999995, 10], [500085, 3999995, 12], [500085, 3999929.75, 9]];
    assert.deepEqual(features[0].slice(1), ["3;4;4;", corners]);
  },
);

Deno.test("GeoJSON and SVG read back as the same line, with or without a place", async () => {
  using folder = scratch();
  for (const map of [MAP, placed(MAP, [500000, 2, 0, 4000000, 0, -2], 32610)]) {
    const line = BENT.map(([x, y, width, height]) => ({ x, y, width, height })).toSpliced(1, 1);
    const given = await build(flatten(map, { shapes: [{ line }] }));
    assert.notDeepEqual(given.data, MAP.data);
    // An SVG's page is rounded to a twentieth of a cell, which shows on steep banks.
    for (const [shapes, slack] of [[folder.at("a.geojson"), 1e-3], [folder.at("a.svg"), 0.1]]) {
      await lines(withLines(map, [{ name: "pass", points: BENT }]), shapes);
      assertClose((await build(flatten(map, { shapes }))).data, given.data, slack, shapes);
    }
  }
});

Deno.test(
  "lines keep their sizes through GDAL's other formats",
  { ignore: lacks("gdal") },
  async () => {
    using folder = scratch();
    const map = placed(MAP, [500000, 2, 0, 4000000, 0, -2], 32610);
    const level = { points: [[0, 60, 2, 7], [9, 60, 2, 7]] };
    await lines(withLines(map, [{ points: BENT }, level]), folder.at("a.geojson"));
    await python(
      `import os
os.chdir(args[0])
for ending in ["json", "gpkg", "shp"]:
  gdal.VectorTranslate("b." + ending, "a.geojson")
  gdal.VectorTranslate(ending + ".geojson", "b." + ending)
result = 0`,
      folder.path,
    );
    const built = async (name) =>
      (await build(flatten(map, { shapes: folder.at(`${name}.geojson`) }))).data;
    for (const name of ["json", "gpkg", "shp"]) {
      assert.deepEqual(
        await built(name),
        await built("a"),
      );
    }
  },
);
