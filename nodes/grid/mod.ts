export * from "./crop.ts";
export * from "./flip.ts";
export * from "./resample.ts";
export * from "./rotate.ts";
export * from "./scale.ts";
