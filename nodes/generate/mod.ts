export * from "./cellular.ts";
export * from "./constant.ts";
export * from "./gradient.ts";
export * from "./mountains.ts";
export * from "./noise.ts";
export * from "./radial.ts";
export * from "./ridges.ts";
export * from "./waves.ts";
