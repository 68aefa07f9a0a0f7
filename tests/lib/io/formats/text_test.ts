import assert from "node:assert/strict";
import { build, read } from "../../../../mod.ts";
import { assertClose, randomFrom, roughMap } from "../../../support/maps.ts";

const open = (text, format) => build(read(new TextEncoder().encode(text), { format }));
const HEIGHTS = [10.5, 11, -12.25, 13, 14, NaN, 16, 1700.5];

const ASC = "ncols 4\nnrows 2\nxllcorner 100\nyllcorner 200\ncellsize 2.5\nNODATA_value -1\n" +
  "10.5 11 -12.25 13\n14 -1 16 1700.5\n";
const MATRIX = "10.5,11,-12.25,13\n14,nan,16,1700.5\n";
const POINTS = HEIGHTS.map((z, k) => `${101.25 + k % 4 * 2.5},${k < 4 ? 203.75 : 201.25},${z}\n`)
  .filter((line) => !line.includes("NaN"));

const HABITS = {
  clean: (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "byte-order mark": (text) => `\ufeff${text}`,
  "upper case": (text) => text.toUpperCase(),
  "lower case": (text) => text.toLowerCase(),
  tabs: (text) => text.replace(/[ ,]/g, "\t"),
  spaces: (text) => text.replace(/[ ,]/g, "   ").replace(/^/gm, " "),
  "decimal commas": (text) => text.replace(/[ ,]/g, ";").replaceAll(".", ","),
  "tabs and decimal commas": (text) => text.replace(/[ ,]/g, "\t").replaceAll(".", ","),
  title: (text) => `Survey of 2019, in metres\n\n${text}`,
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n \n")}`,
  "no last line break": (text) => text.trimEnd(),
};

Deno.test("a text grid reads the same however it was saved", async () => {
  const points = POINTS.join("");
  const files = [
    [ASC, "asc"],
    [ASC, "csv"],
    [points, "xyz"],
    [points, "csv"],
    [`x,y,z\n${points}`, "csv"],
    [`Northing,Easting,dem\n${points.replace(/^(.*?),(.*?),/gm, "$2,$1,")}`, "csv"],
    [POINTS.toReversed().join(""), "xyz"],
    [MATRIX, "csv"],
    [`V1,V2,V3,V4\n${MATRIX}`, "csv"],
  ];
  for (const [text, format] of files) {
    for (const [habit, change] of Object.entries(HABITS)) {
      const map = await open(change(text), format);
      assert.deepEqual([map.width, ...map.data], [4, ...HEIGHTS], `${habit}: ${text}`);
      const place = text.includes(MATRIX) ? undefined : [100, 2.5, 0, 205, 0, -2.5];
      assert.deepEqual(map.geo?.transform, place, `${habit}: ${text}`);
    }
  }
});

Deno.test("a matrix reads as spreadsheets, R and pandas save it", async () => {
  for (
    const text of [
      "10.5,11,-12.25,13,\n14,,16,1700.5,\n,,,,\n",
      '"10,5","11","-12,25","13"\n"14","","16","1700,5"',
      '"","V1","V2","V3","V4"\n"1",10.5,11,-12.25,13\n"2",14,NA,16,1700.5',
      ",0,1,2,3\n0,10.5,11,-12.25,13\n1,14,,16,1700.5",
      "Heights,,,\n,,,\n10.5, 11, -12.25, 13\n# note\n14, #N/A, 16, 1.7005E+03",
    ]
  ) assert.deepEqual([...(await open(text, "csv")).data], HEIGHTS, text);
});

Deno.test("what is ambiguous or wrong gets a message", async () => {
  for (
    const [text, format, message] of [
      ["5,6,7\n6,8,9\n7,7,7", "csv", /3 columns.*--format xyz.*--format matrix/],
      ["0,1,2,3\n5,6,7,8", "csv", /numbers the columns/],
      ["1,2\n,\n3,4", "csv", /only separators on line 2/],
      ["1,234\t987\n1,240\t990", "csv", /line 1: "1,234".*thousands/],
      ["1.234;9,5\n5;6", "csv", /other numbers have a point/],
      ["1,2,3,4\n5,6,7", "csv", /line 2: it has 3 values/],
      ["1,2,3,4\n#DIV/0!,6,7,8", "csv", /line 2.*"#DIV/],
      ["x,y\n1,2\n3,4", "csv", /none named z/],
      ["1,2,3O,4\n5,6,7,8", "csv", /line 1.*"3O"/],
      ["1\0,\x002\0", "csv", /UTF-16/],
      ["0 0 1\n0 0 2\n1 0 3", "xyz", /two heights at 0, 0/],
      ["0 0 1\n1 0 2\n2.4 0 3\n4 0 1", "xyz", /not evenly spaced/],
      [`${ASC} 5`, "asc", /9 values for 4 × 2/],
      [ASC.replace("13", ""), "asc", /7 values for 4 × 2/],
    ]
  ) await assert.rejects(open(text, format), message);
  assert.equal((await open("5,6,7\n6,8,9\n7,7,7", "matrix")).width, 3);
  assert.deepEqual([...(await open("1,2\n,\n3,4", "matrix")).data], [1, 2, NaN, NaN, 3, 4]);
});

Deno.test("small cells are degrees at a place on the globe, and metres from a corner", async () => {
  const cellOf = async (x, y, cell) =>
    (await open(`ncols 1 nrows 1 xllcorner ${x} yllcorner ${y} cellsize ${cell} 5`, "asc")).cell;
  assertClose(await cellOf(10, 60, 1 / 3600), [15.5, 30.9], 0.06);
  assert.deepEqual(await cellOf(0, 0, 0.01), [0.01, 0.01]);
  assert.deepEqual(await cellOf(556440, 5394932, 0.01), [0.01, 0.01]);
});

Deno.test("files longer than a piece: shuffled points with gaps, and one long line", async () => {
  const map = roughMap(200, 200, { holes: 0.2 });
  const random = randomFrom(3);
  const lines = [...map.data].map((z, k) => ({
    order: random(),
    text: `${(8 + k % 200 / 3600).toFixed(6)} ${(47 - Math.floor(k / 200) / 3600).toFixed(6)} ${z}`,
  })).filter(({ text }) => !text.endsWith("NaN")).sort((a, b) => a.order - b.order);
  assertClose((await open(lines.map(({ text }) => text).join("\r\n"), "xyz")).data, map.data, 0);
  const line = `ncols 200 nrows 200 cellsize 1 ${map.data.join(" ")}`;
  assertClose((await open(line, "asc")).data, map.data, 0);
});
