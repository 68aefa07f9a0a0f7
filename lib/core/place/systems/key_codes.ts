export { toProj4 } from "npm:geotiff-geokeys-to-proj4@2026.11.15";
