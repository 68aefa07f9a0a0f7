import assert from "node:assert/strict";
import { project } from "../../../lib/core/camera.ts";
import { noise, render, ridges } from "../../../mod.ts";
import { mapOf, ODD_SIZES, roughMap } from "../../support/maps.ts";
import {
  COARSE_SPIKE,
  renderedTip,
  SPIKE,
  SPIKE_CAMERA,
  TIP,
  tipSeenBy,
} from "../../support/spike.ts";
import { pixelsOf } from "./pixels.ts";

const SMALL = { page: [64, 40], threads: 1 };
const pictureOf = async (map, options) => pixelsOf(await render(map, { ...SMALL, ...options }));
const isBlue = ([red, green, blue]) => blue > green + 10 && green > red + 10;

Deno.test("a cell lands where project puts its centre, on a map that is enlarged too", async () => {
  const map = mapOf(30, 20, (i, j) => i === 21 && j === 6 ? 100.01 : 100, { cell: [10, 15] });
  const camera = { position: [120, 260, 330], target: [190, 100, 120], fov: 25 };
  for (const page of [[40, 30], [120, 90]]) {
    const look = { palette: "black,white", haze: 0, sunAltitude: 90, page };
    const { at } = await pictureOf(map, { ...camera, ...look });
    const { x, y } = project(camera, page, [215, 100, 97.5]), reach = page[0] / 8;
    let weight = 0, sumX = 0, sumY = 0;
    for (let j = Math.round(y - reach); j < y + reach; j++) {
      for (let i = Math.round(x - reach); i < x + reach; i++) {
        const light = Math.max(at(i, j)[1] - 20, 0);
        weight += light, sumX += light * (i + 0.5), sumY += light * (j + 0.5);
      }
    }
    assert.ok(Math.hypot(sumX / weight - x, sumY / weight - y) < 0.3, `${sumX / weight}, ${x}`);
  }
});

Deno.test("a sharp summit keeps its pixel on a coarse map, and in a close-up of a fine one", async () => {
  const near = { position: [405, 606, 240], target: [430, 612, TIP[2]] };
  const cases = [
    [COARSE_SPIKE, SPIKE_CAMERA, [320, 180]],
    [COARSE_SPIKE, near, [128, 72]],
    [SPIKE, near, [64, 48]],
  ];
  for (const [map, camera, page] of cases) {
    const [found, wanted] = [await renderedTip(camera, page, map), tipSeenBy(camera, page)];
    assert.ok(found.every((at, k) => Math.abs(at - wanted[k]) < 1), `${found}, not ${wanted}`);
  }
});

Deno.test("the camera in the report gives the same picture, on any number of threads", async () => {
  let figures;
  const onReport = ({ steps }) => figures = steps.at(-1);
  const map = roughMap(20, 16), page = [320, 220];
  const chosen = await render(map, { page, threads: 1, onReport });
  const { camera, exaggeration } = figures;
  assert.deepEqual(await render(map, { page, threads: 2, ...camera, exaggeration }), chosen);
});

Deno.test("a sea that the map shows is drawn, and round an island it reaches the horizon", async () => {
  const island = mapOf(40, 40, (i, j) => 120 - 12 * Math.hypot(i - 19.5, j - 19.5), { cell: 20 });
  const { at } = await pictureOf(island, { position: [400, 200, 1500], target: [400, 0, 400] });
  for (let y = 20; y < 40; y++) assert.ok(isBlue(at(0, y)) && isBlue(at(63, y)), `row ${y}`);
  assert.ok(!isBlue(at(32, 19)));
});

Deno.test("natural colours take a snow line, and go by the slope that is drawn", async () => {
  const ramp = mapOf(40, 40, (i) => 10 * i, { cell: 1 });
  const above = {
    position: [20, 7000, 20],
    target: [20, 200, 20],
    exaggeration: 0.01,
    sunAltitude: 90,
  };
  const [red, green, blue] = (await pictureOf(ramp, above)).at(32, 20);
  assert.ok(green > red && green > blue + 30, `${[red, green, blue]} is no grass`);
  const snowy = (await pictureOf(ramp, { ...above, snowLine: -500 })).at(32, 20);
  assert.ok(Math.min(...snowy) > 200, `${snowy} is no snow`);
  await assert.rejects(render(ramp, { snowLine: 1, palette: "dusk" }), /needs natural colours/);
});

Deno.test("the sun stands where shade's does", async () => {
  const cone = mapOf(40, 40, (i, j) => -Math.hypot(i - 19.5, j - 19.5), { cell: 1 });
  const above = { position: [20, 70, 20], target: [20, 0, 20], palette: "grey," };
  const sides = { 0: [32, 10], 90: [42, 20], 180: [32, 30], 270: [22, 20] };
  for (const [azimuth, side] of Object.entries(sides)) {
    const { at } = await pictureOf(cone, { ...above, sunAzimuth: +azimuth });
    assert.ok(at(...side)[0] > at(64 - side[0], 40 - side[1])[0] + 50, azimuth);
  }
});

Deno.test("ridges are slabs unless a style or water says otherwise", async () => {
  const of = (options) => render(ridges(), { ...SMALL, size: 48, ...options });
  assert.deepEqual(await of({}), await of({ style: "slabs" }));
  assert.deepEqual(await of({ seaLevel: 0.2 }), await of({ seaLevel: 0.2, style: "surface" }));
});

Deno.test("tiny, flat, drowned and vast maps all give a picture", async () => {
  const cases = [
    ...ODD_SIZES.slice(0, 5).flatMap((size) =>
      [{}, { style: "bars" }, { seaLevel: 1e4 }].map((options) => [roughMap(...size), options])
    ),
    [mapOf(9, 9, () => 8000), { sunAltitude: 0 }],
    [roughMap(9, 9), { exaggeration: 0, sunAltitude: 90 }],
    [roughMap(20_000, 2), { style: "slabs" }],
    [noise({ octaves: 1 }), { size: 2 ** 16, palette: "desert" }],
  ];
  for (const [map, options] of cases) {
    const { data } = await pictureOf(map, { pitch: 30, from: 0, ...options });
    assert.ok(new Set(data).size > 8 && !data.includes(0), JSON.stringify(options));
  }
});

Deno.test("what cannot be drawn is refused by name", async () => {
  const map = roughMap(9, 9);
  await assert.rejects(render(map, "a.jpg"), /must end in \.png/);
  await assert.rejects(render(map, { style: "bars", seaLevel: 1 }), /only the style surface takes/);
  await assert.rejects(render(map, { gap: 0.5 }), /gap needs the style slabs or bars/);
  await assert.rejects(render(map, { style: "slabs", bars: 9 }), /bars needs the style bars/);
  await assert.rejects(render(mapOf(4, 4, () => NaN)), /all holes/);
});
