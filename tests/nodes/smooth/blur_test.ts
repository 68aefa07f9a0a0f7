import { blur, build } from "../../../mod.ts";
import {
  assertClose,
  assertSameBits,
  cut,
  mapOf,
  ODD_SIZES,
  randomFrom,
  roughMap,
} from "../../support/maps.ts";

/** The area under a Gaussian from `from` to `to`. */
function area(from, to, sigma) {
  let sum = 0;
  const step = (to - from) / 400;
  for (let n = 0; n < 400; n++) sum += Math.exp(-(((from + (n + 0.5) * step) / sigma) ** 2) / 2);
  return sum * step / sigma / Math.sqrt(2 * Math.PI);
}

/** For each cell of a line, the weight of every other, with mirrors at both ends. */
function weights(length, sigma) {
  const reach = Math.ceil(5 * sigma);
  const taps = Array.from({ length: reach + 1 }, (_, k) => area(k - 0.5, k + 0.5, sigma));
  return Array.from({ length }, (_, i) => {
    const row = new Float64Array(length);
    for (let k = -reach; k <= reach; k++) {
      let at = length > 1 ? i + k : 0;
      while (at < 0 || at >= length) at = at < 0 ? -at : 2 * (length - 1) - at;
      row[at] += taps[Math.abs(k)];
    }
    return row;
  });
}

function plainBlur({ width, height, cell, data }, radius) {
  const [across, down] = [weights(width, radius / cell[0]), weights(height, radius / cell[1])];
  const sumOf = (weights, at) => weights.reduce((sum, weight, n) => sum + weight * at(n), 0);
  const blurred = (values) => {
    const rows = Array.from(
      values,
      (_, k) => sumOf(across[k % width], (i) => values[k - k % width + i]),
    );
    return rows.map((_, k) =>
      sumOf(down[Math.floor(k / width)], (j) => rows[j * width + k % width])
    );
  };
  const sums = blurred(data.map((h) => h || 0)),
    totals = blurred(data.map((h) => +!Number.isNaN(h)));
  return data.map((h, k) => Number.isNaN(h) ? NaN : sums[k] / totals[k]);
}

Deno.test("blur is within 1% of a true Gaussian on a step, along either axis", async () => {
  const sigmas = Array.from({ length: 70 }, (_, n) => 0.2 * 1.08 ** n);
  for (const radius of sigmas) {
    const expected = mapOf(500, 1, (i) => 0.5 + area(0, i + 0.5 - 250, radius)).data
      .map((value, i) => Math.abs(i - 250) > 6 * radius + 1 ? Number(i >= 250) : value);
    for (const step of [mapOf(500, 1, (i) => +(i >= 250)), mapOf(1, 500, (_, j) => +(j >= 250))]) {
      assertClose((await build(blur(step, { radius }))).data, expected, 0.01, `radius ${radius}`);
    }
  }
});

Deno.test("blur agrees with a plain Gaussian at any size, cell and share of holes", async () => {
  for (const [width, height] of ODD_SIZES) {
    for (const [cell, holes] of [[1, 0], [[0.5, 3], 0.2]]) {
      const map = roughMap(width, height, { cell, holes });
      for (const radius of [0.4, 1.3, 4, 100]) {
        const tolerance = 0.01 * (map.range[1] - map.range[0]);
        const { data } = await build(blur(map, { radius }));
        assertClose(data, plainBlur(map, radius), tolerance, `${width}×${height} ${radius}`);
      }
    }
  }
});

Deno.test("blur keeps the height of lone cells among holes", async () => {
  const map = mapOf(200, 200, (i, j) => i % 90 === 9 && j % 90 === 9 ? 3000 : NaN, {
    range: [0, 9000],
  });
  assertClose((await build(blur(map, { radius: 30 }))).data, map.data, 0.001);
});

Deno.test("blur with a radius of 0 changes nothing", async () => {
  const map = roughMap(9, 7, { holes: 0.1 });
  assertSameBits((await build(blur(map, { radius: 0 }))).data, map.data);
});

Deno.test("blur is within 1% of a true Gaussian among dense holes, in any region", async () => {
  const random = randomFrom(2);
  const scattered = (share) => () => random() < share ? NaN : Math.round(random());
  // The far tail alone joins the islet to the shore.
  const islet = (i, j) => Math.hypot(i - 45, j - 40) > 30 ? 1 : i === 45 && j === 40 ? 0 : NaN;
  for (const heightAt of [scattered(0.4), scattered(0.9), scattered(0.995), islet]) {
    const map = mapOf(91, 80, heightAt, { cell: [1, 1.2] });
    for (const radius of [1.9, 2.4, 4, 9, 30]) {
      const whole = await build(blur(map, { radius }), { threads: 1 });
      assertClose(whole.data, plainBlur(map, radius), 0.01, `radius ${radius}`);
      const region = { x: 37, y: 29, width: 17, height: 23 };
      const part = await build(blur(map, { radius }), { region, threads: 3 });
      assertSameBits(part.data, cut(whole, region));
    }
  }
});

Deno.test("blur gives the same heights far from holes as without them", async () => {
  const solid = roughMap(90, 40);
  const holed = mapOf(90, 40, (i, j) => i < 9 ? NaN : solid.data[90 * j + i], {
    range: solid.range,
  });
  const region = { x: 30, y: 0, width: 60, height: 40 };
  const [a, b] = [await build(blur(holed, { radius: 5 })), await build(blur(solid, { radius: 5 }))];
  assertSameBits(cut(a, region), cut(b, region));
});
