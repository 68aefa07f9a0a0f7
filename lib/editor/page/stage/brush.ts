import type { Editor } from "../editor.ts";
import { insertAfter } from "../nodes.ts";
import { extentOf, type Pair, type ShadedPreview } from "./height_grid.ts";
import { layersOf } from "./layers.ts";
import type { Screen } from "./screen.ts";

const NODE = "smooth-brush";

/** The node's own threshold is too high to touch coarse cells, so a new one smooths them all. */
const STRENGTH = { threshold: 0, iterations: 40 };

/** A stroke's corners are at least this share of its radius apart. */
const SPACING = 0.25;

/** A stroke is carried over hidden ground that is narrower than this share of its radius. */
const BRIDGE = 0.5;
const RING_CORNERS = 64;

/** Where the ground at a place is seen. */
type Projection = (place: Pair) => Pair | undefined;

/** Collects strokes, and puts them in the graph. */
export class Brush {
  on = false;
  /** The radius, as a share of the map's longer side. */
  size = 0.04;
  readonly #editor: Editor;
  readonly #screen: Screen;
  #points?: Pair[];
  #end?: Pair;
  /** Where the pointer last was, if it was on the ground. */
  #last?: Pair;

  constructor(editor: Editor, screen: Screen) {
    this.#screen = screen;
    this.#editor = editor;
  }

  /** A stroke after a node that has failed would show nothing, even if its input stands in. */
  get #ready(): boolean {
    return this.#screen.editable && !this.#screen.standsIn;
  }

  get painting(): boolean {
    return this.#points !== undefined;
  }

  /** In metres. */
  radiusOn({ preview }: ShadedPreview): number {
    const extent = extentOf(preview), cell = Math.max(...extent.map((m, n) => m / preview.size[n]));
    return Number(Math.max(this.size * Math.max(...extent), cell).toPrecision(2));
  }

  begin(): void {
    if (this.#ready) this.#points = [];
    this.#last = undefined;
  }

  /** Carries the stroke on to a place, over the ground that is seen. Elsewhere it breaks off. */
  moveTo(place: Pair | undefined, shaded: ShadedPreview): void {
    if (!this.#points) return;
    if (!this.#ready) return this.cancel();
    const radius = this.radiusOn(shaded), extent = extentOf(shaded.preview);
    if (!place || place.some((metres, n) => metres < -radius || metres > extent[n] + radius)) {
      this.#last = undefined;
      return this.#flush(radius);
    }
    const [x, y] = this.#last ?? place, [dx, dy] = [place[0] - x, place[1] - y];
    const sight = this.#screen.sight()!;
    const length = Math.hypot(dx, dy), steps = Math.max(1, Math.ceil(length / (SPACING * radius)));
    for (let n = 1, hidden = 0; n <= steps; n++) {
      const via: Pair = [x + dx * n / steps, y + dy * n / steps];
      if (n < steps && sight.hides(via)) {
        hidden += length / steps;
        if (hidden >= BRIDGE * radius) this.#flush(radius);
      } else {
        hidden = 0;
        this.#add(via, radius);
      }
    }
    this.#last = place;
  }

  finish(shaded: ShadedPreview): void {
    if (!this.#points) return;
    if (this.#ready) this.#flush(this.radiusOn(shaded));
    this.cancel();
  }

  cancel(): void {
    this.#points = undefined;
    this.#editor.endGesture();
  }

  /** Draws the stroke so far, and the ring around a place. */
  draw(
    context: CanvasRenderingContext2D,
    project: Projection,
    shaded: ShadedPreview,
    place?: Pair,
  ): void {
    if (!this.#ready) return;
    const radius = this.radiusOn(shaded), trail = new Path2D();
    for (const point of this.#points ?? []) trail.addPath(ringOf(point, radius, project, 20));
    context.fillStyle = "#ffffff40";
    context.fill(trail);
    const line = new Path2D();
    for (const point of (this.#points ?? []).map(project)) if (point) line.lineTo(...point);
    Object.assign(context, { strokeStyle: "#fff9", lineWidth: 1.5, lineJoin: "round" }).stroke(
      line,
    );
    if (!place) return;
    const ring = ringOf(place, radius, project, RING_CORNERS);
    ring.addPath(ringOf(place, radius / 40, project, 6));
    for (const [strokeStyle, lineWidth] of [["#0009", 3.5], ["#fff", 1.5]]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke(ring);
    }
  }

  #add(place: Pair, radius: number): void {
    const decimals = Math.max(0, 2 - Math.floor(Math.log10(radius)));
    const [x, y] = place.map((metres) => Number(metres.toFixed(decimals)));
    const last = this.#points!.at(-1);
    this.#end = [x, y];
    if (!last || Math.hypot(x - last[0], y - last[1]) >= SPACING * radius) {
      this.#points!.push(this.#end);
    }
  }

  #flush(radius: number): void {
    const points = this.#points!.splice(0), { document, selected } = this.#editor;
    if (points.length === 0 || selected === undefined) return;
    if (String(points.at(-1)) !== String(this.#end)) points.push(this.#end!);
    const stroke = { points: straightened(points, radius / 50), radius };
    // Water and masks are shown on a ground, and that is what was painted.
    const { ground } = layersOf(document, selected);
    this.#editor.edit((draft) => {
      const node = draft.nodes[ground];
      if (node.type === NODE) {
        const strokes = [node.options?.strokes ?? []].flat();
        node.options = { ...node.options, strokes: [...strokes, stroke] };
        return;
      }
      const added = insertAfter(draft, ground, NODE, { strokes: [stroke], ...STRENGTH });
      draft.view = { ...draft.view, node: selected === ground ? added : selected };
    }, "stroke");
  }
}

/** Simplifies a line, dropping the points within `tolerance` of a straight segment. */
function straightened(points: Pair[], tolerance: number): Pair[] {
  const kept = [points[0]];
  for (let n = 1, from = 0; n < points.length; n++) {
    const [[x, y], next] = [points[from], points[n + 1]];
    const strays = ([viaX, viaY]: Pair) => {
      const dx = next[0] - x, dy = next[1] - y;
      const along = ((viaX - x) * dx + (viaY - y) * dy) / (dx * dx + dy * dy || 1);
      const t = Math.min(Math.max(along, 0), 1);
      return Math.hypot(viaX - x - t * dx, viaY - y - t * dy) > tolerance;
    };
    if (next && !points.slice(from + 1, n + 1).some(strays)) continue;
    kept.push(points[n]);
    from = n;
  }
  return kept;
}

function ringOf([x, y]: Pair, radius: number, project: Projection, corners: number): Path2D {
  const ring = new Path2D();
  for (let n = 0; n < corners; n++) {
    const angle = 2 * Math.PI * n / corners;
    const point = project([x + radius * Math.cos(angle), y + radius * Math.sin(angle)]);
    if (point) ring.lineTo(...point);
  }
  ring.closePath();
  return ring;
}
