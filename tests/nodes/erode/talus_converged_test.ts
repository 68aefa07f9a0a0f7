import assert from "node:assert/strict";
import { build, talus } from "../../../mod.ts";
import { assertClose, mapOf } from "../../support/maps.ts";

const REPOSE = Math.tan(35 * Math.PI / 180);
const settled = async (map) => (await build(talus(map))).data;

/** Settles a profile plainly: each pair of cells in turn passes on, or takes back, what it must. */
function relaxed(profile) {
  const heights = [...profile], passed = heights.map(() => 0);
  for (let most = Infinity; most > 1e-7;) {
    most = 0;
    for (let i = 0; i + 1 < heights.length; i++) {
      const drop = heights[i] - heights[i + 1] + 2 * passed[i];
      const more = Math.sign(drop) * Math.max(0, Math.abs(drop) - REPOSE) / 2 - passed[i];
      passed[i] += more, heights[i] -= more, heights[i + 1] += more;
      most = Math.max(most, Math.abs(more));
    }
  }
  return profile.map((height, i) => height - passed[i] + (passed[i - 1] ?? 0));
}

Deno.test("talus leaves bit for bit what a plain relaxation does not reach", async () => {
  // Steps between ledges make short slides. A tall cliff among them calls for the coarse copy.
  for (const [cliff, margin] of [[0, 0], [18, 1], [40, 1]]) {
    const ledges = (i) => 3 * Math.floor(i / 13) + 2 * (i % 29 < 9);
    const profile = Array.from({ length: 300 }, (_, i) => i < 60 ? 0 : cliff + ledges(i - 60));
    const rested = relaxed(profile), data = await settled(mapOf(300, 8, (i) => profile[i]));
    const stands = (i) =>
      profile.every((height, n) => Math.abs(n - i) > margin || rested[n] === height);
    const standing = profile.map((_, i) => i).filter(stands);
    assert.ok(standing.length > 40);
    for (let row = 0; row < data.length; row += 300) {
      assert.deepEqual(standing.filter((i) => data[row + i] !== profile[i]), []);
    }
    assertClose(data, mapOf(300, 8, (i) => rested[i]).data, 0.5 * REPOSE);
  }
});

/** Makes the passes from rest plainly: on every triangle of every square, with nothing skipped. */
function afterPasses({ width, height, data }, passes) {
  const [heights, ahead, target] = [0, 0, 0].map(() => Float64Array.from(data)), triangles = [];
  for (let k = 0; k < width * height; k++) {
    for (const [dx, dy] of [[1, 1], [1, -1], [-1, 1], [-1, -1]]) {
      const [i, j] = [k % width + dx, Math.floor(k / width) + dy];
      const to = [i >= 0 && i < width ? k + dx : k, j >= 0 && j < height ? k + dy * width : k];
      triangles.push({ k, to, flow: [0, 0] });
    }
  }
  for (let step = 1; passes > 0; passes--) {
    const gain = 1 / (32 * step), momentum = 1 / Math.sqrt(1 + 0.3 * step);
    for (const { k, to, flow } of triangles) {
      const pushed = to.map((n, axis) => flow[axis] + gain * (ahead[k] - ahead[n]));
      const kept = Math.max(0, 1 - gain * REPOSE / Math.hypot(...pushed));
      to.forEach((n, axis) => {
        const more = kept * pushed[axis] - flow[axis];
        flow[axis] += more, target[k] -= more, target[n] += more;
      });
    }
    heights.forEach((height, k) => {
      const move = step / (1 + step) * (target[k] - height);
      heights[k] += move, ahead[k] = heights[k] + momentum * move;
    });
    step *= momentum;
  }
  return heights;
}

Deno.test("talus skips no ground that its slides reach", async () => {
  const spots = { "9,8": 30, "22,9": -12, "40,20": 3, "52,18": 45, "30,24": 0.5 };
  const slope = mapOf(70, 31, (i, j) => 0.4 * i + (spots[[i, j]] ?? 0));
  assertClose((await build(talus(slope, { iterations: 40 }))).data, afterPasses(slope, 40), 1e-5);
});

Deno.test("talus settles a block closely, and a spike beside it to an even cone", async () => {
  const block = (i, j) => i >= 60 && i < 110 && j >= 30 && j < 70 ? 30 : 0;
  const data = await settled(mapOf(141, 101, (i, j) => i === 20 && j === 20 ? 200 : block(i, j)));
  const slopes = data.subarray(0, -141).map((height, k) =>
    (k + 1) % 141 && Math.hypot(height - data[k + 1], height - data[k + 141])
  );
  const over = (angle) => slopes.filter((slope) => slope > Math.tan(angle * Math.PI / 180)).length;
  assert.equal(over(36), 0);
  assert.ok(over(35.5) < 60);
  const spike = (at) => mapOf(21, 21, (i, j) => at(i - 10, j - 10)).data;
  const cone = spike((x, y) => data[(20 + y) * 141 + 20 + x]);
  assertClose(cone, spike((x, y) => data[(20 + y) * 141 + 20 - x]), 0.08);
  assertClose(cone, spike((x, y) => data[(20 + x) * 141 + 20 + y]), 0.08);
});
