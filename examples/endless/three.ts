/// <reference lib="dom" />

// @ts-types="npm:@types/three@0.188.0"
export * from "npm:three@0.188.0";
