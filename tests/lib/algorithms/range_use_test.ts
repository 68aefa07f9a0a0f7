import assert from "node:assert/strict";
import * as drumlin from "../../../mod.ts";
import { mapOf } from "../../support/maps.ts";

const { build, clamp, curve, invert, levels, normalize, selectHeight, terrace, write } = drumlin;

/** Heights that rise southward to a share of a range in metres, so that no band spans them. */
const rampTo = (share) => mapOf(40, 101, (_, j) => share * 10 * j, { range: [0, 1000] });

async function notesOf(run, options) {
  let notes;
  await run({ ...options, onReport: ({ steps }) => notes = steps.flatMap((step) => step.notes) });
  return notes.filter((note) => note.includes("normalize"));
}

const built = (terrain, options) => notesOf((all) => build(terrain, all), options);

Deno.test("nodes that go by the range say when the heights use little of it", async () => {
  const steps = [
    (map) => levels(map, { to: [0, 3776] }),
    (map) => levels(map, { to: [50, -50] }),
    (map) => levels(map, { gamma: 2 }),
    (map) => clamp(levels(map, { to: [0, 3776] }), { min: 0 }),
    curve,
    terrace,
    invert,
    selectHeight,
  ];
  for (const step of steps) {
    for (const threads of [1, 7]) {
      const notes = await built(step(rampTo(0.06)), { threads });
      assert.equal(notes.length, 1, `${step}`);
      assert.match(notes[0], /, 6% of the range/);
      for (const share of [0, 0.6]) {
        assert.deepEqual(await built(step(rampTo(share)), { threads }), [], `${step}`);
      }
    }
    assert.deepEqual(await built(step(normalize(rampTo(0.06)))), []);
    const region = { x: 0, y: 0, width: 40, height: 5 };
    assert.deepEqual(await built(step(rampTo(1)), { region }), []);
  }
  const [note] = await built(steps[0](rampTo(0.06)));
  assert.match(note, /only 0 to 226.6 m.*normalize --to 0,3776/);
});

Deno.test("options that do not go by the range get no such note", async () => {
  const map = rampTo(0.06);
  const terrains = [
    levels(map, { from: [0, 900], to: [0, 5] }),
    terrace(map, { step: 4 }),
    selectHeight(map, { min: 9, falloff: 1 }),
    clamp(map, { min: 9 }),
  ];
  for (const terrain of terrains) assert.deepEqual(await built(terrain), []);
});

Deno.test("an integer file says how few levels it keeps", async () => {
  const written = (share, format) => notesOf((all) => write(rampTo(share), { ...all, format }));
  assert.match((await written(0.06, "png8"))[0], /only 16 of the file's 256 levels/);
  assert.match((await written(0.06, "png"))[0], /only 3933 of the file's 65,536 levels/);
  for (const format of ["r32", "terrain-rgb"]) assert.deepEqual(await written(0.06, format), []);
  for (const share of [0, 0.9]) assert.deepEqual(await written(share, "png8"), []);
});
