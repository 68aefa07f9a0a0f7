import type { GraphDocument } from "../protocol.ts";
import { own, upstreamOf } from "./nodes.ts";

/** A graph, and how many times its input files had changed when it was computed. */
export interface Conditions {
  document: GraphDocument;
  inputChanges: number;
}

/** The faults that only computing finds. Each holds while all that its node is made from stays. */
export class KnownFaults {
  readonly #found = new Map<string, { message: string; key: string }>();

  get isEmpty(): boolean {
    return this.#found.size === 0;
  }

  /** Keeps the fault that has stopped the work. The others are listed anew by every preview. */
  add({ message, faults }: { message: string; faults: Record<string, string> }, when: Conditions) {
    for (const name of Object.keys(faults).filter((name) => faults[name] === message)) {
      this.#found.set(name, { message, key: keyOf(name, when) });
    }
  }

  delete(names: Iterable<string>): void {
    for (const name of names) this.#found.delete(name);
  }

  /** By node name, those that hold now. */
  under(now: Conditions): Record<string, string> {
    const holding = [...this.#found].filter(([name, { key }]) => key === keyOf(name, now));
    return Object.fromEntries(holding.map(([name, { message }]) => [name, message]));
  }
}

function keyOf(name: string, { document, inputChanges }: Conditions): string {
  const names = own(document.nodes, name) ? [...upstreamOf(document, name)] : [];
  return JSON.stringify([inputChanges, document.world, names.map((one) => document.nodes[one])]);
}
