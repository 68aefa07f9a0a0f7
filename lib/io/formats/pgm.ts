import { DrumlinError } from "../../core/errors.ts";
import type { Format } from "./format.ts";
import { checkClaim, damaged, fromFile, fromMemory, holdWhole, textAt } from "./rasters.ts";
import { eachLine, notANumber, wordsIn } from "./text/lines.ts";

const GAP = String.raw`(?:\s|#[^\r\n]*[\r\n])+`;
const HEADER = new RegExp(
  String.raw`^(?:ï»¿)?P([25])${GAP}(\d+)${GAP}(\d+)${GAP}(\d+)(?:#[^\r\n]*)?\s`,
);

/** A Netpbm grey image, as text (P2) or binary (P5). */
export const pgm: Format = {
  holes: false,
  async open(bytes, _hints, tools) {
    const header = HEADER.exec(textAt(bytes, 0, 2 ** 16));
    if (!header) {
      throw new DrumlinError(
        `${bytes.label} is not a grey PGM image, which starts with P2 or P5, its size and its top`,
      );
    }
    const [kind, width, height, top] = header.slice(1).map(Number);
    if (top < 1 || top > 65535) throw damaged(bytes, `its top sample is ${top}`);
    const size = { width, height };
    const checked = (sample: number) => {
      if (sample <= top) return sample;
      throw damaged(bytes, `it holds ${sample}, though its top sample is ${top}`);
    };

    if (kind === 5) {
      const sampleBytes = top > 255 ? 2 : 1;
      const end = header[0].length;
      // Some Windows programs end the header with CR LF, though the format allows one byte.
      const spare = bytes.length - end - width * height * sampleBytes;
      const read = fromFile(bytes, {
        ...size,
        start: spare === 1 && textAt(bytes, end - 1, 2) === "\r\n" ? end + 1 : end,
        sampleBytes,
        sampleAt: (view, at) => checked(top > 255 ? view.getUint16(at) : view.getUint8(at)),
      });
      return { ...size, top, solid: top === 255 || top === 65535, read };
    }

    checkClaim(bytes, size, bytes.length / 2);
    holdWhole(bytes, size, tools);
    const data = new Float32Array(width * height);
    let count = -4; // The header's words come first.
    await eachLine(bytes, tools, (text, line) => {
      for (const word of wordsIn(text.replace(/#.*/, ""))) {
        if (count++ < 0) continue;
        if (!/^\d+$/.test(word)) throw notANumber(bytes, line, word);
        data[count - 1] = checked(+word);
      }
    }, { wrap: true });
    if (count !== data.length) {
      throw damaged(bytes, `it has ${count} samples for ${width} × ${height} cells`);
    }
    return { ...fromMemory(size, data), top, solid: true };
  },
};
