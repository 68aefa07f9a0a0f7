export * from "./blend.ts";
export * from "./levels.ts";
export * from "./resample.ts";
