import assert from "node:assert/strict";
import { Memory } from "../../../lib/engine/memory.ts";
import { constant, flyby, mesh, noise, smooth, write } from "../../../mod.ts";
import { scratch } from "../../support/environment.ts";
import { roughMap } from "../../support/maps.ts";

const MIB = 2 ** 20;

/** The memory that a job asks for when it is refused. */
async function askedBy(job, reason) {
  const { message } = await job.then(() => assert.fail("it must be refused"), (error) => error);
  assert.match(message, reason);
  return /give --memory (\w+) or more/.exec(message)[1];
}

Deno.test("a job has only the threads that its memory holds", async () => {
  using folder = scratch();
  const threadsIn = async (memory) => {
    const world = { size: 512, threads: 64, memory };
    const { steps } = await write(noise(), folder.at("a.r16"), world);
    return Math.max(...steps.map(({ threads }) => threads));
  };
  assert.deepEqual([await threadsIn("1M"), await threadsIn("128M")], [2, 4]);
});

Deno.test("what an output holds is counted past its allowance, until it lets go", () => {
  const memory = new Memory(100 * MIB), { room } = memory;
  const held = memory.hold(room - MIB, "it is large");
  assert.deepEqual([memory.room, memory.pinned, memory.threadsWith(0)], [MIB, 99 * MIB, 1]);
  assert.throws(() => memory.hold(2 * MIB, "it grows"), /it grows, and that does not fit/);
  held.dispose();
  assert.deepEqual([memory.room, memory.pinned], [room, 0]);
});

Deno.test("rows too long to encode are refused, with a memory that serves", async () => {
  const job = (memory) => write(constant(), { size: [3_000_000, 1], format: "r16", memory });
  assert.equal((await job(await askedBy(job("32M"), /rows of 3,000,000 cells/))).length, 6e6);
});

Deno.test("frames too large to draw are refused before any is", async () => {
  for (const format of ["gif", "png", "y4m"]) {
    const options = { page: 4096, camera: "flight", format, size: 64, memory: "64M" };
    await askedBy(flyby(noise(), options), /frames of 4096 × 4096/);
  }
});

Deno.test("a mesh that will not fit is refused before it is made", async () => {
  const map = roughMap(1000, 1000);
  const options = { maxError: 0, memory: "16M" };
  const memory = await askedBy(mesh(map, options), /may have 2,000,000 triangles/);
  assert.ok(parseInt(memory) < 200, memory);
  const bars = { style: "bars", layers: 500, bars: 512, memory: "16M" };
  await askedBy(mesh(map, bars), /triangles/);
  const vast = noise({ wavelength: 3 });
  await assert.rejects(mesh(vast, { size: 3000, maxError: 0 }), /limit of 8,388,608 triangles/);
});

Deno.test("each changed cell of a very wide map is counted once", async () => {
  using folder = scratch();
  const map = smooth(roughMap(70_000, 2));
  const { steps } = await write(map, folder.at("a.r32"));
  const { changed } = steps.find(({ step }) => step === "smooth");
  assert.ok(changed > 139_000 && changed <= 140_000, `${changed}`);
});
