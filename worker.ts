/**
 * The entry of Drumlin's workers in a browser. Bundle it as `drumlin_worker.js`, beside the page's
 * own bundle. Vite and webpack do that by themselves.
 *
 * @module
 */

import "./drumlin_worker.ts";
