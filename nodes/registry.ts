// deno-fmt-ignore-file
// Made by `deno task docs`.

import type { Node, Registry } from "../lib/core/definition.ts";
import { lazy } from "../lib/core/lazy.ts";
import type { Option } from "../lib/core/options/option.ts";
import { camelCase } from "../lib/core/text.ts";

/** Where each node is, and what the help says of it. */
export const LISTINGS: readonly {
  name: string;
  family: string;
  path: string;
  summary: string;
  details?: string;
  options: Record<string, Pick<Option, "kind" | "summary" | "allowed" | "required" | "default">>;
}[] = [
  { "name":"read","family":"Files","path":"nodes/io/read.ts","summary":"Reads a heightmap from a file.","details":"It takes PNG, JPEG, WebP, BMP, TGA, TIFF and GeoTIFF, Terrain-RGB and Terrarium tiles, EXR, raw files, ENVI and ESRI rasters, and the grids of other terrain tools, also in a .gz or a .zip. An image or a raw file of whole numbers that states no scale gives relative heights, from 0 for black to 1 for white, unless `range` makes them metres. A fully transparent cell is a hole, and so is a usual no-data value that stands far apart from the other heights. A folder, or a name with `*` or with `{x}` and `{y}`, reads a set of tiles as one terrain. With `{z}` too, or as `.pmtiles`, they are web tiles.", options: {
    file: {"kind":"file","summary":"The file to read, or - for standard input.","allowed":"a file name","required":true},
    size: {"kind":"pair","summary":"Width and height of a raw file, in cells. Default: what its sidecar says, or a square.","allowed":"one or two whole numbers from 1 to 16777216 cells"},
    cell: {"kind":"pair","summary":"Size of a cell in metres, which also grids scattered points. Default: the file's, or 1.","allowed":"one or two numbers from 0.000001 to 1e7 m"},
    crs: {"kind":"text","summary":"The file's coordinate system, such as EPSG:32633. Default: what the file says.","allowed":"a code such as EPSG:32633, or well-known text"},
    range: {"kind":"pair","summary":"Metres that black and white stand for. Default: what the file says, or relative heights.","allowed":"two numbers from -1e9 to 1e9 m, the lower one first"},
    format: {"kind":"choice","summary":"The file's format. Default: what its first bytes or its extension show.","allowed":"png, png8, terrain-rgb, terrarium, jpeg, webp, bmp, tga, tiff, r8, r16, raw, r32, envi, exr, asc, csv, xyz, matrix, hgt, hf2, hfz, ter, pgm or npy"},
    endian: {"kind":"choice","summary":"Byte order of a raw file. Default: what its sidecar says, or what looks like ground.","allowed":"little or big"},
    rowOrder: {"kind":"choice","summary":"The edge whose row comes first in a raw file. Default: what its sidecar says, or north.","allowed":"north or south"},
    channel: {"kind":"choice","summary":"The channel of a colour image that holds the heights.","allowed":"red, green, blue or alpha"},
    base: {"kind":"number","summary":"Metres that black stands for in a code such as Terrain-RGB. Default: the format's.","allowed":"a number from -1e9 to 1e9 m"},
    step: {"kind":"number","summary":"Metres that one level of blue stands for in such a code. Default: the format's.","allowed":"a number from 0.000001 to 50 m"},
    signed: {"kind":"flag","summary":"Whether a raw file's or a code's whole numbers have a sign. Default: what they look like.","allowed":"true or false"},
    unit: {"kind":"choice","summary":"The unit of the heights in a GIS file or text. Default: what the file says.","allowed":"m, ft or us-ft"},
    nodata: {"kind":"text","summary":"A value that marks a hole, as stored. With none, usual ones such as -9999 stay heights.","allowed":"a number or none"},
    shared: {"kind":"number","summary":"Cells that neighbours in a set of numbered tiles share. Default: what their edges show.","allowed":"a whole number from 0 to 16777216 cells"},
    zoom: {"kind":"number","summary":"The zoom level to read from web tiles. Default: the deepest.","allowed":"a whole number from 0 to 30"},
  } },
  { "name":"write","family":"Files","path":"nodes/io/write.ts","summary":"Writes the heights to a file.","details":"A PNG is 16-bit grey and carries its range, cell size and holes; `format` gives 8 bits, Terrain-RGB or Terrarium instead. A raw file gets a JSON sidecar that `read` uses. `range` and `holes` are in the input's unit. The file appears whole or not at all, and may replace the job's own input. A name with `{z}`, `{x}` and `{y}`, or one that ends in `.pmtiles`, gives web tiles, in Terrain-RGB by default.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    range: {"kind":"pair","summary":"Heights that black and white stand for; others are clipped. Default: the input's range.","allowed":"two numbers from -1e9 to 1e9, the lower one first"},
    format: {"kind":"choice","summary":"The file's format. Default: the one that its extension names, or png with no file name.","allowed":"png, png8, terrain-rgb, terrarium, tiff, r8, r16, raw, r32, exr, asc, hf2, hfz or npy"},
    endian: {"kind":"choice","summary":"Byte order of a raw file. Default: little.","allowed":"little or big"},
    rowOrder: {"kind":"choice","summary":"The edge whose row comes first in a raw file. Default: north.","allowed":"north or south"},
    holes: {"kind":"number","summary":"The height to write in place of holes. Default: none, so they stay holes.","allowed":"a number from -1e9 to 1e9"},
  } },
  { "name":"cellular","family":"Generate","path":"nodes/generate/cellular.ts","summary":"Makes a pattern of cells around scattered points.","details":"Every square of side `spacing` holds one point. `distance` is the distance to the nearest point, and `edges` is how much farther the second nearest is. Both are in spacings, eased toward 1.", options: {
    kind: {"kind":"choice","summary":"Bowls with sharp rims (distance), peaks between cracks (edges) or level blocks (flat).","allowed":"distance, edges or flat","default":"distance"},
    spacing: {"kind":"number","summary":"Typical distance between points.","allowed":"a number from 0.001 to 1e9 m","default":128},
    jitter: {"kind":"number","summary":"How far points stray: 0 is a square grid, 1 is anywhere in their square.","allowed":"a number from 0 to 1","default":1},
    seed: {"kind":"number","summary":"Picks another random result.","allowed":"a whole number","default":0},
  } },
  { "name":"constant","family":"Generate","path":"nodes/generate/constant.ts","summary":"Makes level ground.","details":"Its range is 0..1, like any generator's, so `levels --to` sets it in metres. It also serves as an even mask, or as a layer of `splat`.", options: {
    value: {"kind":"number","summary":"The relative height of every cell.","allowed":"a number from 0 to 1","default":0.5},
  } },
  { "name":"gradient","family":"Generate","path":"nodes/generate/gradient.ts","summary":"Makes one even slope across the map.","details":"It rises from 0 at one edge or corner of the map to 1 at the opposite one.", options: {
    direction: {"kind":"number","summary":"The way that it rises: 0 is east, 90 is south.","allowed":"a number from 0 to 360°","default":0},
  } },
  { "name":"mountains","family":"Generate","path":"nodes/generate/mountains.ts","summary":"Makes a mountain range from a sum of peaks and valleys.","details":"At a distance d, each adds `clamp(1 − gain · (d / width)^shape, 0, 1) · magnitude`, where width is the map's. The sum is rescaled to span 0..1 (less about 1% at each end with roughness, so that no crag is clipped), in the same way for any resolution or region. The whole picture scales with the map's width, and its finest gullies are about 1/200 of that apart: on a vast map, `blend` in some `noise` for detail.", options: {
    peaks: {"kind":"number","summary":"How many peaks are dropped at random.","allowed":"a whole number from 0 to 256","default":5},
    valleys: {"kind":"number","summary":"How many valleys are dropped at random.","allowed":"a whole number from 0 to 256","default":3},
    gain: {"kind":"pair","summary":"The range that each draws its gain from; the larger, the narrower.","allowed":"one or two numbers above 0 and up to 1000000, the lower one first","default":[2.5,4]},
    shape: {"kind":"pair","summary":"The range that each draws its shape from: 1 is a cone, less a spire and more a dome.","allowed":"one or two numbers from 0.1 to 10, the lower one first","default":[0.9,1.2]},
    attractors: {"kind":"list","summary":"Your own peaks and valleys, in place of the random ones.","allowed":"a list of 1 to 512 items, each {x, y, gain, shape, magnitude}"},
    roughness: {"kind":"number","summary":"How much the slopes are bent and cut into ridges; 0 gives the bare formula.","allowed":"a number from 0 to 1","default":0.7},
    seed: {"kind":"number","summary":"Picks another random result.","allowed":"a whole number","default":0},
  } },
  { "name":"noise","family":"Generate","path":"nodes/generate/noise.ts","summary":"Makes hills from fractal noise.","details":"A map a few wavelengths wide uses most of 0..1. The rare extremes are eased toward 0 and 1, never clipped. Octaves finer than a few cells show only as grain.", options: {
    kind: {"kind":"choice","summary":"Rolling hills (fbm), sharp crests (ridged) or round tops with sharp valleys (billow).","allowed":"fbm, ridged or billow","default":"fbm"},
    wavelength: {"kind":"number","summary":"Typical distance between the largest hills.","allowed":"a number from 0.001 to 1e9 m","default":400},
    octaves: {"kind":"number","summary":"Layers of detail, each with half the wavelength of the one before.","allowed":"a whole number from 1 to 24","default":6},
    roughness: {"kind":"number","summary":"Each layer's height as a share of the one before.","allowed":"a number from 0 to 1","default":0.4},
    seed: {"kind":"number","summary":"Picks another random result.","allowed":"a whole number","default":0},
  } },
  { "name":"radial","family":"Generate","path":"nodes/generate/radial.ts","summary":"Makes one round hill or crater.","details":"A hill is 1 at its centre and 0 from its radius on, so `blend --mode multiply` with it turns any terrain into an island. A crater has its floor at 0, its rim at 1, half way out, and the plain around it at 0.6.", options: {
    shape: {"kind":"choice","summary":"The profile from the centre outward.","allowed":"bell, cone, dome, plateau or crater","default":"bell"},
    center: {"kind":"pair","summary":"Metres east and south of the map's top left. Default: the map's centre.","allowed":"two numbers from -1e12 to 1e12 m"},
    radius: {"kind":"number","summary":"Where it meets level ground. Default: half the map's shorter side.","allowed":"a number above 0 and up to 1e9 m"},
  } },
  { "name":"ridges","family":"Generate","path":"nodes/generate/ridges.ts","summary":"Makes a stack of ridge lines, each of which fills a band of rows.","details":"A line is a sum of peaks and valleys along x, by the formula of `mountains`, rescaled and set at a random height within 0..1. `draw`, `flyby` and `mesh` take each band as one layer, also after filters. The layers go on southward without end.", options: {
    layers: {"kind":"number","summary":"How many ridge lines fill the map, from north to south.","allowed":"a whole number from 1 to 500","default":8},
    peaks: {"kind":"pair","summary":"The range that each line draws its number of peaks from.","allowed":"one or two whole numbers from 0 to 64, the lower one first","default":[3,7]},
    valleys: {"kind":"pair","summary":"The range that each line draws its number of valleys from.","allowed":"one or two whole numbers from 0 to 64, the lower one first","default":[1,4]},
    gain: {"kind":"pair","summary":"The range that each draws its gain from; the larger, the narrower.","allowed":"one or two numbers above 0 and up to 1000000, the lower one first","default":[3.5,7]},
    shape: {"kind":"pair","summary":"The range that each draws its shape from: 1 is a cone, less a spire and more a dome.","allowed":"one or two numbers from 0.1 to 10, the lower one first","default":[0.85,1.3]},
    magnitude: {"kind":"pair","summary":"The range that each draws its height from; a valley is half as deep.","allowed":"one or two numbers from 0 to 1000, the lower one first","default":[0.3,1]},
    resemblance: {"kind":"number","summary":"How much each line is like the one before: 0 is not at all, 1 is the same.","allowed":"a number from 0 to 1","default":0},
    smoothing: {"kind":"number","summary":"A low-pass that rounds the peaks and valleys.","allowed":"a number from 0 to 1","default":0},
    roughness: {"kind":"number","summary":"How much fine, craggy detail is added; 0 gives the bare formula.","allowed":"a number from 0 to 1","default":0.4},
    seed: {"kind":"number","summary":"Picks another random result.","allowed":"a whole number","default":0},
  } },
  { "name":"waves","family":"Generate","path":"nodes/generate/waves.ts","summary":"Makes parallel bands for dunes and ripples.","details":"The ramps are straight, so a height says where in the wave a cell is, and a `curve` after it can draw any profile. Past a skew of about 0.9 the steep face is one cell wide and shows as notches in a game engine; a small `blur` clears it.", options: {
    wavelength: {"kind":"number","summary":"Distance from crest to crest; 0 means one wave across the map's width.","allowed":"a number from 0 to 100000 m","default":64},
    direction: {"kind":"number","summary":"The way the waves travel: 0 is east, 90 is south. Crests lie across it.","allowed":"a number from 0 to 360°","default":0},
    phase: {"kind":"number","summary":"Slides the pattern forward along the direction, in wavelengths.","allowed":"a number from 0 to 1","default":0},
    skew: {"kind":"number","summary":"Moves the crest; positive gives a long rise and a short drop, like a dune.","allowed":"a number from -1 to 1","default":0},
  } },
  { "name":"blur","family":"Smooth","path":"nodes/smooth/blur.ts","summary":"Softens the terrain with a Gaussian.","details":"Edges are mirrored, and holes are left out. On a straight step, and among holes, it is within 1% of a true Gaussian. The cost of a cell does not grow with the radius. Defaults in metres are for cells of 0.25 to 2 m, and scale with the cells beyond.", options: {
    radius: {"kind":"number","summary":"The Gaussian's standard deviation. It may be less than a cell. Default: 2 m.","allowed":"a number from 0 to 1e9 m"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"smooth","family":"Smooth","path":"nodes/smooth/smooth.ts","summary":"Moves each cell toward the mean of its neighbours.","details":"The neighbourhood is rounded to whole cells, and the cell itself is not in the mean. Holes are left out of it too. The cost does not depend on the neighbourhood. `clamp` can leave a faint line along the edge. Defaults in metres are for cells of 0.25 to 2 m, and scale with the cells beyond.", options: {
    neighborhood: {"kind":"number","summary":"Half the side of the square of neighbours. Unless it is 0, it is at least one cell. Default: 1 m.","allowed":"a number of at least 0 m"},
    strength: {"kind":"number","summary":"How far a cell moves toward the mean.","allowed":"a number from 0 to 1","default":1},
    mode: {"kind":"choice","summary":"At the map's edge, mirror reads a mirror image and clamp cuts the square down.","allowed":"mirror or clamp","default":"mirror"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"smooth-brush","family":"Smooth","path":"nodes/smooth/smooth_brush.ts","summary":"Smooths by curvature, only under brush strokes.","details":"The effect of `smooth-curvature` is full on a stroke's line and fades to nothing at its radius. Cells further away come out bit for bit, and cost only a copy. A stroke is `{\"points\": [[10, 20], [80, 45]], \"radius\": 8}`.", options: {
    strokes: {"kind":"list","summary":"The lines painted, with their points and radius in metres from the map's top left.","allowed":"a list of up to 100000 items, each {points, radius}","required":true},
    threshold: {"kind":"number","summary":"The fastest change of slope to leave alone. Default: 10, or 0.176 in gradient-per-metre.","allowed":"a number of at least 0"},
    units: {"kind":"choice","summary":"The unit of the threshold.","allowed":"degrees-per-metre or gradient-per-metre","default":"degrees-per-metre"},
    iterations: {"kind":"number","summary":"The most passes to make. It stops when a pass changes nothing.","allowed":"a whole number from 1 to 100000","default":10},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"smooth-curvature","family":"Smooth","path":"nodes/smooth/smooth_curvature.ts","summary":"Smooths only the cells where the slope changes fast.","details":"A cell where the slope changes faster than the threshold, along x or y, becomes the mean of its four neighbours. Noise and spikes go, even slopes stay, and cells that never pass the threshold come out bit for bit. If no cell is over it, the report gives the largest value found. It works in cells, so a pass covers less ground at a finer resolution. Defaults in metres are for cells of 0.25 to 2 m, and scale with the cells beyond.", options: {
    threshold: {"kind":"number","summary":"The fastest change of slope to leave alone. Default: 10, or 0.176 in gradient-per-metre.","allowed":"a number of at least 0"},
    units: {"kind":"choice","summary":"The unit of the threshold.","allowed":"degrees-per-metre or gradient-per-metre","default":"degrees-per-metre"},
    iterations: {"kind":"number","summary":"The most passes to make. It stops when a pass changes nothing.","allowed":"a whole number from 1 to 100000","default":10},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"smooth-gradient","family":"Smooth","path":"nodes/smooth/smooth_gradient.ts","summary":"Smooths only the cells where the slope is steep.","details":"A cell whose slope to any of its four neighbours is over the threshold becomes their mean. Cells that never pass it come out bit for bit. It works in cells, so a pass covers less ground at a finer resolution.", options: {
    threshold: {"kind":"number","summary":"The steepest slope to leave alone. Default: 10, or 0.176 as a ratio.","allowed":"a number of at least 0"},
    units: {"kind":"choice","summary":"The unit of the threshold.","allowed":"degrees or ratio","default":"degrees"},
    iterations: {"kind":"number","summary":"The most passes to make. It stops when a pass changes nothing.","allowed":"a whole number from 1 to 100000","default":10},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"erode","family":"Erode","path":"nodes/erode/erode.ts","summary":"Carves branching river valleys, and leaves sediment on their floors.","details":"Afterwards water runs from everywhere to the map's edge, a hole or the sea, which stays as it is. Depths follow the terrain's own slopes, so the defaults suit a map of any size and height. A smaller `resolution` gives the same valleys with fewer branches. The input's detail under two cells, or under 1/1024 of the map, gives way to gullies. Without `sea-level`, level ground at the bottom of the range is the sea if it covers 1% of the map.", options: {
    amount: {"kind":"number","summary":"How deep the rivers cut; 0 only gives every hollow a way out.","allowed":"a number from 0 to 1","default":0.5},
    spacing: {"kind":"number","summary":"Distance between the largest valleys; by default it suits the size of the hills.","allowed":"a number above 0 and up to 1e9 m"},
    sediment: {"kind":"number","summary":"How much of the valleys and hollows is filled to make level floors.","allowed":"a number from 0 to 1","default":0.5},
    gullies: {"kind":"number","summary":"How deep the finest branches are; 0 leaves smooth slopes.","allowed":"a number from 0 to 1","default":0.5},
    seaLevel: {"kind":"number","summary":"Where rivers end, in the input's unit: metres, or 0..1 for relative heights.","allowed":"a number from -1e9 to 1e9"},
    seed: {"kind":"number","summary":"Picks another random result.","allowed":"a whole number","default":0},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"talus","family":"Erode","path":"nodes/erode/talus.ts","summary":"Lets steep ground slide until it rests at an angle of repose.","details":"What leaves a cliff piles up at its foot, and nothing crosses the map's edge or enters a hole, so the volume is kept. Ground that no slide reaches comes out bit for bit. Long slides are found on a coarse copy of the whole map first, unless `iterations` is given. The report says if slopes are still too steep at the end. A `mask` blends the result with the input afterwards, so the volume changes where the mask cuts through a slide.", options: {
    angle: {"kind":"number","summary":"The steepest slope that stands. Dry sand and scree rest at about 35.","allowed":"a number from 0 to 85°","default":35},
    iterations: {"kind":"number","summary":"Stops after this many passes, about five for each cell of a slide. Default: until it rests.","allowed":"a whole number from 1 to 2000"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"blend","family":"Shape","path":"nodes/shape/blend.ts","summary":"Combines the input with a second terrain.","details":"If either terrain is in metres, so is the result, and the other's relative heights are scaled by the world's `height`; `multiply` takes them as a plain factor. Where the second terrain has a hole, the input stays as it is. One that has a place is laid by it, and ends in holes. With a `feather`, `mix` puts it in the input's place, and over the input's holes.", options: {
    with: {"kind":"terrain","summary":"The second terrain.","allowed":"a terrain","required":true},
    mode: {"kind":"choice","summary":"How the two heights are combined.","allowed":"mix, add, subtract, multiply, max, min or difference","default":"mix"},
    opacity: {"kind":"number","summary":"How far the input moves toward the combination. Default: 1, or 0.5 for mix with no feather.","allowed":"a number from 0 to 1"},
    feather: {"kind":"number","summary":"The width over which the second terrain fades in, from its edge and its holes.","allowed":"a number from 0 to 1000000 m"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"clamp","family":"Shape","path":"nodes/shape/clamp.ts","summary":"Levels off what lies above or below a height.","details":"Heights between the limits do not change. The range shrinks to the limits.", options: {
    min: {"kind":"number","summary":"The lowest height to keep, in the input's unit.","allowed":"a number from -1e9 to 1e9"},
    max: {"kind":"number","summary":"The highest height to keep, in the input's unit.","allowed":"a number from -1e9 to 1e9"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"curve","family":"Shape","path":"nodes/shape/curve.ts","summary":"Redraws the terrain's profile.","details":"A height's place in the input's range moves to a new place in it. The curve through `points` is a cubic that never overshoots them, and is level beyond the first and last. `sine` rounds tops and bottoms, `dune` rounds the bottoms and keeps a sharp crest, and `steps` climbs in five soft risers with level ground between them.", options: {
    points: {"kind":"list","summary":"Places in the input's range and where they go, from 0 to 1, such as 0:0,0.5:0.2,1:1.","allowed":"2 to 4096 pairs of numbers from 0 to 1, such as 0:0,0.5:0.2,1:1"},
    preset: {"kind":"choice","summary":"A ready-made curve. Default: sine, unless there are points.","allowed":"sine, dune or steps"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"invert","family":"Shape","path":"nodes/shape/invert.ts","summary":"Turns the terrain upside down.","details":"It stays in its range, so on a mask it swaps black and white.", options: {
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"levels","family":"Shape","path":"nodes/shape/levels.ts","summary":"Sets how tall the terrain is.","details":"It clamps to `from`, applies the power 1 / `gamma`, and maps the result onto `to`. With `to`, relative heights become metres; a falling `to` turns the terrain over.", options: {
    from: {"kind":"pair","summary":"Heights to keep, in the input's unit; others are clamped. Default: the input's range.","allowed":"two numbers from -1e9 to 1e9, the lower one first"},
    gamma: {"kind":"number","summary":"Above 1 it lifts the middle heights, and below 1 it lowers them.","allowed":"a number from 0.01 to 100","default":1},
    to: {"kind":"pair","summary":"What the lowest and highest become, in metres. Default: the input's range.","allowed":"two numbers from -1e9 to 1e9 m"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"normalize","family":"Shape","path":"nodes/shape/normalize.ts","summary":"Stretches the heights that the map really has over 0..1.","details":"Unlike `levels`, which works from the range, it measures the whole map first. A level map goes to the bottom.", options: {
    to: {"kind":"pair","summary":"What the lowest and highest become, in metres. Default: relative heights.","allowed":"two numbers from -1e9 to 1e9 m, the lower one first"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"sharpen","family":"Shape","path":"nodes/shape/sharpen.ts","summary":"Raises small ridges and deepens small valleys.","details":"It adds `amount` times the difference between the terrain and its `blur`. That can pass the input's range, so the whole map is measured, and nothing is clipped. In an endless world, a node that goes by the range needs `clamp` before it.", options: {
    radius: {"kind":"number","summary":"The size of the detail to bring out, as in blur. Default: two cells.","allowed":"a number from 0 to 1e9 m"},
    amount: {"kind":"number","summary":"How much of the detail is added: 1 doubles it.","allowed":"a number from 0 to 100","default":1},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"terrace","family":"Shape","path":"nodes/shape/terrace.ts","summary":"Cuts slopes into level steps.","details":"Steps lie at whole multiples of `step`. Ground comes down to the step below it, except on the riser, which climbs smoothly to the next.", options: {
    step: {"kind":"number","summary":"Height of one step. Default: a tenth of the input's range.","allowed":"a number from 0.000001 to 1e9 m"},
    riser: {"kind":"number","summary":"The share of each step's width that climbs; 0 gives sheer walls.","allowed":"a number from 0 to 1","default":0.3},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"warp","family":"Shape","path":"nodes/shape/warp.ts","summary":"Pushes the terrain sideways by smooth noise.","details":"A mask scales the push, so nothing is doubled. The push across each edge of the map fades out toward that edge, and is at most a sixth of the map. Holes stay where they are. With an `amount` above about a fifth of the `wavelength`, the ground folds into swirls. On a file whose cells are over 2 m or under 0.25 m, both defaults scale with the cells.", options: {
    amount: {"kind":"number","summary":"The furthest that the ground moves along each axis. Default: 30 m.","allowed":"a number from 0 to 1e9 m"},
    wavelength: {"kind":"number","summary":"Typical length of the largest bends. Default: 200 m.","allowed":"a number from 0.001 to 1e9 m"},
    octaves: {"kind":"number","summary":"Layers of bends, each with half the wavelength of the one before.","allowed":"a whole number from 1 to 24","default":3},
    seed: {"kind":"number","summary":"Picks another random result.","allowed":"a whole number","default":0},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"crop","family":"Grid","path":"nodes/grid/crop.ts","summary":"Keeps a rectangle of the map.","details":"Corners move to the nearest edge of a cell, so heights are not changed. Map coordinates are easting,northing or longitude,latitude, and need both `from` and `to`.", options: {
    from: {"kind":"pair","summary":"A corner, as x,y. With `size` it is the top left one, and `size` alone is centred.","allowed":"two numbers"},
    to: {"kind":"pair","summary":"The opposite corner, as x,y.","allowed":"two numbers"},
    size: {"kind":"pair","summary":"The width and height to keep, instead of `to`.","allowed":"one or two numbers above 0"},
    units: {"kind":"choice","summary":"Cells or metres from the map's top left, or the coordinates of its georeference.","allowed":"cells, metres or map","default":"cells"},
  } },
  { "name":"flip","family":"Grid","path":"nodes/grid/flip.ts","summary":"Mirrors the map.","details":"Each cell keeps its place on the earth, so a GIS shows a georeferenced map as before.", options: {
    axis: {"kind":"choice","summary":"The axis to reverse: x swaps left and right, y swaps top and bottom.","allowed":"x or y","default":"y"},
  } },
  { "name":"pad","family":"Grid","path":"nodes/grid/pad.ts","summary":"Grows the map to a size, by adding cells around it.","details":"The old cells keep their heights, and their place on the earth.", options: {
    size: {"kind":"pair","summary":"The new width and height, in cells.","allowed":"one or two whole numbers from 1 to 16777216 cells","required":true},
    align: {"kind":"choice","summary":"Where the old map lies in the new one.","allowed":"top-left, top, top-right, left, centre, right, bottom-left, bottom or bottom-right","default":"centre"},
    fill: {"kind":"choice","summary":"What the new cells get. Default: level if one is given, and else holes.","allowed":"holes, level or edge"},
    level: {"kind":"number","summary":"The height of the new cells, in the input's unit. Default: 0.","allowed":"a number from -1e9 to 1e9"},
  } },
  { "name":"reproject","family":"Grid","path":"nodes/grid/reproject.ts","summary":"Puts a georeferenced map into another coordinate system.","details":"The new map is north up, and just covers the old one; beyond that it has holes. Heights are resampled as by `resample`, and keep their vertical datum.", options: {
    crs: {"kind":"text","summary":"The new coordinate system, such as EPSG:32633, or utm for the zone of the map's centre.","allowed":"a code such as EPSG:32633, or utm","required":true},
    cell: {"kind":"number","summary":"The side of a new cell on the ground. Default: one that keeps the map's detail.","allowed":"a number from 0.001 to 1e7 m"},
  } },
  { "name":"resample","family":"Grid","path":"nodes/grid/resample.ts","summary":"Cuts the same ground into more or fewer cells.","details":"Give `size` or `cell`. Shrinking averages, so it does not alias. Enlarging follows a cubic that never overshoots; past 2.5 times it is a spline that shows no facets, and rounds off sharp summits. Holes do not spread.", options: {
    size: {"kind":"pair","summary":"The new width and height, in cells.","allowed":"one or two whole numbers from 1 to 16777216 cells"},
    cell: {"kind":"pair","summary":"The new size of a cell, in metres. It is adjusted so that whole cells span the ground.","allowed":"one or two numbers from 0.000001 to 1e7 m"},
  } },
  { "name":"rotate","family":"Grid","path":"nodes/grid/rotate.ts","summary":"Turns the map by any angle.","details":"Quarter turns change no height. At other angles the map grows to hold the turned ground, its cells are square, and its corners are holes. The ground keeps its place on the earth, so a GIS shows a georeferenced map as before.", options: {
    angle: {"kind":"number","summary":"How far to turn clockwise, or anticlockwise if it is negative.","allowed":"a number from -360 to 360°","default":90},
  } },
  { "name":"scale","family":"Grid","path":"nodes/grid/scale.ts","summary":"Shrinks or enlarges the ground and its heights alike, so that slopes stay the same.","details":"The number of cells stays, a height of 0 stays 0, and the result is in metres. It is a model of the ground and no longer a place on the earth, so it has no georeference.", options: {
    extent: {"kind":"number","summary":"The new length of the map's longer side.","allowed":"a number from 0.001 to 1e7 m","required":true},
  } },
  { "name":"denoise","family":"Repair","path":"nodes/repair/denoise.ts","summary":"Smooths away noise, and keeps cliffs, ridges and road cuts.","details":"It averages each slope with those near it that are alike, and fits the heights to the result (Lindsay, Francioni and Cockburn 2019). It measures the map's noise first, to tell noise from edges. It works in cells.", options: {
    window: {"kind":"number","summary":"The width of the square that slopes are averaged over. An even one is rounded up.","allowed":"a whole number from 3 to 51 cells","default":11},
    angle: {"kind":"number","summary":"Slopes that differ by more than this, beyond what noise explains, are kept apart.","allowed":"a number from 1 to 80°","default":15},
    passes: {"kind":"number","summary":"How many times the heights are fitted to the smoothed slopes.","allowed":"a whole number from 1 to 50","default":3},
    maxChange: {"kind":"number","summary":"The most that a cell may move. Default: three times the noise, held between 2 m and two cells.","allowed":"a number from 0 to 1e9 m"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"despike","family":"Repair","path":"nodes/repair/despike.ts","summary":"Removes spikes and pits, alone or in small clusters.","details":"A spike is up to 9 cells that jump from the ground on every side, or a taller, ragged mass with such a tip, so summits, cliffs, walls and ditches stay. It and the damaged cells joined to it take their heights from the ground around them. Other cells come out bit for bit. A range in metres that is the map's extremes shrinks to the ground's.", options: {
    threshold: {"kind":"number","summary":"How many times the ground's roughness a spike must stand out by. Lower finds more.","allowed":"a number from 1 to 1000000","default":10},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"destep","family":"Repair","path":"nodes/repair/destep.ts","summary":"Removes the terraces of a map whose heights were rounded, as to 8 bits or whole metres.","details":"No cell moves by as much as half a step, so rounding the result gives the input back. A sea stays level, and a map without steps does not change. It works in cells, so use it before anything that resamples or smooths.", options: {
    step: {"kind":"number","summary":"The height of one terrace. By default it is found from the map.","allowed":"a number above 0 and up to 1e9 m"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"fill-holes","family":"Repair","path":"nodes/repair/fill_holes.ts","summary":"Fills holes with a smooth surface that meets their rims.","details":"The surface carries on the slope at the rim, so it leaves no crease, and stays between the map's lowest and highest heights. Other cells do not change.", options: {
    voidsOnly: {"kind":"flag","summary":"Leaves the outside: holes that are joined to the map's edge, such as an empty border.","allowed":"true or false","default":false},
    maxArea: {"kind":"number","summary":"Fills only the inner voids of up to this area, and leaves the outside too.","allowed":"a number above 0 m²"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"flatten","family":"Repair","path":"nodes/repair/flatten.ts","summary":"Levels a road or a building pad under strokes, with soft banks.","details":"A stroke of one point is a round pad at the mean height of its ground. A longer one is a road, level across to its radius, whose grade is the ground's along its line, smoothed. Later strokes are built over earlier ones. Holes stay, and cells beyond the banks come out bit for bit. A stroke is `{\"points\": [[10, 20], [80, 45]], \"radius\": 4}`.", options: {
    strokes: {"kind":"list","summary":"The roads and pads, with their points and radius in metres from the map's top left.","allowed":"a list of up to 100000 items, each {points, radius}","required":true},
    height: {"kind":"number","summary":"One height for all of them. Default: none, so each follows the ground.","allowed":"a number from -1e9 to 1e9 m"},
    bank: {"kind":"number","summary":"Width of the bank beyond a stroke's radius. Default: twice the radius.","allowed":"a number from 0 to 1e9 m"},
    smoothing: {"kind":"number","summary":"Length of road over which bumps are evened out. Default: 20 times the radius.","allowed":"a number above 0 and up to 1e9 m"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"select-aspect","family":"Select","path":"nodes/select/select_aspect.ts","summary":"Selects slopes by the way that they face.","details":"The result is 1 within `spread` of the direction, and fades to 0 over `falloff` beyond that. Level ground faces no way, so the result also fades on slopes under 3°.", options: {
    direction: {"kind":"number","summary":"The way downhill, clockwise from north: 0 is the top of the map, 90 its right.","allowed":"a number from 0 to 360°","default":0},
    spread: {"kind":"number","summary":"How far to either side of the direction is selected in full.","allowed":"a number from 0 to 180°","default":30},
    falloff: {"kind":"number","summary":"The angle over which it fades.","allowed":"a number from 0 to 180°","default":45},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"select-curvature","family":"Select","path":"nodes/select/select_curvature.ts","summary":"Selects ridges or valleys, by how sharply the ground bends.","details":"The bend is the angle whose tangent is the mean curvature times `radius`, so any even slope has none. The result is 1 from a bend of `min`, and fades to 0 over `falloff` below it.", options: {
    shape: {"kind":"choice","summary":"Ridges and rims (convex), or valleys and hollows (concave).","allowed":"convex or concave","default":"convex"},
    radius: {"kind":"number","summary":"How far around a cell to look. Default: six cells.","allowed":"a number above 0 and up to 1e9 m"},
    min: {"kind":"number","summary":"The gentlest bend to select in full.","allowed":"a number from 0 to 90°","default":20},
    falloff: {"kind":"number","summary":"The angle over which it fades. Default: all of min.","allowed":"a number from 0 to 90°"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"select-flow","family":"Select","path":"nodes/select/select_flow.ts","summary":"Selects the rivers, where water gathers.","details":"Without `min`, it is 1/1000 of the map or 200 cells, whichever is more. A river fades in from a fifth of `min`, widens downstream, and has soft banks. It is at least a cell wide, and at most a twentieth of the map. It crosses a hollow along the floor and leaves by the lowest pass, and ends at the map's edge, a hole or the sea.", options: {
    min: {"kind":"number","summary":"The least area that a river drains, to be selected in full.","allowed":"a number above 0 m²"},
    width: {"kind":"number","summary":"The width of the largest river. Default: 1/150 of the map's.","allowed":"a number above 0 and up to 1e9 m"},
    seaLevel: {"kind":"number","summary":"Where rivers end, in the input's unit: metres, or 0..1 for relative heights.","allowed":"a number from -1e9 to 1e9"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"select-height","family":"Select","path":"nodes/select/select_height.ts","summary":"Selects ground by its height.","details":"The result is 1 from `min` to `max`, and fades to 0 over `falloff` beyond them. With neither limit, it selects the upper half of the input's range.", options: {
    min: {"kind":"number","summary":"The lowest height to select in full, in the input's unit.","allowed":"a number from -1e9 to 1e9"},
    max: {"kind":"number","summary":"The highest height to select in full, in the input's unit.","allowed":"a number from -1e9 to 1e9"},
    falloff: {"kind":"number","summary":"The height over which it fades. Default: a twentieth of the input's range.","allowed":"a number from 0 to 1e9"},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"select-slope","family":"Select","path":"nodes/select/select_slope.ts","summary":"Selects ground by how steep it is.","details":"The result is 1 from `min` to `max`, and fades to 0 over `falloff` beyond them. Slopes are those of `gdaldem slope`, from a cell's eight neighbours.", options: {
    min: {"kind":"number","summary":"The gentlest slope to select in full. Default: 0 if max is given, or else 30.","allowed":"a number from 0 to 90°"},
    max: {"kind":"number","summary":"The steepest slope to select in full. Default: 90.","allowed":"a number from 0 to 90°"},
    falloff: {"kind":"number","summary":"The angle over which it fades.","allowed":"a number from 0 to 90°","default":5},
    mask: {"kind":"terrain","summary":"Where the filter acts: fully on white, not at all on black.","allowed":"a terrain"},
  } },
  { "name":"contours","family":"Draw","path":"nodes/draw/contours.ts","summary":"Writes contour lines, as SVG or GeoJSON.","details":"Lines lie at multiples of the interval, and stop at holes and at the map's edge. In SVG every fifth is heavier. GeoJSON has LineStrings with an `elevation` in metres, in the map's own coordinates.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    interval: {"kind":"number","summary":"The height from one line to the next. Default: a round one that gives 12 to 30 levels.","allowed":"a number from 0.000001 to 1e9 m"},
    format: {"kind":"choice","summary":"The file's format. Default: the one that its name ends in, or svg.","allowed":"svg or geojson"},
  } },
  { "name":"draw","family":"Draw","path":"nodes/draw/draw.ts","summary":"Draws rows of the terrain as layers down the page, as an SVG or a PNG.","details":"The view is from the south, so near layers hide those north of them. Holes break a line. In `lines`, hidden parts are cut from the paths, for a pen plotter.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    style: {"kind":"choice","summary":"How the layers are drawn; curves plots the parts of each line, straight after ridges.","allowed":"fill, lines, bars, trace, flow, cells or curves","default":"fill"},
    palette: {"kind":"text","summary":"A named palette, random for one made from the seed, or your own colours from near to far.","allowed":"terrain, desert, arctic, volcanic, dusk, dawn, forest, alpine, night, ink, chalk, random, or up to 256 CSS colours such as navy,#fc9","default":"random"},
    relief: {"kind":"number","summary":"The height from the lowest ground to the highest, as a share of the page's height.","allowed":"a number from 0 to 1"},
    horizon: {"kind":"number","summary":"Where the farthest layer stands, as a share of the way down the page.","allowed":"a number from 0 to 1"},
    haze: {"kind":"number","summary":"How much mist lies at the foot of each layer.","allowed":"a number from 0 to 1","default":0.5},
    outline: {"kind":"number","summary":"The width of a line along each crest, in thousandths of the page's height.","allowed":"a number from 0 to 20"},
    density: {"kind":"number","summary":"Multiplies the number of bars, particles, strokes, cells, or lines under a crest.","allowed":"a number from 0 to 4","default":1},
    sun: {"kind":"number","summary":"The sun's radius, as a share of the page's height; 0 leaves it out. Default: random.","allowed":"a number from 0 to 0.5"},
    page: {"kind":"pair","summary":"The picture's width and height.","allowed":"one or two whole numbers from 16 to 16384 pixels","default":[1600,1000]},
    layers: {"kind":"number","summary":"How many rows are drawn. Default: the layers of ridges, or 96 for other terrain.","allowed":"a whole number from 1 to 500"},
    title: {"kind":"text","summary":"The title that an SVG holds, for browsers and screen readers.","allowed":"text of up to 1000 characters"},
    format: {"kind":"choice","summary":"The kind of file. Default: the one that the extension names, or svg.","allowed":"svg or png"},
    variant: {"kind":"number","summary":"Picks other random colours and marks for the same terrain.","allowed":"a whole number from 0 to 1e9","default":0},
  } },
  { "name":"flyby","family":"Draw","path":"nodes/draw/flyby.ts","summary":"Animates a journey over the terrain, as a GIF, PNG frames or a video stream.","details":"`a.png` gives `a-0001.png` and so on. For video: `flyby - | ffmpeg -i - a.mp4`. Terrain made by generators alone goes on without end; other terrain is mirrored at its edges.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    camera: {"kind":"choice","summary":"The layers that draw makes, or a flight or an orbit in perspective.","allowed":"layers, flight or orbit","default":"layers"},
    page: {"kind":"pair","summary":"A frame's width and height.","allowed":"one or two whole numbers from 16 to 4096 pixels","default":[640,360]},
    frames: {"kind":"number","summary":"How many frames there are.","allowed":"a whole number from 1 to 100000","default":125},
    fps: {"kind":"number","summary":"Frames a second; at most 50 in a GIF.","allowed":"a number from 1 to 240","default":25},
    speed: {"kind":"number","summary":"Multiplies the camera's pace.","allowed":"a number above 0 and up to 20","default":1},
    loop: {"kind":"flag","summary":"Makes the last frame lead into the first, at the nearest speed that allows it.","allowed":"true or false","default":false},
    altitude: {"kind":"number","summary":"The camera's height above the ground near a flight's path, or above an orbit's summit.","allowed":"a number above 0 and up to 1e9 m"},
    pitch: {"kind":"number","summary":"How far the camera looks down. Default: 12 in a flight and 21 in an orbit.","allowed":"a number from 0 to 60°"},
    exaggeration: {"kind":"number","summary":"Multiplies heights in perspective. Default: 1, unless the map is very flat or steep.","allowed":"a number from 0 to 1000000"},
    layers: {"kind":"number","summary":"How many layers are on the page. Default: those of ridges, or 48 for other terrain.","allowed":"a whole number from 1 to 500"},
    style: {"kind":"choice","summary":"How the layers are drawn.","allowed":"fill, lines, bars, trace, flow or cells","default":"fill"},
    palette: {"kind":"text","summary":"A named palette, random, or your own colours. Default: random, or terrain in perspective.","allowed":"terrain, desert, arctic, volcanic, dusk, dawn, forest, alpine, night, ink, chalk, random, or up to 256 CSS colours such as navy,#fc9"},
    relief: {"kind":"number","summary":"The height from the lowest ground to the highest, as a share of the page's height.","allowed":"a number from 0 to 1"},
    horizon: {"kind":"number","summary":"Where the farthest layer stands, as a share of the way down the page.","allowed":"a number from 0 to 1"},
    haze: {"kind":"number","summary":"How much mist lies between the layers, or haze over distant ground.","allowed":"a number from 0 to 1","default":0.5},
    outline: {"kind":"number","summary":"The width of a line along each crest, in thousandths of the page's height.","allowed":"a number from 0 to 20"},
    density: {"kind":"number","summary":"Multiplies the number of bars, particles, strokes, cells, or lines under a crest.","allowed":"a number from 0 to 4","default":1},
    sun: {"kind":"number","summary":"The sun's radius, as a share of the page's height; 0 leaves it out. Default: random.","allowed":"a number from 0 to 0.5"},
    format: {"kind":"choice","summary":"The kind of file. Default: the one that the extension names, or y4m for standard output.","allowed":"gif, png or y4m"},
    variant: {"kind":"number","summary":"Picks other random colours and marks for the same terrain.","allowed":"a whole number from 0 to 1e9","default":0},
  } },
  { "name":"mesh","family":"Draw","path":"nodes/draw/mesh.ts","summary":"Makes a 3D mesh of the terrain, as GLB, STL or OBJ.","details":"The mesh is in metres, centred on the map, and holes are left open. With `base` it is sized for printing. GLB and OBJ have y up, normals and colours, and a GLB holds a camera. STL has z up. A surface takes up to 8192 × 8192 cells and 8,388,608 triangles in each file, and its tiles and regions meet with no cracks. In an endless world it lies in the world's own coordinates.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    style: {"kind":"choice","summary":"The ground itself, each layer as a slab, or each layer as a row of boxes.","allowed":"surface, slabs or bars","default":"surface"},
    maxError: {"kind":"number","summary":"How far a surface or slab may lie from a height. Default: 1/500 of the relief.","allowed":"a number from 0 to 1e9 m"},
    exaggeration: {"kind":"number","summary":"Multiplies the heights.","allowed":"a number from 0 to 1000000","default":1},
    base: {"kind":"number","summary":"Makes a watertight solid for printing, this thick under its lowest point.","allowed":"a number from 0.01 to 1000 mm"},
    width: {"kind":"number","summary":"The longer side of a solid with a base. Default: 100.","allowed":"a number from 1 to 10000 mm"},
    layers: {"kind":"number","summary":"Rows of slabs or bars. Default: the layers of `ridges`, or else 48.","allowed":"a whole number from 1 to 500"},
    bars: {"kind":"number","summary":"Boxes in each row of bars.","allowed":"a whole number from 1 to 512","default":48},
    gap: {"kind":"number","summary":"The share of the room that is left empty between slabs or bars.","allowed":"a number from 0.01 to 0.99","default":0.2},
    palette: {"kind":"text","summary":"Colours of a surface from low to high, or of slabs and bars from near to far.","allowed":"terrain, desert, arctic, volcanic, dusk, dawn, forest, alpine, night, ink, chalk, random, or up to 256 CSS colours such as navy,#fc9","default":"terrain"},
    format: {"kind":"choice","summary":"The file's format. Default: the one that the name ends in, or else glb.","allowed":"glb, stl or obj"},
    region: {"kind":"list","summary":"Builds only these cells, which match the whole map and join up with any other region.","allowed":"{x, y, width, height} or, in a flag, four numbers such as -64,0,65,65","required":false},
    lod: {"kind":"number","summary":"In an endless world, builds every 2ⁿth cell, and region counts in those. Default: 0.","allowed":"a whole number from 0 to 20"},
  } },
  { "name":"normals","family":"Draw","path":"nodes/draw/normals.ts","summary":"Writes a normal map, as a PNG or a GeoTIFF.","details":"The picture has a pixel for each cell. Red points right and blue up from the ground. Slopes are true ones, from the heights and the cell's size in metres. A hole is level.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    green: {"kind":"choice","summary":"Green points up the map for opengl, down for directx. Default: the engine's, or opengl.","allowed":"opengl or directx"},
    exaggeration: {"kind":"number","summary":"Multiplies the slopes.","allowed":"a number from 0 to 1000000","default":1},
    region: {"kind":"list","summary":"Builds only these cells, which match the whole map and join up with any other region.","allowed":"{x, y, width, height} or, in a flag, four numbers such as -64,0,65,65","required":false},
    lod: {"kind":"number","summary":"In an endless world, builds every 2ⁿth cell, and region counts in those. Default: 0.","allowed":"a whole number from 0 to 20"},
  } },
  { "name":"shade","family":"Draw","path":"nodes/draw/shade.ts","summary":"Draws the terrain from above, lit by the sun and coloured by height.","details":"The picture is a PNG, or a GeoTIFF if it is named `.tif`. It has a pixel for each cell, but a PNG of the whole map is widened or narrowed to true proportions if cells are not square. Holes are transparent. The palette spans the heights that most cells have, so spikes do not wash it out. `grey` writes one channel, with the values of `gdaldem hillshade`. Relative heights that use under half of 0..1 are drawn as if they used half, unless `exaggeration` or the world's `height` is given.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    palette: {"kind":"text","summary":"Colours from the lowest height to the highest; grey is a plain hillshade.","allowed":"terrain, desert, arctic, volcanic, dusk, dawn, forest, alpine, night, ink, chalk, random, grey, or up to 256 CSS colours such as navy,#fc9","default":"terrain"},
    azimuth: {"kind":"number","summary":"Where the sun is, clockwise from north: 0 is the top of the map, 90 its right.","allowed":"a number from 0 to 360°","default":315},
    altitude: {"kind":"number","summary":"How high the sun is above the horizon.","allowed":"a number from 0 to 90°","default":45},
    exaggeration: {"kind":"number","summary":"Multiplies the slopes. Default: 1, or more for a faint map with no known scale.","allowed":"a number from 0 to 1000000"},
    shadows: {"kind":"flag","summary":"Casts soft shadows, which are longer at a lower altitude.","allowed":"true or false","default":false},
    occlusion: {"kind":"flag","summary":"Darkens ground by how much of the sky is hidden from it.","allowed":"true or false","default":false},
    seaLevel: {"kind":"number","summary":"Draws water up to this height, in the input's unit: metres, or 0..1 for relative heights.","allowed":"a number from -1e9 to 1e9"},
    keepGrid: {"kind":"flag","summary":"Gives a PNG a pixel for each cell, even if cells are not square.","allowed":"true or false","default":false},
  } },
  { "name":"slope","family":"Draw","path":"nodes/draw/slope.ts","summary":"Writes the ground's slope in degrees, or its aspect or curvature.","details":"A `.tif`, `.asc` or `.npy` holds the values, and a PNG is 16-bit grey. Slope and aspect are Horn's, as in `gdaldem`. Aspect is the way downhill, in degrees clockwise from the north of the map's system; level ground has none, and is a hole. Curvature is the change of slope for each metre, positive on ridges and negative in valleys.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    measure: {"kind":"choice","summary":"How steep the ground is, which way it faces, or how it bends.","allowed":"slope, aspect or curvature","default":"slope"},
    range: {"kind":"pair","summary":"What black and white stand for in a PNG. Default: 0,90 for slope, and 0,360 for aspect.","allowed":"two numbers from -1e9 to 1e9, the lower one first"},
  } },
  { "name":"splat","family":"Draw","path":"nodes/draw/splat.ts","summary":"Writes texture weights that sum to one, as PNG or GeoTIFF.","details":"Up to four layers go in the red, green, blue and alpha of one image. A name with `{layer}` in it gives a grey image for each, counted from 0, and so does any name with `--for unreal`. The bytes of a cell sum to exactly 255, and what no layer claims goes to the first.", options: {
    file: {"kind":"file","summary":"The file to write, or - for standard output.","allowed":"a file name","required":true},
    layer: {"kind":"terrains","summary":"Each texture's weight, read as a mask is.","allowed":"a list of 1 to 32 items, each a terrain","required":true},
    mode: {"kind":"choice","summary":"Layers share a cell by their weights, or each covers those before it.","allowed":"share or cover","default":"share"},
  } },
];

/** Every node, imported only when a command names it. */
export const REGISTRY: Registry = new Map(LISTINGS.map(({ name, path }) => [
  name,
  async () => (await lazy<Record<string, Node>>(path))[camelCase(name)].definition,
]));
