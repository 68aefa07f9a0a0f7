export * from "./fill_holes.ts";
