import { DrumlinError } from "../../../core/errors.ts";
import type { Tools } from "../../../core/definition.ts";
import { type Georeference, remapped } from "../../../core/georeference.ts";
import type { Pair } from "../../../core/grid.ts";
import type { Companions } from "../companions.ts";
import type { HeightUnit } from "../format.ts";
import { groundCell } from "../ground_cell.ts";
import { placedByGuess, placementOf } from "../placement.ts";
import { metresPerHeight } from "../vertical.ts";
import { damaged, type Directory } from "./directory.ts";
import { type GeoKeys, readGeoreference, readKeys, verticalOf } from "./geokeys.ts";
import type { BlockLayout } from "./image.ts";
import { type Metadata, parseMetadata, stampOf } from "./metadata.ts";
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
  const tied = tags.numbers(TAG.tiepoints) !== undefined;
  if (tied && !stored) note("ignored its control points; gdalwarp turns them into a georeference");

  const mirrored = mirroring(label, tags, stored, ours);
  const [x, y] = mirrored.map(Number);
  const upright = stored && remapped(stored, [x * width, 1 - 2 * x, 0, y * height, 0, 1 - 2 * y]);
  const stated = ours ? metadata.cell : undefined;
  const { geo, cell } = upright && !stated
    ? grounded(upright, layout, note)
    : { geo: upright, cell: stated };
  if (cell && !cell.every((size) => size > 0 && size < Infinity)) {
    throw damaged(label, "its georeference gives its cells no size on the ground");
  }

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

/** The cell that a georeference implies. Without a system, it may turn out to be in degrees. */
function grounded(geo: Georeference, { width, height }: BlockLayout, note: Note) {
  const cell = groundCell(geo, width, height);
  if (geo.crs) return { geo, cell };
  const guess = placedByGuess(placementOf({ width, height, geo, cell }), { width, height }, note);
  return { geo: { ...geo, crs: guess.geo?.crs }, cell: guess.cell };
}

function scaling(tags: Directory, keys: GeoKeys, { scale, offset }: Metadata): Pair {
  if (scale !== undefined || offset !== undefined) return [scale ?? 1, offset ?? 0];
  // With a vertical system, GDAL keeps them as the third axis of the georeference.
  const [step, tie] = [tags.numbers(TAG.pixelScale)?.[2], tags.numbers(TAG.tiepoints)];
  return KEY.verticalCrs in keys && step && tie ? [step, tie[5] - tie[2] * step] : [1, 0];
}
