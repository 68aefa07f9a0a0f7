export { default as proj4 } from "npm:proj4@2.23.0";
