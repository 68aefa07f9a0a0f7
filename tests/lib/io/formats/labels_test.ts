import assert from "node:assert/strict";
import { build, read } from "../../../../mod.ts";
import { assertClose } from "../../../support/maps.ts";
import { hills, readNoting, textOf } from "./reading.ts";

const series = (first, step, length) => Array.from({ length }, (_, k) => first + k * step);
const ROWS = series(0, 9, 6).map((j) =>
  series(0, 9, 7).map((i) => Math.round(hills(9, 900)(i, j)))
);
const [XS, YS] = [series(500015, 30, 7), series(4000110, -20, 6)];
const table = (corner, xs, ys, rows = ROWS) => [
  [...corner, ...xs],
  ...rows.map((row, j) => [ys[j], ...row]),
];
const csv = (rows, separator, options) =>
  build(read(textOf(rows, separator), { format: "csv", ...options }));

Deno.test("coordinates along the edges give the cells and the place", async () => {
  const tables = [
    ...["", "y\\x", '""', "northing", "nan", 0].map((corner) => table([corner], XS, YS)),
    table([], XS, YS),
    table([""], XS, YS.toReversed(), ROWS.toReversed()),
    table(["y"], XS.toReversed(), YS, ROWS.map((row) => row.toReversed())),
    table(["x"], YS, XS, XS.map((_, i) => ROWS.map((row) => row[i]))),
    [["Heights of the north field"], ...table([""], XS, YS)],
  ];
  for (const rows of tables) {
    for (const separator of [",", ";", "\t", " "]) {
      for (const format of ["csv", "matrix"]) {
        const map = await csv(rows, separator, { format });
        assertClose(map.data, ROWS.flat(), 0, `${rows[0]}`);
        assert.deepEqual(map.geo.transform, [5e5, 30, 0, 4000120, 0, -20]);
        assert.deepEqual(map.cell, [30, 20]);
      }
    }
  }
  const commas = (list) => list.map((one) => String(one).replace(".", ","));
  const map = await csv(table([""], commas(series(0, 2.5, 7)), commas(series(12.5, -2.5, 6))), ";");
  assert.deepEqual([[...map.data], map.cell], [ROWS.flat(), [2.5, 2.5]]);
});

Deno.test("labels that only count or name the rows are left out", async () => {
  const names = series(1, 1, 7).map((k) => `V${k}`);
  const tables = [
    ...[[""], ["row"], []].flatMap((corner) => [
      table(corner, series(0, 1, 7), series(0, 1, 6)),
      table(corner, names, series(1, 1, 6)),
    ]),
  ];
  for (const rows of tables) {
    const map = await csv(rows);
    assert.deepEqual([[...map.data], map.geo], [ROWS.flat(), undefined], `${rows[0]}`);
  }
});

Deno.test("uneven or doubtful labels are refused, and a hole in the corner is none", async () => {
  for (const corner of ["", "y"]) {
    const uneven = table([corner], [0, 10, 25, 45, 50, 90, 170].map((x) => 5e5 + x), YS);
    await assert.rejects(csv(uneven), /x coordinates .* not evenly spaced/);
  }
  const grouped = XS.map((x) => `"${x.toLocaleString("en")}.0"`);
  await assert.rejects(csv(table([""], grouped, YS)), /line 1: .* got "500,015.0"/);
  await assert.rejects(csv([XS, ...ROWS]), /row of evenly spaced/);
  await assert.rejects(csv(ROWS.map((row, j) => [j, ...row])), /column of evenly spaced/);
  const plane = series(0, 3, 6).map((first) => series(first, 2, 7));
  assertClose((await csv(plane)).data, plane.flat(), 0);
  plane[0][0] = NaN;
  await assert.rejects(csv(plane), /may be coordinates or heights/);
  assertClose((await csv(plane, ",", { format: "matrix" })).data, plane.flat(), 0);
  const holed = ROWS.with(0, ROWS[0].with(0, ""));
  assertClose((await csv(holed)).data, ROWS.flat().with(0, NaN), 0);
});

Deno.test("a heading may name depths and their unit", async () => {
  const points = (heading, sign) => [
    ["x", "y", heading],
    ...[[0, 5, 10], [5, 5, 20], [0, 0, 30], [5, 0, 0]].map(([x, y, z]) => [x, y, sign * z]),
  ];
  for (const sign of [1, -1]) {
    assert.deepEqual([...(await csv(points("Depth", sign))).data], [-10, -20, -30, 0]);
    assert.deepEqual([...(await csv(points("water_depth", sign))).data], [-10, -20, -30, 0]);
  }
  for (const heading of ["elevation_ft", "z (feet)", "ELEVFT", "Elevation in feet", "heightFt"]) {
    assertClose((await csv(points(heading, 1))).data, [3.048, 6.096, 9.144, 0], 1e-6);
  }
});

Deno.test("the report says which edge is x, and a corner that leaves it open is refused", async () => {
  for (const [corner, first] of [["", "x"], ["lat/lon", "x"], ["y\\x", "x"], ["x", "y"]]) {
    const { notes } = await readNoting(textOf(table([corner], XS, YS)), { format: "csv" });
    assert.match(notes, new RegExp(`first row holds ${first} coordinates`), corner);
  }
  for (const corner of ["x/y", "x\\y", "lon/lat", "Easting/Northing"]) {
    await assert.rejects(csv(table([corner], XS, YS)), /does not say which way x runs/);
  }
});

Deno.test("headings, corners and labels give the units of the map and its heights", async () => {
  const points = (...names) => [names, [0, 10, 1], [10, 10, 2], [0, 0, 3], [10, 0, 4]];
  const tens = (unit) => [series(0, 10, 7), series(50, -10, 6)].map((l) => l.map((n) => n + unit));
  const [[first]] = ROWS;
  const cases = [
    [points("x (ft)", "y (ft)", "z (ft)"), 3.048, 0.3048],
    [points("easting_ft", "northing_ft", "elevation"), 3.048, 0.3048],
    [points("x_ft", "y_ft", "z_m"), 3.048, 1],
    [points("x [km]", "y [km]", "z"), 1e4, 1],
    [table(["depth"], ...tens("")), 10, -first],
    [table(["elevation_ft"], ...tens("")), 10, 0.3048 * first],
    [table(["Northing (ft)"], ...tens("")), 3.048, 0.3048 * first],
    [table([""], ...tens("m")), 10, first],
    [table(["height_m"], ...tens(" ft")), 3.048, first],
  ];
  for (const [rows, cell, height] of cases) {
    const map = await csv(rows);
    assertClose([...map.cell, map.data[0]], [cell, cell, height], 1e-4, `${rows[0]}`);
  }
  await assert.rejects(csv(points("x_ft", "y_m", "z")), /x in ft but y in m/);
  await assert.rejects(csv([tens("m")[0], ...ROWS]), /units in its first row/);
});
