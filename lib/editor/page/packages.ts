// The page's packages. To add one, add a line that names it in full, with its exact version. The
// server reads this file, and serves those packages from Deno's cache. It must be an ES module
// that imports only its own files and the packages named here.

// @ts-types="npm:@types/three@0.188.0"
export * as THREE from "npm:three@0.188.0";
