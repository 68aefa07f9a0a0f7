import assert from "node:assert/strict";
import { sandboxed } from "../../../../lib/hosts/sandbox.ts";
import { platformHost } from "../../../../lib/core/host.ts";
import { accessRule } from "../../../../lib/editor/access.ts";
import { terrainOf } from "../../../../lib/engine/node.ts";
import { runOutputs } from "../../../../lib/jobs/outputs.ts";
import { Collector } from "../../../../lib/io/shapes/collector.ts";
import { jsonValues } from "../../../../lib/io/shapes/json.ts";
import { build, noise, runGraph, selectShapes, write } from "../../../../mod.ts";
import { scratch } from "../../../support/environment.ts";
import { assertSameBits, randomFrom } from "../../../support/maps.ts";
import { column, PLAIN, shapesIn } from "../../../support/shapes.ts";

const RING = [[100, 100], [400, 100], [400, 400], [100, 100]];
const HOLE = [[300, 150], [350, 150], [350, 200], [300, 150]];
const LINE = { type: "LineString", coordinates: [[10, 20, 999], [300, 400, 999]] };
const feature = (geometry, properties = null) => ({ type: "Feature", properties, geometry });
const collection = (...features) => ({ type: "FeatureCollection", features });
const ALPS = {
  ...PLAIN,
  geo: { transform: [8, 0.01, 0, 47, 0, -0.01], crs: { geographic: true, epsg: 4326 } },
};
const gpx = (body) =>
  `<gpx version="1.1" xmlns="http://www.topografix.com/GPX/1/1">\n${body}\n</gpx>`;
const fix = (lon, tag = "trkpt") =>
  `<${tag} lat="46.9" lon="${lon}"><ele>812</ele><name>x</name></${tag}>`;

Deno.test("every GeoJSON geometry gives a feature for each part, named by its number", async () => {
  const { features } = await shapesIn(JSON.stringify(collection(
    feature({ type: "MultiPoint", coordinates: [[1, 2], [3, 4]] }, { NAME: "wells" }),
    feature({ type: "MultiPolygon", coordinates: [[RING, HOLE], []] }, { name: 7 }),
    feature({
      type: "GeometryCollection",
      geometries: [{ type: "Point", coordinates: [5, 6] }, {
        type: "MultiLineString",
        coordinates: [LINE.coordinates],
      }],
    }),
  )));
  assert.deepEqual(features.map(({ kind, label, points }) => [kind, label, points]), [
    ["point", 'part 1 of feature 1 ("wells") of the data', [[[1, 2]]]],
    ["point", 'part 2 of feature 1 ("wells") of the data', [[[3, 4]]]],
    ["polygon", 'feature 2 ("7") of the data', [RING.slice(0, 3), HOLE.slice(0, 3)]],
    ["point", "part 1 of feature 3 of the data", [[[5, 6]]]],
    ["line", "part 2 of feature 3 of the data", [[[10, 20], [300, 400]]]],
  ]);
  assert.deepEqual(column(features[4], 3), [NaN, NaN]);
  const lines = `${JSON.stringify(feature(LINE))}\n`.repeat(2);
  for (
    const given of [LINE, feature(LINE), lines, '[{"line": [[10, 20], [300, 400]],}] // typed']
  ) {
    assert.deepEqual((await shapesIn(given)).features.at(-1).points, features[4].points);
  }
  assert.deepEqual((await shapesIn("[]")).features, []);
});

Deno.test("widths and heights are numbers, OpenStreetMap's text, or one for each point", async () => {
  const read = async (properties, geometry = LINE) =>
    (await shapesIn(feature(geometry, properties))).features;
  for (
    const [width, metres] of [
      [4, 4],
      ["4.5", 4.5],
      [" 4 m", 4],
      ["4,5", 4.5],
      ["3 Metres", 3],
      ["0.2km", 200],
      ["10 ft", 3.048],
      [`2'6"`, 0.762],
      ["", undefined],
      [null, undefined],
    ]
  ) assert.equal((await read({ width }))[0].width, metres, width);
  const [own] = await read({ Height: -3, smooth: "yes", width: [2, null] });
  assert.deepEqual([own.height, own.smooth, column(own, 2)], [-3, true, [2, NaN]]);
  const parts = await read({ height: [[[1, 2, 3, 1]], [[4, 5, "6 m", 4]]] }, {
    type: "MultiPolygon",
    coordinates: [[RING], [HOLE]],
  });
  assert.deepEqual(parts.map((part) => column(part, 3)), [[1, 2, 3], [4, 5, 6]]);
});

Deno.test("a fault is told with the feature that has it", async () => {
  const polygon = (...coordinates) => ({ type: "Polygon", coordinates });
  for (
    const [geometry, message, properties] of [
      [null, /has no geometry/],
      [polygon(), /has no geometry/],
      [{ type: "GeometryCollection", geometries: [] }, /has no geometry/],
      [
        polygon([...RING.slice(0, 3), [0, 5]]),
        /its outline is not closed.* \[100, 100\] .* \[0, 5\]/,
      ],
      [polygon(RING, [[1, 1], [2, 2], [1, 1]]), /broken ring: hole 1 has 3 points/],
      [polygon(...RING), /has 100 where a point should be/],
      [{ ...LINE, coordinates: [[1, 2]] }, /is a line of only one point/],
      [{ ...LINE, coordinates: [[1, 2], ["3", 4]] }, /has \[ "3", 4 \] where a point/],
      [{ ...LINE, coordinates: [[1, 2], [1e300, 4]] }, /where a point/],
      [{ ...LINE, type: "Linestring" }, /did you mean "LineString"/],
      [LINE, /width of "narrow"/, { width: "narrow" }],
      [LINE, /width of "1,200"/, { width: "1,200" }],
      [LINE, /width of -1/, { width: -1 }],
      [LINE, /3 heights for 2 points/, { height: [1, 2, 3] }],
      [LINE, /smooth of "very"/, { smooth: "very" }],
    ]
  ) {
    const file = collection(feature(LINE), feature(geometry, { name: "Mill Lane", ...properties }));
    await assert.rejects(shapesIn(JSON.stringify(file)), (error) => {
      assert.match(error.message, /^feature 2 \("Mill Lane"\) of the data /);
      assert.match(error.message, message);
      return error.name === "UsageError";
    });
  }
});

Deno.test("a file that is no file of shapes is told what it is", async () => {
  for (
    const [text, message] of [
      [" \r\n", /is empty/],
      [JSON.stringify(collection()), /has no shapes/],
      [gpx("<trk><trkseg/></trk>"), /has no shapes/],
      [gpx(`<trk><trkseg>${fix(8)}</trkseg></trk>`), /has no shapes; left out track 1/],
      [gpx(`<rte>${fix("8,5", "rtept")}<name>Up</name></rte>`), /route 1 \("Up"\).*lon="8,5"/],
      [gpx("<trk>"), /line 3, column \d+: not valid XML/],
      ['{"type": "Point",\n"coordinates": [1, 2', /line 2, .*cut short/],
      ['{"type": "Point", "type": "Point"}', /"type" is given twice/],
      ['[{"line": [[1, 2]]}]', /the data.*line/],
      ["[".repeat(300), /nests more than 256 deep/],
      [gpx("<a>".repeat(300)), /nests more than 256 deep/],
      ['<?xml version="1.0"?><kml xmlns="x"/>', /is KML.*ogr2ogr -t_srs EPSG:4326 OUT.geojson/],
      ["\0\0\x27\x0a", /is a shapefile.*ogr2ogr/],
      ["SQLite format 3\0", /is a GeoPackage.*ogr2ogr/],
      ['{"type": "Topology"}', /TopoJSON with: ogr2ogr/],
      ["x,y\n1,2", /is not GeoJSON, GPX or SVG/],
    ]
  ) await assert.rejects(shapesIn(text), message);
  const many = { type: "LineString", coordinates: new Array(4_000_001) };
  await assert.rejects(shapesIn(many), /past the limit of 4,000,000 points/);
  using folder = scratch();
  Deno.writeTextFileSync(folder.at("vast.json"), "[");
  Deno.truncateSync(folder.at("vast.json"), 2 ** 28 + 1);
  const vast = selectShapes(noise(), { shapes: folder.at("vast.json") });
  await assert.rejects(build(vast, { size: 4 }), /vast.json" is past the limit of 256 MiB/);
});

Deno.test("JSON is read as JSON.parse reads it, and damaged JSON is refused as it is", async () => {
  const random = randomFrom(5), pick = (list) => list[Math.floor(random() * list.length)];
  const value = (depth) => {
    const some = () => Array.from({ length: pick([0, 1, 3]) }, () => value(depth - 1));
    if (depth === 0) return pick([null, true, false, -1.5e-7, 0, 12, 'é"\n', "null", ""]);
    return random() < 0.5 ? some() : Object.fromEntries(some().map((one, k) => ["abc"[k], one]));
  };
  for (let round = 0; round < 1500; round++) {
    let text = JSON.stringify([value(pick([0, 1, 2, 3]))]);
    const at = 1 + Math.floor(random() * (text.length - 1));
    if (round % 3) {
      text = text.slice(0, at) + pick([..."[]{}:,1", ""]) + text.slice(at + pick([0, 1]));
    }
    const ours = await jsonValues(text, new Collector("it", { breathe() {} })).catch(() =>
      undefined
    );
    // Values may follow each other, and a comma may come last.
    if (ours?.length > 1 || /,[\]}]/.test(text)) continue;
    let theirs;
    try {
      theirs = [JSON.parse(text)];
    } catch { /* Ours must be refused too. */ }
    assert.deepEqual(ours, theirs, text);
  }
});

Deno.test("GPX gives waypoints, routes and segments, without lone fixes or heights", async () => {
  const { features, notes } = await shapesIn(
    gpx(`<metadata><name>Day</name></metadata>${fix(8.1, "wpt")}
      <rte>${fix(8.2, "rtept")}${
      fix(8.3, "rtept")
    }<extensions><ogr:width>4</ogr:width></extensions></rte>
      <trk><name><![CDATA[A & <B>]]></name><link><name>no</name></link><extensions><width>thin</width></extensions>
      <trkseg/><trkseg>${fix(8.4)}</trkseg><trkseg>${fix(8.5)}${fix(8.6)}</trkseg></trk>`),
    ALPS,
  );
  assert.deepEqual(features.map(({ label, width, points }) => [label, width, points]), [
    ['waypoint 1 ("x") of the data', undefined, [[[100, 100]]]],
    ["route 1 of the data", 4, [[[200, 100], [300, 100]]]],
    ['segment 3 of track 1 ("A & <B>") of the data', undefined, [[[500, 100], [600, 100]]]],
  ]);
  assert.deepEqual(column(features[2], 3), [NaN, NaN]);
  assert.match(notes.join(), /left out segment 2 of track 1/);
});

Deno.test("a file gives the same shapes however it was saved", async () => {
  const utf16 = (text, little) => {
    const view = new DataView(new ArrayBuffer(2 * text.length));
    [...text].forEach((one, k) => view.setUint16(2 * k, one.charCodeAt(0), little));
    return new Uint8Array(view.buffer);
  };
  const declared = (encoding, text) => `<?xml version="1.0" encoding="${encoding}"?>\n${text}`;
  const track = gpx(`<trk><name>Höhe</name><trkseg>${fix(8.5)}${fix(8.6)}</trkseg></trk>`);
  const drawing = '<svg viewBox="0 0 20 10">\n<path id="Höhe" d="M1 1\nL5 5"/></svg>';
  const json = JSON.stringify(
    feature({ type: "Point", coordinates: [8.5, 46.9] }, { name: "Höhe" }),
    null,
    1,
  );
  for (const text of [track, drawing, json]) {
    const clean = await shapesIn(text, ALPS), marked = `\ufeff${text}`;
    assert.equal(clean.features[0].name, "Höhe");
    const xml = text === json ? [] : [
      Uint8Array.from(declared("ISO-8859-1", text), (one) => one.charCodeAt(0)),
      utf16(`\ufeff${declared("UTF-16", text)}`, true),
      declared("utf-16", text),
      `\n${declared("UTF-8", text)}`,
      text.replace(/<(\/?)(?=\w)/g, "<$1ns0:"),
    ];
    for (
      const saved of [
        marked,
        text.replaceAll("\n", "\r\n"),
        utf16(marked, true),
        utf16(marked, false),
        ...xml,
      ]
    ) {
      assert.deepEqual(await shapesIn(saved, ALPS), clean);
    }
  }
});

Deno.test("a long file can be cancelled, and its memory is counted", async () => {
  const points = Array.from({ length: 30_000 }, (_, k) => [k % 900, k % 400]);
  for (
    const text of [
      JSON.stringify({ type: "LineString", coordinates: points }),
      gpx(`<rte>${points.map(([x, y]) => `<rtept lon="${x}" lat="${y}"/>`).join("")}</rte>`),
      `<svg viewBox="0 0 1000 500"><polyline points="${points.join(" ")}"/></svg>`,
    ]
  ) {
    let breaths = 0, held = 0, most = 0, reserved = 0;
    const hold = (
      bytes,
    ) => (most = Math.max(most, held += bytes), { dispose: () => held -= bytes });
    await shapesIn(text, PLAIN, {
      breathe: () => breaths++,
      hold,
      reserve: (bytes) => reserved += bytes,
    });
    assert.ok(breaths > 8 && most > 32 * points.length && reserved > 64 * points.length);
    assert.equal(held, 0);
  }
});

Deno.test("a file of shapes is found beside its graph, is never overwritten, and outdates tiles", async () => {
  using folder = scratch();
  const path = folder.at("FIELD.JSON"), world = { size: 16, cell: 32, threads: 1 };
  const save = (ring) =>
    Deno.writeTextFileSync(path, JSON.stringify({ type: "Polygon", coordinates: [ring] }));
  const mask = selectShapes(noise(), { shapes: path });
  save(RING);
  const inline = selectShapes(noise(), { shapes: [{ polygon: RING.slice(0, 3) }] });
  assertSameBits((await build(mask, world)).data, (await build(inline, world)).data);

  const nodes = {
    land: { type: "noise" },
    field: { type: "select-shapes", input: "land", options: { shapes: "FIELD.JSON" } },
    out: { type: "write", input: "field", options: { file: "graph.r32" } },
  };
  Deno.writeTextFileSync(
    folder.at("g.json"),
    JSON.stringify({ version: 1, world: { size: 16, cell: 32 }, nodes }),
  );
  await runGraph(folder.at("g.json"));
  await write(inline, folder.at("inline.r32"), world);
  assert.deepEqual(
    ...["graph.r32", "inline.r32"].map((name) => Deno.readFileSync(folder.at(name))),
  );

  await assert.rejects(write(mask, path, { ...world, format: "png" }), /is an input/);
  const tiles = async () =>
    (await write(mask, folder.at("{x}_{y}.r32"), { ...world, tileSize: 8, resume: true })).steps.at(
      -1,
    ).tiles;
  assert.deepEqual([await tiles(), await tiles(), (save(HOLE), await tiles())], [4, 0, 4]);

  Deno.mkdirSync(folder.at("other"));
  const allowed = { folder: folder.at("other"), inputs: [], outputs: [], graphFile() {} };
  const host = sandboxed(platformHost(), accessRule(platformHost().files, allowed));
  const output = terrainOf(write.definition, { file: folder.at("other/a.png") }, mask);
  await assert.rejects(runOutputs([output], world, { host }), /FIELD.JSON": it leads outside/);
});
