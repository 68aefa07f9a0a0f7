import assert from "node:assert/strict";
import { build, filter, noise } from "../../../mod.ts";
import { resized } from "../../../lib/core/grid.ts";

/** Builds a step on 32 cells, for a reader that also looks at it on 8. */
async function withOverview(spec, how) {
  const prepared = [];
  const step = filter({
    name: "marked",
    url: import.meta.url,
    summary: "Fills the map with its width.",
    options: {},
    ...spec,
    prepare({ grid, note }) {
      prepared.push(grid.width);
      note(`saw ${grid.width} cells`);
      return { range: [0, 32] };
    },
    kernel: (out, { grid }) => void out.data.fill(grid.width),
  });
  let seen, report;
  const reader = filter({
    name: "reader",
    url: import.meta.url,
    summary: "Measures an overview.",
    options: {},
    async prepare({ input }) {
      seen = (await (await input.on(resized(input.grid, 8), how)).statistics()).max;
      return { range: [0, 1] };
    },
    kernel: (out) => void out.data.fill(0),
  });
  const onReport = (given) => report = given;
  await build(reader(step(noise())), { size: 32, threads: 1, onReport });
  return { prepared, seen, notes: report.steps.flatMap(({ notes }) => notes) };
}

Deno.test("an overview builds a step again, but only the map's own grid gives notes", async () => {
  for (const [spec, how] of [[{ surveys: true }], [{}, { matching: true }]]) {
    const expected = { prepared: [32, 8], seen: 8, notes: ["saw 32 cells"] };
    assert.deepEqual(await withOverview(spec, how), expected);
  }
});

Deno.test("a step that is built once, or has to match, is resampled for an overview", async () => {
  for (const [spec, how] of [[{ builtOnce: true }], [{ surveys: true }, { matching: true }]]) {
    const expected = { prepared: [32], seen: 32, notes: ["saw 32 cells"] };
    assert.deepEqual(await withOverview(spec, how), expected);
  }
});
