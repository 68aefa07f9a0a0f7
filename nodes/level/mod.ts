export * from "./clip.ts";
export * from "./road.ts";
export * from "./stamp.ts";
export * from "./water.ts";
export { raise, type RaiseOptions } from "./raise.ts";
export { river, type RiverOptions } from "./river.ts";
