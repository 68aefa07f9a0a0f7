import type { Expected, Statistics } from "../core/definition.ts";
import { type Step, upstreamSteps } from "../engine/step.ts";

/** What is certain of a step's heights before the steps are prepared, which can take long. */
export function expectedOf(last: Step): Expected {
  const known = new Map<Step, Expected>();
  for (const step of upstreamSteps([last])) {
    known.set(step, expectation(step, (name) => known.get(step.inputs[name]) ?? {}));
  }
  return known.get(last)!;
}

function expectation(step: Step, of: (input: string) => Expected): Expected {
  const { node, opened, inputs, terrain: { options } } = step;
  const scanned = step.findings.get("statistics") as Statistics | undefined;
  if (opened) return { relative: opened.relative, holes: scanned?.holes };
  if (node.own) return {};
  if (node.role === "generator") return { relative: true };
  const { relative, holes } = of("input");
  // A reshaper may cut the holes away, and a masked result keeps its input's unit.
  const usual = { relative, holes: node.role === "filter" ? holes : 0 };
  const own = { ...usual, ...node.expect?.(options, of) };
  return inputs.mask ? { ...own, relative } : own;
}
