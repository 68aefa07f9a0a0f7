import assert from "node:assert/strict";
import { shade, write } from "../../../../mod.ts";
import { launchChromium } from "../../../support/browser.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { degreeMap } from "../../../support/web.ts";

const BOUNDS = [7.6, 45.93, 7.74, 46.03];

function heightAt(longitude, latitude) {
  const [u, v] = [(longitude - 7.66) / 0.04, (latitude - 45.98) / 0.03];
  const ground = 600 + 1500 * Math.exp(-u * u - v * v) + 90 * Math.sin(5 * u) * Math.cos(4 * v);
  return Math.hypot(u - 1.2, v + 0.9) < 0.2 ? NaN : ground;
}

/** Serves a folder, with ranges, and the two packages under `/npm/`. */
async function serve(folder) {
  // Importing a package is what makes Deno fetch it.
  await Promise.all([import("npm:maplibre-gl@6.23.1"), import("npm:pmtiles@4.5.0")]);
  const maplibre = import.meta.resolve("npm:maplibre-gl@6.23.1");
  const pmtiles = new URL("../pmtiles.js", import.meta.resolve("npm:pmtiles@4.5.0"));
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const path = decodeURI(new URL(request.url).pathname.slice(1)),
      [, name] = /^npm\/(.+)/.exec(path) ?? [];
    if (!path) {
      const page = '<body style="margin:0"><div id="map" style="height:100vh"></div>' +
        '<script src="npm/pmtiles.js"></script>';
      return new Response(page, { headers: { "content-type": "text/html" } });
    }
    const file = !name
      ? folder.at(path)
      : name === "pmtiles.js"
      ? pmtiles
      : new URL(name, maplibre);
    const bytes = await Deno.readFile(file).catch(() => undefined);
    if (!bytes) return new Response(null, { status: 404 });
    const [, from, to] = /(\d+)-(\d+)/.exec(request.headers.get("range") ?? "") ?? [];
    const headers = name ? { "content-type": "text/javascript" } : {};
    if (!from) return new Response(bytes, { headers });
    return new Response(bytes.subarray(+from, +to + 1), { status: 206 });
  });
}

/** Runs in the page: shows a map until it is idle, and asks for heights. */
async function show({ heights, picture, points }) {
  const maplibregl = await import("/npm/maplibre-gl.mjs"), errors = [];
  maplibregl.addProtocol("pmtiles", new globalThis.pmtiles.Protocol().tile);
  globalThis.shown?.remove();
  const map = globalThis.shown = new maplibregl.Map({
    container: "map",
    center: [7.67, 45.975],
    zoom: 11.9,
    pitch: 45,
    fadeDuration: 0,
    attributionControl: false,
    style: {
      version: 8,
      sources: {
        heights: { type: "raster-dem", url: heights },
        picture: { type: "raster", url: picture },
      },
      layers: [
        { id: "back", type: "background", paint: { "background-color": "#9ab" } },
        { id: "picture", type: "raster", source: "picture", paint: { "raster-fade-duration": 0 } },
      ],
      terrain: { source: "heights" },
    },
  });
  map.on("error", ({ error }) => errors.push(error.message));
  await map.once("idle");
  return { errors, found: points.map((point) => map.queryTerrainElevation(point)) };
}

Deno.test("MapLibre shows our tiles as terrain, from a folder and from PMTiles", {
  ignore: lacks("chromium"),
}, async () => {
  using folder = scratch();
  const map = await degreeMap(BOUNDS, [260, 260], heightAt);
  await write(map, folder.at("my heights/{z}/{x}/{y}.png"), { format: "terrarium", tileSize: 256 });
  await shade(map, folder.at("relief/{z}/{x}/{-y}.png"));
  await write(map, folder.at("heights.pmtiles"));
  await shade(map, folder.at("relief.pmtiles"));

  const ground = Array.from(
    { length: 25 },
    (_, k) => [7.615 + 0.019 * (k % 5), 45.945 + 0.018 * Math.floor(k / 5)],
  );
  const hole = [7.708, 45.953], beyondEdge = [7.59, 45.98];
  await using server = await serve(folder);
  const origin = `http://127.0.0.1:${server.addr.port}`, browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
    const asked = [];
    page.on("request", (request) => asked.push(request.url()));
    await page.goto(origin);
    for (
      const [kind, heights, picture] of [
        ["folder", "my%20heights/tiles.json", "relief/tiles.json"],
        ["archive", "pmtiles://heights.pmtiles", "pmtiles://relief.pmtiles"],
      ]
    ) {
      const points = [...ground, hole, beyondEdge];
      const { errors, found } = await page.evaluate(show, { heights, picture, points });
      const shots = Deno.env.get("DRUMLIN_SCREENSHOTS");
      if (shots) await page.screenshot({ path: `${shots}/maplibre-${kind}.png` });
      assert.deepEqual(errors, [], kind);
      ground.forEach((point, k) => {
        const message = `${kind}: ${found[k]} m at ${point}, not ${heightAt(...point)}`;
        assert.ok(Math.abs(found[k] - heightAt(...point)) < 1.5, message);
      });
      for (const height of found.slice(-2)) assert.ok(Math.abs(height) < 0.01, `${height} m`);
    }
    assert.deepEqual(asked.filter((url) => /^http/.test(url) && !url.startsWith(origin)), []);
    assert.ok(asked.some((url) => /relief\/\d+\/\d+\/\d+\.png$/.test(url)));
  } finally {
    await browser.close();
  }
});
