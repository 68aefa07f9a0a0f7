import assert from "node:assert/strict";
import { build, DrumlinError, hash, read } from "../../../../mod.ts";
import { lacks, scratch } from "../../../support/environment.ts";
import { python } from "../../../support/gdal.ts";

Deno.test("PIZ is read as OpenEXR wrote it, and damage gives a clear error", {
  ignore: lacks("gdal"),
}, async () => {
  using folder = scratch();
  // The widest floats use over 2¹⁴ different words, which takes the other wavelet and long codes.
  const names = await python(
    `import os
os.environ["OPENCV_IO_ENABLE_OPENEXR"] = "1"
import cv2
os.chdir(args[0])
random, result = np.random.default_rng(1), []
for w, h in [(1500, 45), (301, 33), (400, 1), (3, 70), (64, 64)]:
    y, x = np.mgrid[:h, :w]
    a = np.maximum(0, 900 * np.sin(x / 90) * np.cos(y / 20)) * (1 + random.random((h, w)) / 100)
    for kind, dtype in [(1, "f2"), (2, "f4")]:
        name = f"{w}-{dtype}"
        cv2.imwrite(name + ".exr", a.astype(dtype).astype("f4"),
            [cv2.IMWRITE_EXR_COMPRESSION, 4, cv2.IMWRITE_EXR_TYPE, kind])
        a.astype(dtype).astype("f4").tofile(name)
        result.append(name)`,
    folder.path,
  );
  for (const name of names) {
    const { data } = await build(read(folder.at(`${name}.exr`)));
    assert.deepEqual(data, new Float32Array(Deno.readFileSync(folder.at(name)).buffer), name);
  }

  const sound = Deno.readFileSync(folder.at("64-f2.exr"));
  let refused = 0;
  for (let round = 0; round < 150; round++) {
    const bytes = sound.slice();
    bytes[400 + (hash(round, 1) >>> 0) % (bytes.length - 400)] ^= 1 << round % 8;
    await build(read(bytes)).catch((error) => {
      assert(error instanceof DrumlinError, error.stack);
      refused++;
    });
  }
  assert(refused > 30, `${refused}`);
});
