export * from "./erode.ts";
export * from "./talus.ts";
