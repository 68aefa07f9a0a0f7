import assert from "node:assert/strict";
import { compass } from "../../../lib/core/options/compass.ts";
import { flyby, mesh, noise, render } from "../../../mod.ts";
import { mapOf } from "../../support/maps.ts";
import { pixelsOf } from "./pixels.ts";
import { placed } from "./placed.ts";

const SMALL = { page: [64, 40], threads: 1 };
const cone = mapOf(20, 20, (i, j) => 100 - 6 * Math.hypot(i - 9.5, j - 9.5), { cell: [10, 10] });

Deno.test("a direction may be negative, or any of the compass's 16 points", () => {
  const { accept } = compass("");
  const all = "N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW".split(" ");
  all.forEach((word, k) => assert.equal(accept(word, ""), 22.5 * k));
  const cases = [[-45, 315], [-360, 0], ["west-southwest", 247.5], ["North East", 45], [-361], [
    "NS",
  ]];
  for (const [given, degrees] of cases) assert.equal(accept(given, ""), degrees);
});

Deno.test("a position and a target may be degrees, or a point of shapes", async () => {
  // Zone 33's meridian, 15° E, meets the equator 70 m east and 120 m south of this map's corner.
  const map = await placed(cone, "EPSG:32633", [499_930, 10, 0, 120, 0, -10]);
  const place = [70, 120];
  const gpx = new TextEncoder().encode('<gpx><wpt lat="0" lon="15"><ele>5</ele></wpt></gpx>');
  const position = [30, 200, 400], raised = [{ point: [30, 400], height: 200 }];
  const expected = await render(map, { ...SMALL, position, target: place });
  for (const target of ["0N,15E", "15.0°e 0°s", gpx, { type: "Point", coordinates: [15, 0] }]) {
    assert.deepEqual(await render(map, { ...SMALL, position: raised, target }), expected);
  }
  assert.deepEqual(
    await render(map, { ...SMALL, position: "0N,15E,300", target: [100, 100] }),
    await render(map, { ...SMALL, position: [70, 300, 120], target: [100, 100] }),
  );
  for (const [write, options] of [[mesh, {}], [flyby, { ...SMALL, frames: 1 }]]) {
    assert.deepEqual(
      await write(map, { ...options, target: "0N,15E" }),
      await write(map, { ...options, target: place }),
    );
  }
  const refused = [
    [cone, "0N,15E", /no place on the earth/],
    ...["0N,15S", "5km,2km", `44°16'N 71°18'W`].map((text) => [map, text, /target must be/]),
    [map, "12,5 km.gpx", /no such file/],
    [map, [{ point: [1, 2] }, { point: [3, 4] }], /one point, but got 2/],
  ];
  for (const [terrain, target, why] of refused) {
    await assert.rejects(async () => await render(terrain, { ...SMALL, target }), why);
  }
});

Deno.test("a flight's sun is set as a still's is, and a wrong name gets a pointer", async () => {
  const film = { ...SMALL, frames: 1, format: "png", from: "south", haze: 0 };
  const light = async (sunAzimuth, sunAltitude) => {
    const { at } = pixelsOf(
      await flyby(cone, { ...film, camera: "orbit", sunAzimuth, sunAltitude }),
    );
    return at(32, 18)[0];
  };
  const backlit = await light("north", 2);
  assert.ok(await light("south", 2) > backlit + 50 && await light("north", 80) > backlit + 50);
  const endless = (sunAzimuth) =>
    flyby(noise(), { ...film, camera: "flight", size: 32, sunAzimuth });
  assert.notDeepEqual(await endless(0), await endless(180));
  const wrong = [
    [render, { altitude: 9 }, /did you mean "sun-altitude"/],
    [flyby, { azimuth: 9 }, /did you mean "sun-azimuth"/],
    [flyby, { sun: 90 }, /give sun-azimuth/],
    [flyby, { sun: 0.1, camera: "orbit" }, /takes sun-azimuth/],
    [flyby, { sunAltitude: 9 }, /sun-altitude needs the camera flight/],
  ];
  for (const [write, options, why] of wrong) {
    await assert.rejects(async () => await write(cone, options), why);
  }
});

Deno.test("a sea that was asked for is in the picture, though it lies far from the summit", async () => {
  const coast = mapOf(
    200,
    200,
    (i, j) => 200 - i + 300 * Math.exp(-Math.hypot(i - 50, j - 100) / 15),
    { cell: [20, 20] },
  );
  const { at } = await pixelsOf(
    await render(coast, { ...SMALL, seaLevel: 25, haze: 0, palette: "red,red" }),
  );
  // The ground is pure red, and the sky and the floor are bright.
  let water = 0;
  for (let k = 64 * 20; k < 64 * 40; k++) {
    const [red, , blue] = at(k % 64, Math.floor(k / 64));
    if (blue > 80 && red < 200) water++;
  }
  assert.ok(water > 40, `${water}`);
});
