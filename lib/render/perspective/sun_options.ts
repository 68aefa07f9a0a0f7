import { type Compass, compass } from "../../core/options/compass.ts";
import { number } from "../../core/options/numbers.ts";

/** The sun of a picture in perspective. */
export interface SunOptions {
  /** Where the sun is, clockwise from north. Default: to the camera's side. */
  sunAzimuth?: Compass;
  /** How high the sun is above the horizon. Default: 16, or 40 for solids. */
  sunAltitude?: number;
}

/** The checked values of {@linkcode SunOptions}. */
export type SunValues = { [Name in keyof SunOptions]: number };

const altitude = number("How high the sun is above the horizon. Default: 16, or 40 for solids.", {
  min: 0,
  max: 90,
  unit: "°",
});

export const SUN_OPTIONS = {
  sunAzimuth: compass("Where the sun is, clockwise from north. Default: to the camera's side."),
  sunAltitude: {
    ...altitude,
    allowed: `${altitude.allowed}, for the sun; the camera's height is part of position`,
  },
} as const;
