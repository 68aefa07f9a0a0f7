import assert from "node:assert/strict";
import { join } from "node:path";
import { build } from "../mod.ts";
import { placesAround } from "../examples/endless/layout.ts";
import { land, WORLD } from "../examples/endless/world.ts";
import { launchChromium } from "./support/browser.ts";
import { lacks, ROOT } from "./support/environment.ts";
import { assertClose, randomFrom } from "./support/maps.ts";

Deno.test("the example's chunks cover the ground once, and neighbours differ by one level", () => {
  const random = randomFrom(1);
  for (let n = 0; n < 20; n++) {
    const boxes = placesAround(1e5 * (random() - 0.5), 1e5 * (random() - 0.5))
      .map(({ lod, column, row }) => ({ lod, x: column << lod, y: row << lod, side: 1 << lod }));
    assert.equal(boxes.reduce((area, { side }) => area + side * side, 0), 40 * 40);
    for (const [k, a] of boxes.entries()) {
      for (const b of boxes.slice(0, k)) {
        const gap = Math.max(
          ...["x", "y"].flatMap((v) => [a[v] - b[v] - b.side, b[v] - a[v] - a.side]),
        );
        assert.ok(gap > 0 || (gap === 0 && Math.abs(a.lod - b.lod) <= 1));
      }
    }
  }
});

Deno.test("the endless example flies in Chromium", { ignore: lacks("chromium") }, async (t) => {
  const script = join(ROOT, "examples/endless/serve.ts");
  const args = ["run", "-R", "--allow-run", "--allow-net=127.0.0.1", script, "0"];
  await using server = new Deno.Command(Deno.execPath(), { args, stdout: "piped" }).spawn();
  const output = server.stdout.getReader();
  const address = new TextDecoder().decode((await output.read()).value).trim();
  await output.cancel();

  await using browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width: 160, height: 100 } });
  const errors = [], requests = new Set();
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  page.on("request", (request) => requests.add(request.url().replace(address, "/")));
  await page.goto(address);
  await page.evaluate(async () => {
    globalThis.app = await import("/main.js");
    // Drawing on an emulated GPU would slow the worker.
    globalThis.render = app.renderer.render;
    app.renderer.render = () => {};
  });
  await page.waitForFunction(() => app.ground.finest === 0, null, { timeout: 120_000 });

  await t.step("it builds new chunks as it goes, and frees the old ones", async () => {
    await page.evaluate(() => {
      globalThis.first = [...app.ground.children];
      globalThis.freed = new Set();
      for (const chunk of first) chunk.geometry.addEventListener("dispose", () => freed.add(chunk));
    });
    await page.keyboard.down("ArrowUp");
    await page.waitForFunction(() => freed.size >= 10, null, { timeout: 120_000 });
    const found = await page.evaluate(() => {
      app.renderer.setAnimationLoop(null);
      app.renderer.render = render;
      const { ground: { children }, camera: { position: { x, y, z } } } = app;
      const fresh = children.filter((chunk) => !first.includes(chunk));
      return {
        places: fresh.map(({ place }) => place),
        heights: [...fresh[0].map.data],
        wrong: first.filter((chunk) => children.includes(chunk) === freed.has(chunk)).length,
        levels: new Set(children.map(({ place }) => place.lod)).size,
        clearance: y - app.ground.heightAt(x, z),
      };
    });
    assert.deepEqual([found.wrong, found.levels], [0, 4]);
    assert.ok(found.places.length >= 10 && found.clearance > 0);
    const [{ lod, column, row }] = found.places;
    const region = { x: 64 * column - 1, y: 64 * row - 1, width: 67, height: 67 };
    assertClose(found.heights, (await build(land, { ...WORLD, lod, region })).data, 1e-3);
  });

  await t.step("no edge is open and no pixel shows through, as they do unstitched", async () => {
    await page.waitForFunction(
      () => {
        app.ground.follow(1500, -6300);
        return app.ground.children.some(({ place }) => `${Object.values(place)}` === "0,1,-9");
      },
      null,
      { timeout: 120_000 },
    );
    assert.deepEqual([await page.evaluate(openEdges), await page.evaluate(leaks)], [0, 0]);
    await page.evaluate(() => app.ground.children.forEach((chunk) => chunk.stitch(new Map())));
    assert.ok(await page.evaluate(openEdges) > 1000);
    assert.ok(await page.evaluate(leaks) > 20);
  });
  assert.deepEqual(errors, []);
  assert.deepEqual([...requests].sort(), ["/", "/main.js", "/worker.js"]);
});

/** In the page: counts edges that no other triangle runs back along, but for the outer rim. */
function openEdges() {
  const edges = new Map(), box = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { geometry: { index: { array }, attributes: { position } } } of app.ground.children) {
    const at = (k) => [position.getX(k), position.getZ(k), position.getY(k)];
    const onBorder = (k) => k % 65 % 64 === 0 || k < 65 || k >= 64 * 65;
    for (let corner = 0; corner < array.length; corner++) {
      const from = array[corner], to = array[corner % 3 === 2 ? corner - 2 : corner + 1];
      if (!onBorder(from) || !onBorder(to)) continue;
      const [a, b] = [at(from), at(to)];
      for (const k of [0, 1]) {
        [box[k], box[k + 2]] = [Math.min(box[k], a[k]), Math.max(box[k + 2], a[k])];
      }
      const key = `${[`${a}`, `${b}`].sort()}`,
        way = Number(`${a}` < `${b}`) - Number(`${a}` > `${b}`);
      edges.set(key, { a, b, balance: (edges.get(key)?.balance ?? 0) + way });
    }
  }
  const onRim = ({ a, b }) => box.some((side, k) => a[k % 2] === side && b[k % 2] === side);
  return [...edges.values()].filter((edge) => edge.balance !== 0 && !onRim(edge)).length;
}

/** In the page: counts pixels that are not all ground, looking down on the borders of all levels. */
function leaks() {
  const { renderer, scene, camera, sky, ground: { material } } = app, gl = renderer.getContext();
  const side = 500, pixels = new Uint8Array(4 * side * side);
  material.fragmentShader = "void main() { gl_FragColor = vec4(0.0, 0.0, 0.0, 1.0); }";
  material.needsUpdate = true;
  sky.visible = false;
  renderer.setClearColor("white");
  renderer.setSize(side, side);
  Object.assign(camera, { fov: 135, aspect: 1 }).updateProjectionMatrix();
  camera.position.set(1500, 4000, -6300);
  camera.rotation.set(-Math.PI / 2, 0, 0);
  renderer.render(scene, camera);
  gl.readPixels(0, 0, side, side, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels.filter((value, k) => k % 4 === 0 && value > 0).length;
}
