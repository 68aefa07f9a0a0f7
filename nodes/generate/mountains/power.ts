const STEPS = 1024;
/** log₂ from 1 to 2, and its inverse from 0 to 1. */
const LOGS = new Float64Array(STEPS + 1).map((_, k) => Math.log2(1 + k / STEPS));
const POWERS = new Float64Array(STEPS + 1).map((_, k) => 2 ** (k / STEPS));

/** Results are held within 2 to the power of ± this, so that they can be squared. */
const MOST = 400;
const WHOLE_POWERS = new Float64Array(2 * MOST + 1).map((_, k) => 2 ** (k - MOST));

/**
 * Raises positive numbers to a small power, to about six digits. It is several times as quick as
 * `**`.
 */
export function raise(
  bases: Float64Array,
  count: number,
  exponent: number,
  out: Float64Array,
): void {
  const halves = new Int32Array(bases.buffer, bases.byteOffset, 2 * count);
  const logs = LOGS, powers = POWERS, wholePowers = WHOLE_POWERS;
  for (let k = 0; k < count; k++) {
    // The upper half comes second (little-endian). It holds 11 bits of exponent and
    // 20 of fraction, of which 10 pick a step.
    const upper = halves[2 * k + 1], i = upper >> 10 & STEPS - 1;
    const between = ((upper & 1023) << 20 | halves[2 * k] >>> 12) * 2 ** -30;
    const log = exponent * ((upper >> 20) - 1023 + logs[i] + between * (logs[i + 1] - logs[i]));
    const place = ((log > MOST ? MOST : log > -MOST ? log : -MOST) + MOST) * STEPS;
    const whole = place | 0, j = whole & STEPS - 1;
    out[k] = wholePowers[whole >> 10] * (powers[j] + (place - whole) * (powers[j + 1] - powers[j]));
  }
}
