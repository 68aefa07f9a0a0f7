// Makes a blind trial of 24 hillshades, half of real ground and half of ours, and scores it.
//
//   deno run -A tools/blind_trial.ts FOLDER KEYFILE [SEED]
//   deno run -A tools/blind_trial.ts --score KEYFILE NUMBER…    the pictures judged to be real
//
// Show the judge FOLDER and nothing else. The pictures hold other people's data: do not commit them.
import { build, chance, hash, type Heightmap, heightmap, resample } from "../mod.ts";
import { cropOf, eroded, gradientsOf, meanSlope, OURS, REAL } from "../tests/support/realism.ts";
import { Buffer } from "node:buffer";
import { join } from "node:path";
import { crc32, deflateSync } from "node:zlib";

const EACH = 12;
const SIDE = 256;
const SHOWN = 512;
const MEAN_SLOPE = 0.35;
/** The share of a real crop that may be level, as water is. */
const MOST_LEVEL = 0.03;

interface Sample {
  real: boolean;
  source: string;
  crop: Heightmap;
}

/** Gives a whole number from 0 up to, but not including, `count`. */
type Draw = (count: number) => number;

function shuffled<T>(items: readonly T[], draw: Draw): T[] {
  const left = [...items];
  return items.map(() => left.splice(draw(left.length), 1)[0]);
}

function isDryLand(crop: Heightmap): boolean {
  const gradients = gradientsOf(crop);
  const level = gradients.filter(([x, y]) => x === 0 && y === 0).length;
  return !crop.data.some(Number.isNaN) && level <= MOST_LEVEL * gradients.length;
}

/** Crops that do not overlap, taken from each map in turn while it has any left. */
async function realSamples(draw: Draw): Promise<Sample[]> {
  const piles: Sample[][] = [];
  for (const { name, terrain } of shuffled(REAL, draw)) {
    const map = await build(terrain);
    const starts = (cells: number) => {
      const first = draw(cells % SIDE + 1);
      return Array.from({ length: Math.floor(cells / SIDE) }, (_, k) => first + k * SIDE);
    };
    const lefts = starts(map.width);
    const samples = starts(map.height).flatMap((top) =>
      lefts.map((left) => (
        { real: true, source: `${name} at ${left},${top}`, crop: cropOf(map, left, top, SIDE) }
      ))
    );
    piles.push(shuffled(samples.filter(({ crop }) => isDryLand(crop)), draw));
  }
  return Array.from({ length: EACH }, (_, turn) => piles.flatMap((pile) => pile[turn] ?? []))
    .flat().slice(0, EACH);
}

/** A third are `mountains`, and every kind of noise comes at least once. */
async function ourSamples(draw: Draw): Promise<Sample[]> {
  const [range, ...hills] = OURS;
  const kinds = [range, range, range, range, ...hills, ...shuffled(hills, draw)].slice(0, EACH);
  const samples = [];
  for (const kind of kinds) {
    const size = 512 + 128 * draw(5), seed = draw(1e6);
    const left = draw(size - SIDE + 1), top = draw(size - SIDE + 1);
    samples.push({
      real: false,
      source: `${kind.name}, size ${size}, seed ${seed}, at ${left},${top}`,
      crop: cropOf(await eroded(kind, size, seed), left, top, SIDE),
    });
  }
  return samples;
}

/** One of the eight ways to turn and flip a square. */
function turned({ data, cell }: Heightmap, way: number): Heightmap {
  const moved = data.map((_, k) => {
    let x = k % SIDE, y = Math.floor(k / SIDE);
    if (way & 1) x = SIDE - 1 - x;
    if (way & 2) y = SIDE - 1 - y;
    return way & 4 ? data[x * SIDE + y] : data[y * SIDE + x];
  });
  return heightmap({ width: SIDE, height: SIDE, data: moved, cell: cell[0] });
}

/** Greys, lit from the north-west and 45° up. */
async function hillshade(crop: Heightmap): Promise<Uint8ClampedArray> {
  const gradients = gradientsOf(crop);
  const scale = MEAN_SLOPE / meanSlope(gradients);
  const data = Float32Array.from(
    gradients,
    ([x, y]) => 255 * (Math.SQRT1_2 + 0.5 * scale * (x + y)) / Math.hypot(1, scale * x, scale * y),
  );
  const lit = heightmap({ width: SIDE - 2, height: SIDE - 2, data });
  return new Uint8ClampedArray((await build(resample(lit, { size: SHOWN }))).data);
}

/** A PNG with no compression and no metadata, so that every file has the same length. */
function plainPng(greys: Uint8ClampedArray): Uint8Array {
  const word = (value: number) => Buffer.from([24, 16, 8, 0].map((shift) => value >>> shift));
  const chunk = (type: string, body: Uint8Array) => {
    const named = Buffer.concat([Buffer.from(type), body]);
    return [word(body.length), named, word(crc32(named))];
  };
  const rows = new Uint8Array(SHOWN * (SHOWN + 1));
  for (let y = 0; y < SHOWN; y++) {
    rows.set(greys.subarray(y * SHOWN, (y + 1) * SHOWN), y * (SHOWN + 1) + 1);
  }
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", Buffer.concat([word(SHOWN), word(SHOWN), Buffer.from([8, 0, 0, 0, 0])])),
    ...chunk("IDAT", deflateSync(rows, { level: 0 })),
    ...chunk("IEND", new Uint8Array()),
  ]);
}

const label = (picture: number) => String(picture).padStart(2, "0");

async function makeTrial(folder: string, keyFile: string, seed: number): Promise<void> {
  let drawn = 0;
  const draw: Draw = (count) => Math.floor(count * chance(hash(seed, 0), drawn++));
  const samples = shuffled([...await realSamples(draw), ...await ourSamples(draw)], draw);
  const pictures = [];
  for (const { crop } of samples) pictures.push(plainPng(await hillshade(turned(crop, draw(8)))));
  Deno.mkdirSync(folder, { recursive: true });
  const now = new Date();
  for (const [k, bytes] of pictures.entries()) {
    const path = join(folder, `${label(k + 1)}.png`);
    Deno.writeFileSync(path, bytes);
    Deno.utimeSync(path, now, now);
  }
  const key = samples.map(({ real, source }, k) => ({ picture: k + 1, real, source }));
  Deno.writeTextFileSync(keyFile, JSON.stringify({ seed, key }, null, 2) + "\n");
}

function score(keyFile: string, judgedReal: number[]): void {
  const { key } = JSON.parse(Deno.readTextFileSync(keyFile));
  let right = 0;
  for (const { picture, real, source } of key) {
    const isRight = judgedReal.includes(picture) === real;
    right += Number(isRight);
    console.log(label(picture), isRight ? "right" : "WRONG", real ? "real" : "ours", source);
  }
  console.log(`${right} of ${key.length} right`);
}

const [first, keyFile, ...rest] = Deno.args;
const numbers = rest.flatMap((word) => word.split(/[\s,]+/)).filter(Boolean).map(Number);
const isPicture = (number: number) => Number.isInteger(number) && number >= 1 && number <= 2 * EACH;
if (keyFile && first === "--score" && numbers.every(isPicture)) {
  score(keyFile, numbers);
} else if (keyFile && first[0] !== "-" && numbers.length < 2 && numbers.every(Number.isInteger)) {
  await makeTrial(first, keyFile, numbers[0] ?? Math.floor(Math.random() * 1e6));
} else {
  console.error("usage: blind_trial.ts FOLDER KEYFILE [SEED]");
  console.error(`       blind_trial.ts --score KEYFILE NUMBER…  (those judged real, 1 to 24)`);
  Deno.exit(2);
}
