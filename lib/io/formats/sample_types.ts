/** Reads one stored number. */
export type SampleReader = (view: DataView, at: number, little: boolean) => number;

/** The types of number by NumPy's names: a letter for the kind, and then the bytes. */
export const SAMPLE_READERS: Readonly<Record<string, SampleReader | undefined>> = {
  b1: (view, at) => view.getUint8(at),
  u1: (view, at) => view.getUint8(at),
  i1: (view, at) => view.getInt8(at),
  u2: (view, at, little) => view.getUint16(at, little),
  i2: (view, at, little) => view.getInt16(at, little),
  u4: (view, at, little) => view.getUint32(at, little),
  i4: (view, at, little) => view.getInt32(at, little),
  u8: (view, at, little) => Number(view.getBigUint64(at, little)),
  i8: (view, at, little) => Number(view.getBigInt64(at, little)),
  f2: (view, at, little) => halfValue(view.getUint16(at, little)),
  f4: (view, at, little) => view.getFloat32(at, little),
  f8: (view, at, little) => view.getFloat64(at, little),
};

/** The number that a half float's bits stand for. Node 20 has no half floats. */
export function halfValue(bits: number): number {
  const exponent = bits >> 10 & 31, fraction = bits & 1023;
  const sign = bits & 0x8000 ? -1 : 1;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * (1 << exponent - 1) : fraction) / 2 ** 24;
}
