import assert from "node:assert/strict";
import { build, read } from "../../../../mod.ts";
import { lacks, run, scratch } from "../../../support/environment.ts";
import { checkMade } from "./made.ts";

const FILES = {
  "it's $a.nc": ["netCDF", /NetCDF/],
  "b.img": ["HFA", /ERDAS/],
  "c": ["GSBG", /Surfer/],
  "d.sdat": ["SAGA", /SAGA/],
};

Deno.test("another format is named, with a line that converts it", {
  ignore: lacks("gdal", "posix"),
}, async () => {
  using folder = scratch();
  const saves = Object.entries(FILES).map(([name, [driver]]) =>
    `save(${JSON.stringify(name)}, (hills(9, 7) * 900).astype("f4"), "${driver}")`
  );
  await checkMade(folder, saves.join("\n"));
  for (const [name, [, title]] of Object.entries(FILES)) {
    const { message } = await build(read(folder.at(name))).catch((error) => error);
    assert.match(message, title);
    const line = message.slice(message.indexOf("gdal_translate"));
    assert.equal((await run("sh", ["-c", line], { cwd: folder.path })).code, 0, line);
    const made = JSON.parse(/convert it to (".*") with/.exec(message)[1]);
    assert.equal((await build(read(folder.at(made)))).width, 9);
  }
});
