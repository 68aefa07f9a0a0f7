import assert from "node:assert/strict";
import { flyby, noise, ridges } from "../../../mod.ts";
import { cli, lacks, run, scratch } from "../../support/environment.ts";

const SMALL = { size: 128, frames: 6, page: [97, 55], fps: 30 };

/** Through a file, since ffmpeg seeks in a GIF. */
async function decode(content, ...how) {
  using folder = scratch();
  Deno.writeFileSync(folder.at("film"), content);
  const raw = ["-fps_mode", "passthrough", "-f", "rawvideo", "-pix_fmt", "rgb24", "-"];
  const args = ["-v", "error", ...how, "-i", folder.at("film"), ...raw];
  const { bytes, stderr } = await run("ffmpeg", args);
  assert.equal(stderr, "");
  return bytes;
}

Deno.test(
  "ffmpeg finds the same frames in all three formats",
  { ignore: lacks("ffmpeg") },
  async () => {
    for (const [terrain, camera] of [[ridges(), "layers"], [noise({ wavelength: 60 }), "flight"]]) {
      const film = (format) => flyby(terrain, { ...SMALL, camera, format });
      const exact = await decode(await film("png"), "-f", "image2pipe");
      assert.equal(exact.length, 6 * 97 * 55 * 3);
      for (const format of ["gif", "y4m"]) {
        const pixels = await decode(await film(format));
        assert.equal(pixels.length, exact.length);
        const error = pixels.reduce((sum, byte, k) => sum + Math.abs(byte - exact[k]), 0);
        assert.ok(
          error / exact.length < 3,
          `${camera} as ${format} is off by ${error / exact.length}`,
        );
      }
    }
  },
);

Deno.test(
  "a GIF keeps its frame rate, and its sky holds still",
  { ignore: lacks("ffmpeg") },
  async () => {
    using folder = scratch();
    await flyby(ridges(), folder.at("a.gif"), { ...SMALL, frames: 30, relief: 0.2 });
    const entries = ["-show_entries", "packet=duration_time", "-of", "csv=p=0"];
    const { stdout } = await run("ffprobe", ["-v", "error", ...entries, folder.at("a.gif")]);
    const seconds = stdout.trim().split("\n").reduce((sum, line) => sum + parseFloat(line), 0);
    assert.ok(Math.abs(seconds - 1) < 1e-6, `it lasts ${seconds} s`);
    const pixels = await decode(Deno.readFileSync(folder.at("a.gif")));
    const sky = (frame) => pixels.slice(3 * 97 * 55 * frame, 3 * 97 * (55 * frame + 8));
    for (let frame = 1; frame < 30; frame++) assert.deepEqual(sky(frame), sky(0));
  },
);

Deno.test("standard output is a video that needs no size or rate typed", {
  ignore: lacks("ffmpeg"),
}, async () => {
  using folder = scratch();
  const { bytes } = await cli("ridges flyby - --page 64x36 --frames 5 --fps 60");
  const made = await run("ffmpeg", ["-i", "-", folder.at("a.mp4")], { stdin: bytes });
  assert.equal(made.code, 0, made.stderr);
  const entries = ["-show_entries", "stream=width,height,pix_fmt,r_frame_rate,nb_frames"];
  const { stdout } = await run("ffprobe", [...entries, "-of", "csv=p=0", folder.at("a.mp4")]);
  assert.equal(stdout.trim(), "64,36,yuv420p,60/1,5");
});

Deno.test("PNG frames are numbered from 1", { ignore: lacks("pngcheck") }, async () => {
  using folder = scratch();
  await flyby(ridges(), folder.at("a.png"), { ...SMALL, frames: 2 });
  await flyby(ridges(), folder.at("b%02dc.PNG"), { ...SMALL, frames: 2 });
  assert.deepEqual(folder.list(), ["a-0001.png", "a-0002.png", "b01c.PNG", "b02c.PNG"]);
  assert.equal((await run("pngcheck", folder.list(), { cwd: folder.path })).code, 0);
});

Deno.test("a cancelled fly-by leaves no frame", async () => {
  using folder = scratch();
  const stop = new AbortController();
  const onProgress = () => folder.list().length > 0 && stop.abort();
  const options = { ...SMALL, frames: 9000, signal: stop.signal, onProgress };
  await assert.rejects(flyby(ridges(), folder.at("a.png"), options), { name: "AbortError" });
  assert.deepEqual(folder.list(), []);
});

Deno.test("frames reach the workers, and a long fly-by is the same on any threads", async () => {
  for (const camera of ["layers", "flight"]) {
    let threads;
    const onReport = ({ steps }) => threads = steps.find(({ step }) => step === "flyby").threads;
    const options = { size: 64, camera, frames: 110, page: 24, fps: 9, onReport };
    const alone = await flyby(noise({ wavelength: 30 }), { ...options, threads: 1 });
    assert.deepEqual(await flyby(noise({ wavelength: 30 }), { ...options, threads: 3 }), alone);
    assert.equal(threads, 3);
  }
});

Deno.test("layers with a water's surface reach the workers", async () => {
  const options = {
    size: 32,
    frames: 60,
    page: [200, 100],
    format: "y4m",
    water: noise({ seed: 2 }),
  };
  const [alone, shared] = [1, 2].map((threads) => flyby(noise(), { ...options, threads }));
  assert.deepEqual(await shared, await alone);
});

Deno.test("a wrong request is refused before any work", async () => {
  using folder = scratch();
  const path = [{ line: [[0, 0], [9, 9]] }];
  const refusals = [
    ["a.gif", { frames: 100_001 }, /frames must be a whole number from 1 to 100000/],
    ["a.gif", { page: [4097, 1000] }, /page must be .* to 4096/],
    ["a.gif", { page: [4000, 16] }, /32 times as long/],
    ["a.gif", { fps: 60 }, /at most 50 in a GIF/],
    ["a.mp4", {}, /ffmpeg -i - out.mp4/],
    ["a.gif", { format: "png" }, /format is png/],
    ["a.gif", { pitch: 20 }, /pitch needs the camera flight or orbit/],
    ["a.gif", { camera: "orbit", style: "flow" }, /the style flow needs the camera layers/],
    ["a.gif", { camera: "layers", style: "slabs" }, /slabs needs the camera flight or orbit/],
    ["a.gif", { camera: "orbit", path }, /path needs the camera flight/],
    ["a.gif", { path, from: "west" }, /leave out from/],
    ["a.gif", { style: "slabs", seaLevel: 0.5 }, /sea-level needs the style surface/],
    ["a.gif", { style: "slabs", bars: 9 }, /bars needs the style bars/],
  ];
  for (const [name, options, message] of refusals) {
    const onProgress = () => assert.fail("work began");
    const job = flyby(ridges(), folder.at(name), { ...options, onProgress });
    await assert.rejects(job, { name: "UsageError", message });
  }
  assert.deepEqual(folder.list(), []);
});
