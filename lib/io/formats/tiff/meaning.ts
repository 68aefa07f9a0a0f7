import { DrumlinError } from "../../../core/errors.ts";
import type { Tools } from "../../../core/definition.ts";
import { type Georeference, remapped } from "../../../core/georeference.ts";
import type { Pair } from "../../../core/grid.ts";
import type { Companions } from "../companions.ts";
import type { HeightUnit } from "../format.ts";
import { withGuessedSystem } from "../placement.ts";
import { metresPerHeight } from "../vertical.ts";
import { damaged, type Directory } from "./directory.ts";
import { type GeoKeys, readGeoreference, readKeys, verticalOf } from "./geokeys.ts";
import type { BlockLayout } from "./image.ts";
import { anchorOf, type Metadata, parseMetadata, stampOf } from "./metadata.ts";
import { KEY, TAG } from "./tags.ts";

/** What the tags say that an image's cells and numbers stand for. */
export interface Meaning {
  geo?: Georeference;
  cell?: Pair;
  /** Whether columns and rows are stored in reverse. */
  mirrored: [boolean, boolean];
  /** From a stored number to metres. */
  scale: number;
  offset: number;
  relative: boolean;
  /** The no-data value, as the file or one beside it spells it. */
  nodata?: string;
  /** True if there is no georeference, scale or unit. */
  plain: boolean;
  /** True if it has our metadata, and still the grid that we wrote. */
  ours: boolean;
}

type Note = Tools["note"];

/** Works out an image's place, and the heights in one of its bands. */
export function readMeaning(
  layout: BlockLayout,
  tags: Directory,
  band: number,
  beside: Companions,
  given: HeightUnit | undefined,
  note: Note,
): Meaning {
  const { label, width, height } = layout;
  const keys = readKeys(label, tags);
  const own = readGeoreference(label, tags, keys);
  const listed = parseMetadata(tags.text(TAG.gdalMetadata) ?? "", band);
  const ours = listed.stamp === stampOf(width, height, own);
  // We write no file beside a TIFF, so one that is there was for an earlier file of that name.
  if (ours) beside = {};
  const metadata = {
    ...listed,
    scale: listed.scale ?? beside.scale,
    offset: listed.offset ?? beside.offset,
  };
  const outside = own ? undefined : beside.place?.();
  if (outside) note(`position from ${outside.label}`);
  const transform = (own ?? outside)?.transform;
  const stored = transform && { transform, crs: own?.crs ?? beside.crs };
  const nowhere = listed.nowhere && stored && !stored.crs && startsAtOrigin(stored, height);
  const tied = !nowhere && tags.numbers(TAG.tiepoints) !== undefined;
  if (tied && !stored) note("ignored its control points; gdalwarp turns them into a georeference");

  const mirrored = mirroring(label, tags, stored, ours);
  const [x, y] = mirrored.map(Number);
  const upright = stored && remapped(stored, [x * width, 1 - 2 * x, 0, y * height, 0, 1 - 2 * y]);
  const moved = own && listed.measuredAt &&
    anchorOf(own, keys).some((now, k) =>
      Math.abs(now - listed.measuredAt![k]) >
        (k < 2 ? Math.hypot(own.transform[1], own.transform[4]) / 100 : 0)
    );
  const stated = ours && !moved ? metadata.cell : undefined;
  const { geo, cell } = nowhere
    ? { geo: undefined, cell: [stored.transform[1], -stored.transform[5]] as const }
    : upright && !upright.crs && !stated && !listed.nowhere
    ? { geo: withGuessedSystem(upright, layout, note), cell: undefined }
    : { geo: upright, cell: stated };

  const [scale, offset] = scaling(tags, keys, metadata);
  if (!Number.isFinite(scale + offset)) throw damaged(label, "its scale or offset is no number");
  const relative = metadata.relative === true;
  const [besideUnit, besideSystem] = beside.vertical ?? [];
  const said = [{ name: listed.unit }, besideUnit, verticalOf(label, keys)];
  if (!own?.crs || !beside.fromPrj) said.push(besideSystem);
  const unit = relative ? 1 : metresPerHeight(said, geo?.crs, given, note);
  const plain = !geo && !tied && scale === 1 && offset === 0 && !given &&
    !said.some((one) => one?.name);
  const nodata = tags.text(TAG.gdalNodata) ?? beside.nodata;
  if (plain && layout.type === "uint32") {
    // An image too, though with too many levels to list.
    const step = 1 / (2 ** 32 - 1);
    const [scale, offset] = tags.number(TAG.photometric) === 0 ? [-step, 1] : [step, 0];
    return { cell, mirrored, scale, offset, relative: true, nodata, plain, ours };
  }
  return {
    geo,
    cell,
    mirrored,
    scale: scale * unit,
    offset: offset * unit + 0,
    relative,
    nodata,
    plain,
    ours,
  };
}

function mirroring(
  label: string,
  tags: Directory,
  geo: Georeference | undefined,
  ours: boolean,
): [boolean, boolean] {
  if (geo) {
    // North is put at the top, unless it was `flip` that took it away.
    const [, a, b, , c, d] = geo.transform;
    return b !== 0 || c !== 0 || ours ? [false, false] : [a < 0, d > 0];
  }
  const orientation = tags.number(TAG.orientation) ?? 1;
  if (orientation >= 5 && orientation <= 8) {
    throw new DrumlinError(
      `${label} is stored on its side (orientation ${orientation}), which Drumlin does not read; ` +
        "convert it with: magick IN.tif -auto-orient OUT.tif",
    );
  }
  return [orientation === 2 || orientation === 3, orientation === 3 || orientation === 4];
}

/** Whether a grid is north up, with its south-west corner at 0, 0. */
function startsAtOrigin({ transform: [west, a, b, north, c, d] }: Georeference, height: number) {
  return a > 0 && d < 0 && !b && !c && !west && Math.abs(north / d + height) < 0.01;
}

function scaling(tags: Directory, keys: GeoKeys, { scale, offset }: Metadata): Pair {
  if (scale !== undefined || offset !== undefined) return [scale ?? 1, offset ?? 0];
  // With a vertical system, GDAL keeps them as the third axis of the georeference.
  const [step, tie] = [tags.numbers(TAG.pixelScale)?.[2], tags.numbers(TAG.tiepoints)];
  return KEY.verticalCrs in keys && step && tie ? [step, tie[5] - tie[2] * step] : [1, 0];
}
