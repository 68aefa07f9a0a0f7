// GPX 1.0 and 1.1: waypoints, routes, and the segments of tracks.

import { UsageError } from "../../core/errors.ts";
import { MAX_COORDINATE, STRIDE } from "../../core/shapes/feature.ts";
import { counted, quote } from "../../core/text.ts";
import { type Collector, GROWING_POINT_BYTES } from "./collector.ts";
import { nameIn, NUMBER, sizesOf } from "./properties.ts";
import type { XmlReader } from "./xml.ts";

/** A waypoint, a route or a track. */
interface Item {
  readonly noun: string;
  readonly number: number;
  readonly segments: number[][];
  readonly fields: Record<string, string | undefined>;
  /** The first point that could not be read. It is reported once the name is known. */
  fault?: string;
}

const NOUNS = new Map([["wpt", "waypoint"], ["rte", "route"], ["trk", "track"]]);
const POINTS = new Set(["wpt", "rte/rtept", "trk/trkseg/trkpt"]);

/** The sizes are as ogr2ogr writes them. Other programs' `width` is that of a pen. */
const FIELD = /^\w+\/(?:(name)|extensions\/ogr:(width|height|smooth))$/;

const DECIMAL = new RegExp(`^${NUMBER}$`);

/** Collects the features of a GPX document. */
export function gpxReader(collector: Collector): XmlReader {
  const paths: string[] = [], counts = new Map<string, number>(), lone: string[] = [];
  let item: Item | undefined, field: string | undefined, points = 0;

  function addPoint(item: Item, lon = "", lat = ""): void {
    const [x, y] = [lon, lat].map((text) => DECIMAL.test(text.trim()) ? Number(text) : NaN);
    if (!(Math.max(Math.abs(x), Math.abs(y)) <= MAX_COORDINATE)) {
      item.fault ??= `lat=${quote(lat)} lon=${quote(lon)}`;
    }
    collector.expect(++points);
    collector.hold(GROWING_POINT_BYTES);
    item.segments.at(-1)!.push(x, y, NaN, NaN);
  }

  function finishItem({ noun, number, segments, fields, fault }: Item): void {
    const name = nameIn(fields.name), whole = collector.labelOf(noun, number, name);
    if (!collector.wants([name])) return;
    if (fault) throw new UsageError(`${whole} has a point at ${fault}, which are not two numbers`);
    const { own } = sizesOf(fields, 0, whole, collector),
      kind = noun === "waypoint" ? "point" : "line";
    segments.forEach((segment, index) => {
      const label = segments.length > 1 ? `segment ${index + 1} of ${whole}` : whole;
      // A receiver starts a segment at every pause, and may get no second fix.
      if (kind === "line" && segment.length === STRIDE) lone.push(label);
      else if (segment.length > 0) {
        collector.add({
          kind,
          label,
          ...name && { name },
          ...own,
          paths: [new Float64Array(segment)],
        });
      }
    });
  }

  return {
    open(name, { lon, lat }) {
      const path = paths.length < 2 ? name : paths.length < 4 ? `${paths.at(-1)}/${name}` : "";
      const noun = paths.push(path) === 2 && NOUNS.get(name);
      if (noun) {
        counts.set(noun, (counts.get(noun) ?? 0) + 1);
        item = {
          noun,
          number: counts.get(noun)!,
          segments: name === "trk" ? [] : [[]],
          fields: {},
        };
        points = 0;
      }
      if (!item) return;
      if (POINTS.has(path)) addPoint(item, lon, lat);
      else if (path === "trk/trkseg") item.segments.push([]), collector.hold(32);
      else field = FIELD.exec(path)?.slice(1).join("");
    },
    text(text) {
      if (item && field) item.fields[field] = (item.fields[field] ?? "") + text;
    },
    close() {
      paths.pop(), field = undefined;
      if (paths.length > 1 || !item) return;
      finishItem(item);
      item = undefined;
    },
    finish() {
      if (lone.length > 0) {
        const more = lone.length > 1 ? ` and ${counted(lone.length - 1, "other")}` : "";
        collector.notes.push(`left out ${lone[0]}${more}, as a line needs more than one point`);
      }
      return { format: "GPX" };
    },
  };
}
