// Which camera a fly-by's options ask for, and whether it has a use for them all.

import { UsageError } from "../../../lib/core/errors.ts";
import { kebabCase } from "../../../lib/core/text.ts";
import { ART_OPTIONS } from "../../../lib/render/art/options.ts";
import {
  cameraOptionsIn,
  type CameraValues,
  checkCamera,
} from "../../../lib/render/camera/options.ts";
import { SOLID_OPTIONS } from "../../../lib/render/solids/options.ts";

type Kind = "layers" | "flight" | "orbit";

const PLACING = ["path", "position", "target", "view"];
const IN_PERSPECTIVE = [
  ...PLACING,
  "altitude",
  "sunAzimuth",
  "sunAltitude",
  "pitch",
  "fov",
  "exaggeration",
  "albedo",
  "bars",
  "gap",
];
const IN_LAYERS = Object.keys(ART_OPTIONS).filter((name) =>
  !["style", "palette", "haze"].includes(name)
);
const DECLARED: Record<string, { default?: unknown }> = { ...ART_OPTIONS, ...SOLID_OPTIONS };

/** Settles the camera, and refuses any option that it would not use. */
export function cameraOf(options: CameraValues & { camera?: Kind; style?: string }): Kind {
  const { style = "fill" } = options, values: Record<string, unknown> = { ...options };
  // A saved graph spells out the defaults.
  const given = (name: string) =>
    ![undefined, false, DECLARED[name]?.default].includes(values[name]);
  const solid = style === "surface" || style === "slabs";
  const { camera = solid || PLACING.some(given) ? "flight" : "layers" } = options;
  const which = `the camera is ${camera}${options.camera ? "" : " unless --camera is given"}`;
  const refuse = (name: string | undefined, needs: string, fact = which) => {
    if (name) throw new UsageError(`${kebabCase(name)} needs ${needs}, but ${fact}`);
  };
  if (camera !== "flight") refuse(["path"].find(given), "the camera flight");
  if (camera === "layers") {
    refuse(solid ? `the style ${style}` : IN_PERSPECTIVE.find(given), "the camera flight or orbit");
    return camera;
  }
  refuse(
    ["sun"].find(given),
    "the camera layers",
    `${which}, which takes sun-azimuth and sun-altitude`,
  );
  const flat = !solid && style !== "bars" && style !== "fill";
  refuse(flat ? `the style ${style}` : IN_LAYERS.find(given), "the camera layers");
  if (style !== "bars") refuse(["bars"].find(given), "the style bars", "it is not given");
  if (style === "surface") {
    refuse(["layers", "gap"].find(given), "the style slabs or bars", "the style is surface");
  } else if (style !== "fill") {
    refuse(
      ["water", "seaLevel", "albedo"].find(given),
      "the style surface",
      `the style is ${style}`,
    );
  }
  checkCamera(options);
  const start = cameraOptionsIn(options).find((name) =>
    ["position", "from", "view"].includes(name)
  );
  if (start && given("path")) {
    throw new UsageError(`path already says where the flight starts, so leave out ${start}`);
  }
  return camera;
}
