import type { Zlib } from "../../core/compression.ts";
import type { Kernel } from "../../core/kernel.ts";
import { platformHost } from "../../core/host.ts";
import { lazy } from "../../core/lazy.ts";
import { systemZlib } from "../../hosts/zlib.ts";

let loaded: Zlib | undefined;

function nativeZlib(): Zlib | undefined {
  return platformHost().hasZlib ? systemZlib() : undefined;
}

/** Gets `zlib` ready on this thread. Where the host has none, it loads one in JavaScript. */
export async function loadZlib(): Promise<void> {
  loaded ??= nativeZlib() ??
    (await lazy<typeof import("./pako.ts")>("lib/io/formats/pako.ts")).scriptZlib;
}

/** This thread's zlib. Await `loadZlib` first. */
export function zlib(): Zlib {
  loaded ??= nativeZlib();
  if (!loaded) throw new Error("zlib was used before it was loaded");
  return loaded;
}

/** Has each thread load zlib before it runs a kernel. */
export function withZlib<K extends Kernel<never, unknown>>(kernel: K): K {
  return { ...kernel, load: loadZlib };
}

let crcTable: Int32Array | undefined;

/** The CRC-32 of some bytes that follow those whose CRC is `before`. It needs nothing loaded. */
export function crc32(bytes: Uint8Array, before = 0): number {
  loaded ??= nativeZlib();
  if (loaded?.crc32) return loaded.crc32(bytes, before);
  const table = crcTable ??= Int32Array.from({ length: 256 }, (_, crc) => {
    for (let bit = 0; bit < 8; bit++) crc = crc >>> 1 ^ (crc & 1 ? 0xedb88320 : 0);
    return crc;
  });
  let crc = ~before;
  for (let i = 0; i < bytes.length; i++) crc = table[(crc ^ bytes[i]) & 255] ^ crc >>> 8;
  return ~crc >>> 0;
}
