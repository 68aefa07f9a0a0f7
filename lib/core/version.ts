/** The version in deno.json, which a packed or installed copy may not have. */
export const VERSION = "0.1.0";
