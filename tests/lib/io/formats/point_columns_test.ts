import assert from "node:assert/strict";
import { assertClose, assertSameBits, randomFrom } from "../../../support/maps.ts";
import { readNoting, textOf } from "./reading.ts";

const random = randomFrom(5);
const survey = Array.from({ length: 60 }, () => [90 * random(), 40 * random()])
  .map(([x, y]) => [500000 + x, 5100000 + y, 100 + 0.3 * x - 0.2 * y]);
const lattice = (west, south, step) =>
  Array.from({ length: 400 }, (_, k) => [k % 20, Math.floor(k / 20)])
    .map(([i, j]) => [west + step * i, south + step * j, 0.1 * i]);
const swapped = (rows) => rows.map(([x, y, z]) => [y, x, z]);
const open = (above, rows, options, separator) =>
  readNoting(textOf([...above.map((line) => [line]), ...rows], separator), {
    format: "csv",
    cell: 2,
    ...options,
  });

function assertSameMap({ map }, { map: expected }) {
  assert.deepEqual(map.geo, expected.geo);
  assertSameBits(map.data, expected.data);
}

Deno.test("a header says which columns are x, y and z, however surveyors spell it", async () => {
  const expected = await open(["x,y,z"], survey);
  for (
    const header of [
      "N,E,Z",
      "N,E,H",
      "H,R,Z",
      "POINT_Y,POINT_X,POINT_Z",
      "Hochwert,Rechtswert,Höhe",
      "Nord,Est,Quota",
      "Norte,Este,Cota",
      "# northing easting elevation",
      "Northing,Easting,Elevation\n[m],[m],[m]",
      "Northing,Easting,Elevation\n-------",
    ]
  ) assertSameMap(await open([header], swapped(survey)), expected);
  assert.match((await open(["N,E,Z"], swapped(survey))).notes, /columns "E", "N" and "Z"/);

  const remarks = ["TOP OF THE BANK", "GND", ""];
  const numbered = survey.map(([x, y, z], k) => [`P${k}`, y, x, z, remarks[k % 3]]);
  assertSameMap(await open(["Point,N,E,Z,Desc"], numbered), expected);
  assertSameMap(await open(["Point N (m) E (m) Z Desc"], numbered, {}, " "), expected);
  assertSameMap(await open(["N,X,Y,Z"], survey.map((row, k) => [k, ...row])), expected);
  assertSameMap(await open(["60"], survey, { format: "xyz" }, " "), expected);
  await assert.rejects(open(["61"], survey), /counts 61 rows, but the file has 60/);
  const grouped = [[1, '"5,100,091.1"', '"500,102.4"', 128, "GND"], ...numbered];
  await assert.rejects(open(["Point,N,E,Z,Desc"], grouped), /line 2: expected a plain number/);
  for (const columns of [[0, 1, 2, 3], [0, 1, 2, 3, 4], [5, 1, 2, 3, 4]]) {
    const rows = numbered.map((row, k) => columns.map((c) => [k, ...row.slice(1), row[0]][c]));
    await assert.rejects(open([], rows), /name the columns in a first line/);
  }
});

Deno.test("a row of units counts as units in the names do", async () => {
  const expected = await open(["x_ft,y_ft,z_ft"], survey);
  assertSameMap(await open(["Northing,Easting,Elevation", "ft,ft,ft"], swapped(survey)), expected);
  assertSameMap(await open(["ft,ft,ft"], survey), expected);
  assert.ok(expected.map.data.every((z) => !(z > 40)));
});

Deno.test("a header that is not understood gives no swapped map", async () => {
  const grid = lattice(500000, 5100000, 2);
  for (const rows of [survey, grid]) {
    for (const header of ["Pohjoinen,Itä,Korkeus", "Northing,Itä,Korkeus"]) {
      await assert.rejects(open([header], swapped(rows)), /cannot tell which column/);
    }
  }
  const { map, notes } = await open(["Itä,Pohjoinen,Korkeus"], grid);
  assert.equal(map.geo.transform[0], 499999);
  assert.match(notes, /"Itä", "Pohjoinen" and "Korkeus", for x \(east\)/);
  assertSameMap(await open(["V1,V2,V3"], survey), await open([], survey));
});

Deno.test("cell grids a survey's lattice anew, and measures any other", async () => {
  const cases = [
    [[], lattice(500000, 5000000, 1), {}],
    [["x_m,y_m,z"], lattice(0, 0, 1), {}],
    [[], lattice(500000, 5000000, 1), { crs: "EPSG:32633" }],
  ];
  for (const [above, rows, options] of cases) {
    const { map } = await open(above, rows, options);
    assert.equal(map.width, 10);
    assertClose([(map.data[55] - map.data[54]) / map.cell[0]], [0.1], 1e-5);
  }
  for (
    const [rows, cell] of [
      [lattice(0, 0, 1), 30],
      [lattice(15, 46, 0.001), 90],
      [lattice(2000000, 500000, 10), 3.048],
      [lattice(500000, 5000000, 2), 2],
    ]
  ) {
    const { map } = await open([], rows, { cell });
    assert.deepEqual([map.width, ...map.cell], [20, cell, cell]);
  }
});

Deno.test("crs gives points their system before the cell is turned into its unit", async () => {
  const feet = survey.map(([x, y, z]) => [x + 6000000, y - 3250000, z]);
  const { map } = await open([], feet, { crs: "2229" });
  assert.equal(map.geo.crs.epsg, 2229);
  assertClose([map.geo.transform[1]], [2 / 0.3048], 0.01);
  const degrees = survey.map(([x, y, z]) => [(x - 500000) / 1000, (y - 5100000) / 1000, z]);
  const moon = await open(["lon,lat,z"], degrees, { crs: "ESRI:104903", cell: 100 });
  assertClose([moon.map.geo.transform[1]], [100 / (1737400 * Math.PI / 180)], 1e-5);
  await assert.rejects(open(["lon,lat,z"], degrees, { crs: "32633" }), /has longitudes/);
  await assert.rejects(open([], survey, { crs: "4326" }), /is no latitude/);
});
