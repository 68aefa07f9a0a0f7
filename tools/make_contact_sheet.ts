// Makes the gallery's contact sheet: seeds 1 to 24 in reading order, the six styles in turn, and no
// other option. It needs ffmpeg.
//   make_contact_sheet.ts [FILE [WIDTH OF A PICTURE [FIRST SEED]]]
import { fileURLToPath } from "node:url";
import { draw, ridges } from "../mod.ts";

const STYLES = ["fill", "lines", "bars", "trace", "flow", "cells"] as const;
const [COLUMNS, ROWS] = [4, 6];
const IN_GALLERY = fileURLToPath(new URL("../docs/images/gallery/sheet.webp", import.meta.url));

const [file = IN_GALLERY, width = "400", first = "1"] = Deno.args;
const gap = Math.round(Number(width) / 40);
const tiles = `scale=${width}:-1:flags=area,` +
  `tile=${COLUMNS}x${ROWS}:padding=${gap}:margin=${gap}:color=white`;
const ffmpeg = new Deno.Command("ffmpeg", {
  args: ["-v", "error", "-y", "-f", "png_pipe", "-i", "-", "-vf", tiles, "-frames:v", "1", file],
  stdin: "piped",
}).spawn();
const pictures = ffmpeg.stdin.getWriter();
for (let k = 0; k < COLUMNS * ROWS; k++) {
  const options = { seed: Number(first) + k, style: STYLES[k % STYLES.length] };
  await pictures.write(await draw(ridges(), { ...options, format: "png" }));
}
await pictures.close();
if (!(await ffmpeg.status).success) throw new Error("ffmpeg failed");
