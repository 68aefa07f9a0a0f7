import type { Option } from "./option.ts";

const MIB = 2 ** 20;
const UNITS: Record<string, number> = { m: MIB, g: 2 ** 30, t: 2 ** 40 };

/** Declares an amount of memory, typed as `512M` or `2G`. Its standard form is bytes. */
export function memorySize(summary: string): Option<number | undefined> {
  return {
    kind: "text",
    summary,
    allowed: "a size of at least 1M, such as 512M or 2G",
    schema: { type: ["string", "integer"] },
    parse: (word) => word,
    accept(value) {
      const [, amount, unit] = /^(\d*\.?\d+) ?([mgt])(?:i?b)?$/i.exec(String(value)) ?? [];
      const bytes = unit ? Math.round(Number(amount) * UNITS[unit.toLowerCase()]) : value;
      return Number.isSafeInteger(bytes) && bytes as number >= MIB ? bytes as number : undefined;
    },
  };
}

/** Bytes as they are typed, rounded up. */
export function memoryText(bytes: number): string {
  const mebibytes = Math.ceil(bytes / MIB);
  return mebibytes % 1024 === 0 || mebibytes > 9999
    ? `${Math.ceil(mebibytes / 1024)}G`
    : `${mebibytes}M`;
}
