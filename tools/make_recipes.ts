// Makes the pictures of the recipes, the styles of erosion and the presets of albedo, with ffmpeg
// and Blender. Give names, such as `alpine`, `rescue`, `erosion` or `albedo`, to make only those.
import { fileURLToPath } from "node:url";
import { PRESETS } from "../lib/render/albedo/presets.ts";
import { runLine } from "./make_gallery.ts";

const inRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const RECIPES = inRoot("examples/recipes"), DRUMLIN = "deno run -RW cli.ts";

const OTHERS = ["level", "rescue", "trail"];

/** The recipes that make a heightmap and a picture of a landscape. */
export function landscapes(): string[] {
  return [...Deno.readDirSync(RECIPES)].map(({ name }) => name)
    .filter((name) => name.endsWith(".json")).map((name) => name.replace(".json", ""))
    .filter((name) => !OTHERS.includes(name)).sort();
}

/** The shell line that makes a picture of the manual from PNGs. */
function jpeg(sources: string[], filter: string, name: string): string {
  const inputs = sources.map((source) => `-i ${source}.png`).join(" ");
  return `ffmpeg -y ${inputs} -filter_complex "${filter}" -q:v 4 "${
    inRoot(`docs/images/${name}.jpg`)
  }"`;
}

/** The shell lines that make a picture, in an empty folder. */
function linesFor(name: string): string[] {
  if (name === "erosion") {
    const styles = ["fluvial", "glacial", "arid", "rolling"];
    const hills = "--size 600 --cell 15 --seed 5 noise --wavelength 4000 levels --to 0,1400";
    return [
      ...styles.map((style) =>
        `${DRUMLIN} ${hills} erode --style ${style} shade ${style}.png --occlusion`
      ),
      jpeg(styles, "hstack=4,scale=1600:-1:flags=lanczos", name),
    ];
  }
  if (name === "albedo") {
    const presets = Object.keys(PRESETS);
    const island = "--size 600 --cell 8 --seed 2 radial --shape cone warp --amount 350 " +
      "--wavelength 1800 blend --with [ noise --wavelength 1500 ] --opacity 0.35 " +
      "levels --to -300,750 erode --amount 0.35 --sea-level 0";
    const looks = presets.map((preset) =>
      `albedo ${preset}-flat.png --preset ${preset} --sea-level 0 ` +
      `shade ${preset}.png --albedo --altitude 55`
    );
    return [
      `${DRUMLIN} ${island} ${looks.join(" ")}`,
      jpeg(presets, "xstack=grid=3x2,scale=1200:-1:flags=lanczos", name),
    ];
  }
  const run = [`cp "${RECIPES}"/${name}[.-]* .`, `${DRUMLIN} run ${name}.json`];
  if (name === "level") {
    const views = ["air", "village", "pass"].map((view) => `level-${view}`);
    return [
      ...run,
      jpeg(["level-look"], "scale=1000:-1:flags=lanczos", "recipes/level"),
      `blender -b --factory-startup --python-exit-code 1 -P "${inRoot("tools/render_level.py")}"`,
      ...views.map((view) => jpeg([view], "null", `recipes/${view}`)),
    ];
  }
  if (name !== "rescue") {
    const onWhite = "split[a][b];[a]lutrgb=255:255:255:255[white];[white][b]overlay=format=rgb,";
    const filter = `${name === "trail" ? onWhite : ""}scale=768:-1:flags=lanczos`;
    return [...run, jpeg([`${name}-look`], filter, `recipes/${name}`)];
  }
  const page = Deno.readTextFileSync(inRoot("docs/recipes.md"));
  return [
    page.match(/^drumlin .*rescue-8-bit.png.*/m)![0].replace("drumlin", DRUMLIN),
    `cp rescue-8-bit.png "${RECIPES}"`,
    ...run,
    jpeg(["rescue-before", "rescue-look"], "hstack", "recipes/rescue"),
  ];
}

if (import.meta.main) {
  const folder = Deno.makeTempDirSync();
  const all = [...landscapes(), ...OTHERS, "erosion", "albedo"];
  for (const name of Deno.args.length > 0 ? Deno.args : all) {
    for (const line of linesFor(name)) await runLine(line, folder);
    console.log(name);
  }
  Deno.removeSync(folder, { recursive: true });
}
