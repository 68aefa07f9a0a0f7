import { join } from "node:path";
import { mountains, write } from "../../mod.ts";
import { ROOT, scratch } from "../support/environment.ts";
import { medians, row, succeed, timeOf } from "./measure.ts";
import { sixOctaves } from "./simplex.ts";

const DRUMLIN = [Deno.execPath(), "run", "-RW", join(ROOT, "cli.ts"), "--quiet", "--threads", "2"];

const JOBS = {
  "in natural colours": "",
  "with a sea too": "--sea-level 0.15",
  "in a palette": "--palette desert",
  "as bars": "--style bars",
};

export default async function () {
  using folder = scratch();
  await write(mountains(), folder.at("map.r32"), { size: 2048 });
  const timers = Object.values(JOBS).map((options) => () => {
    const words = `read map.r32 render a.png ${options}`.trim().split(" ");
    return timeOf(() => succeed([...DRUMLIN, ...words], folder.path));
  });
  const [unit, ...times] = await medians([() => sixOctaves(), ...timers], 3);
  Object.keys(JOBS).forEach((name, k) =>
    row(`\`render\` of 2048² at 1920 × 1080, ${name} / six octaves`, times[k], unit, "ms")
  );
}
