export * from "./crop.ts";
export * from "./flip.ts";
export * from "./pad.ts";
export * from "./reproject.ts";
export * from "./resample.ts";
export * from "./rotate.ts";
export * from "./scale.ts";
export * from "./upres.ts";
