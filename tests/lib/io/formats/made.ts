import assert from "node:assert/strict";
import { DrumlinError } from "../../../../lib/core/errors.ts";
import { build, read } from "../../../../mod.ts";
import { PYTHON, run } from "../../../support/environment.ts";
import { randomFrom } from "../../../support/maps.ts";

const PRELUDE = `
import json, struct, numpy as np
from osgeo import gdal
gdal.UseExceptions()
cases = []
def expect(name, heights, **options):
    np.asarray(heights, "<f4").tofile(f"{len(cases)}.expected")
    cases.append([name, options])
def hills(width, height):
    y, x = np.mgrid[:height, :width]
    return (2 + np.sin(x / 13) + np.cos(y / 17 + x / 40)) / 4.001
def save(name, bands, driver="GTiff", options=(), nodata=None, placed=True):
    from osgeo import gdal_array
    source = gdal_array.OpenArray(np.ascontiguousarray(bands))
    if placed:
        source.SetGeoTransform([500000, 30, 0, 4000000, 0, -30])
        source.SetProjection("EPSG:32633")
    if nodata is not None:
        for k in range(source.RasterCount): source.GetRasterBand(k + 1).SetNoDataValue(nodata)
    gdal.GetDriverByName(driver).CreateCopy(name, source, options=list(options))
`;

/** Runs Python in a folder, and reads each file for which it calls `expect`. Gives their count. */
export async function checkMade(folder, script) {
  const program = `${PRELUDE}\n${script}\nprint(json.dumps(cases))`;
  const { code, stdout, stderr } = await run(PYTHON, ["-c", program], { cwd: folder.path });
  assert.equal(code, 0, stderr);
  const cases = JSON.parse(stdout), wrong = [];
  for (const [k, [name, options]] of cases.entries()) {
    const expected = new Float32Array(Deno.readFileSync(folder.at(`${k}.expected`)).buffer);
    try {
      const { data } = await build(read(folder.at(name), options));
      assert.equal(data.length, expected.length);
      const at = data.findIndex((height, i) => !Object.is(height + 0, expected[i] + 0));
      assert.equal(at, -1, `cell ${at} is ${data[at]}, not ${expected[at]}`);
    } catch (error) {
      wrong.push(`${name} ${JSON.stringify(options)}: ${error.message}`);
    }
  }
  assert.deepEqual(wrong, []);
  return cases.length;
}

/** Changes bytes of a file at random. Each result must be a map, or an error that we worded. */
export async function checkDamage(bytes, options, rounds, onRead = () => {}) {
  for (
    let seed = 0;
    seed < rounds * Number(Deno.env.get("DRUMLIN_MUTATIONS") ?? 250) / 250;
    seed++
  ) {
    const random = randomFrom(seed), changed = bytes.slice();
    changed[Math.floor(random() * (seed % 2 ? bytes.length : Math.min(64, bytes.length)))] ^= 1 +
      Math.floor(random() * 255);
    await build(read(changed, options), { memory: "64M" }).then(onRead, (error) => {
      for (let cause = error; cause; cause = cause.cause) {
        assert.ok(cause instanceof DrumlinError, `seed ${seed}: ${cause.stack}`);
      }
    });
  }
}
