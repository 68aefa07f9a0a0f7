import { copyRegion } from "../../../lib/core/field.ts";
import { denoHost } from "../../../lib/hosts/deno.ts";
import assert from "node:assert/strict";
import { catalogueOf } from "../../../lib/core/definition.ts";
import { Previews } from "../../../lib/editor/previews.ts";
import { build, draw, erode, filter, noise, read, ridges, smooth, write } from "../../../mod.ts";
import { CATALOGUE } from "../../../nodes/catalogue.ts";
import { scratch } from "../../support/environment.ts";
import { assertSameBits, roughMap } from "../../support/maps.ts";

const graph = (nodes, world) => ({ version: 1, world, nodes });
const full = (document, node) => ({ document, node, detail: "full" });

Deno.test("a change computes only what is downstream, and gives a build's own bits", async () => {
  let cells = 0;
  const tally = filter({
    name: "tally",
    url: import.meta.url,
    summary: "",
    options: {},
    prepare: ({ input: { range, holes } }) => ({ range, holes }),
    kernel(out, { input }) {
      cells += out.data.length;
      copyRegion(out, input);
    },
  });
  const previews = new Previews(denoHost(), new Map([...CATALOGUE, ...catalogueOf([tally])]), "/");
  const show = (neighborhood, seed = 0) =>
    previews.heights(full(
      graph({
        a: { type: "noise", options: { seed } },
        b: { type: "erode", input: "a" },
        c: { type: "tally", input: "b" },
        d: { type: "smooth", input: "c", options: { neighborhood } },
        e: { type: "write", input: "d", options: { file: "a.png" } },
      }, { size: 80 }),
      "e",
    ));
  const seen = new Map();
  for (const neighborhood of [1, 2, 3, 2, 9, 1]) {
    const { data, info } = await show(neighborhood);
    assertSameBits(
      data,
      (await build(smooth(erode(noise()), { neighborhood }), { size: 80 })).data,
    );
    assert.match(info.reports.d[0], /^changed/);
    assert.deepEqual(info.reports, seen.get(neighborhood) ?? info.reports);
    seen.set(neighborhood, info.reports);
  }
  assert.equal(cells, 80 * 80);
  await show(1, 5);
  assert.equal(cells, 2 * 80 * 80);
});

Deno.test("a large map is shown coarse first, and a small one at once", async () => {
  const previews = new Previews(denoHost(), CATALOGUE, "/");
  for (
    const [size, sides, final] of [[[1000, 2000], [192, 384], false], [[500, 9], [500, 9], true]]
  ) {
    const document = graph({ a: { type: "waves" } }, { size });
    const { info } = await previews.heights({ document, node: "a", detail: "coarse" });
    assert.deepEqual([[info.width, info.height], info.final, info.size], [sides, final, size]);
  }
});

Deno.test("a file that changes is read again, and a generator lies on its grid", async () => {
  using folder = scratch();
  const previews = new Previews(denoHost(), CATALOGUE, folder.path);
  const document = graph({
    a: { type: "read", options: { file: "a.asc" } },
    n: { type: "noise" },
    b: { type: "blend", input: "a", options: { with: "n" } },
  });
  for (const [width, seed] of [[30, 1], [30, 2], [41, 2]]) {
    await write(roughMap(width, 20, { seed }), folder.at("a.asc"));
    for (const _ of [1, 2]) {
      const { data } = await previews.heights(full(document, "a"));
      assertSameBits(data, (await build(read(folder.at("a.asc")))).data);
    }
    assert.equal((await previews.heights(full(document, "n"))).info.width, width);
  }
});

Deno.test("a fault is put on its own node, and the rest can still be shown", async () => {
  const previews = new Previews(denoHost(), CATALOGUE, "/");
  const document = graph({
    a: { type: "noise" },
    loose: { type: "smooth" },
    wrong: { type: "blur", input: "a", options: { radius: -1 } },
    after: { type: "smooth", input: "wrong" },
    fine: { type: "clamp", input: "a", options: { min: 0.1 } },
    late: { type: "clamp", input: "fine", options: { min: 500 } },
    last: { type: "clamp", input: "late" },
    missing: { type: "read", options: { file: "no such file.png" } },
    mixed: { type: "blend", input: "a", options: { with: "missing" } },
  }, { size: 20 });
  const faultsOf = (node) =>
    previews.heights(full(document, node)).then(({ info }) => info, (e) => e)
      .then(({ faults }) => Object.keys(faults).sort());
  assert.deepEqual(await faultsOf("a"), ["loose", "wrong"]);
  await assert.rejects(
    previews.heights(full(document, "after")),
    /made from a node that has a fault/,
  );
  assert.deepEqual(await faultsOf("last"), ["late", "loose", "wrong"]);
  assert.deepEqual(await faultsOf("mixed"), ["loose", "missing", "wrong"]);
});

Deno.test("a cancelled preview does the next no harm", async () => {
  const previews = new Previews(denoHost(), CATALOGUE, "/");
  const document = graph({ a: { type: "noise" }, b: { type: "erode", input: "a" } }, { size: 300 });
  for (const delay of [0, 15, 40]) {
    await previews.heights(full(document, "b"), AbortSignal.timeout(delay)).catch(() => {});
  }
  const { data } = await previews.heights(full(document, "b"));
  assertSameBits(data, (await build(erode(noise()), { size: 300 })).data);
});

Deno.test("a picture is the one that draw makes", async () => {
  const options = { style: "curves", page: [200, 120] };
  const document = graph({ a: { type: "ridges" } }, { size: 100 });
  const picture = await new Previews(denoHost(), CATALOGUE, "/").picture({
    document,
    node: "a",
    options,
  });
  assert.deepEqual(picture, await draw(ridges(), { ...options, format: "png", size: 100 }));
});
