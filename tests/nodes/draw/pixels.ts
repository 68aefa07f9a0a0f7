import { Buffer } from "node:buffer";
import { inflateSync } from "node:zlib";

/** Decodes an 8-bit RGB or RGBA PNG by the specification. `at(x, y)` gives a pixel's channels. */
export function pixelsOf(bytes) {
  const png = Buffer.from(bytes), [width, height] = [16, 20].map((at) => png.readUInt32BE(at));
  const channels = { 2: 3, 6: 4 }[png[25]], stride = width * channels, parts = [];
  for (let at = 8; at < png.length; at += 12 + png.readUInt32BE(at)) {
    if (png.toString("latin1", at + 4, at + 8) !== "IDAT") continue;
    parts.push(png.subarray(at + 8, at + 8 + png.readUInt32BE(at)));
  }
  const raw = inflateSync(Buffer.concat(parts)), data = new Uint8Array(stride * height);
  for (let y = 0, k = 0; y < height; y++) {
    for (let i = 0; i < stride; i++, k++) {
      const a = i < channels ? 0 : data[k - channels], b = y ? data[k - stride] : 0;
      const c = y && i >= channels ? data[k - stride - channels] : 0,
        filter = raw[y * (stride + 1)];
      const [pa, pb, pc] = [Math.abs(b - c), Math.abs(a - c), Math.abs(a + b - 2 * c)];
      const paeth = pa <= pb && pa <= pc ? a : pb <= pc ? b : c;
      data[k] = raw[k + y + 1] + [0, a, b, a + b >> 1, paeth][filter];
    }
  }
  const at = (
    x,
    y,
  ) => [...data.subarray(y * stride + x * channels, y * stride + (x + 1) * channels)];
  return { width, height, channels, data, at };
}
