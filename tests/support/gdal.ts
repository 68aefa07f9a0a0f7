import assert from "node:assert/strict";
import { PYTHON, run } from "./environment.ts";

/** Runs Python with GDAL and NumPy at hand, and gives the JSON of what it leaves in `result`. */
export async function python(code, ...args) {
  const start = "import sys, json, numpy as np\nfrom osgeo import gdal\ngdal.UseExceptions()\n";
  const script = `${start}args = sys.argv[1:]\n${code}\nprint(json.dumps(result))`;
  const { code: status, stdout, stderr } = await run(PYTHON, ["-c", script, ...args]);
  assert.equal(status, 0, stderr);
  return JSON.parse(stdout);
}

/** Each band of a file as GDAL reads it, row by row. */
export function bandsOf(path) {
  return python(
    "d = gdal.Open(args[0])\nresult = d.ReadAsArray().reshape(d.RasterCount, -1).tolist()",
    path,
  );
}
