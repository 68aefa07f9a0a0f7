import type { GraphDocument, NodeDeclaration } from "../../protocol.ts";
import { chainOf, declarationOf, familyOf, meaningOf, pastOutputs, portsOf } from "../nodes.ts";

/** Where a new node is wired in. */
export interface Placing {
  input: string;
  /** Its other wires, and the options that go with them. */
  options: Record<string, unknown>;
}

/** The families whose nodes mean nothing on a mask or on a water surface. */
const FOR_GROUND = ["Erode", "Lay out", "Select"];
const LINE_MAKERS = ["road", "river", "water"];

/**
 * What people mean by adding a node while another is selected. A node that needs ground gets the
 * ground under a selected mask or water, which goes to the port that takes it.
 */
export function placingOf(draft: GraphDocument, node: NodeDeclaration, selected: string): Placing {
  const { nodes } = draft, has = (key: string) => Object.hasOwn(node.options, key);
  if (nodes[selected].type === "albedo" && has("albedo")) {
    return { input: selected, options: { albedo: true } };
  }
  const subject = pastOutputs(draft, selected), meaning = meaningOf(draft, subject);
  if (node.name === "lines") {
    const maker = chainOf(draft, subject).find((one) => LINE_MAKERS.includes(nodes[one].type));
    return { input: maker ?? subject, options: {} };
  }
  const family = familyOf(node.name);
  const needsGround = FOR_GROUND.includes(family) || has("layer") ||
    (has("water") && !(has("albedo") && meaning === "mask"));
  const input = needsGround ? groundUnder(draft, subject) : subject;
  const options: Record<string, unknown> = {};
  if (input !== subject && meaning === "mask" && family !== "Select") {
    const port = ["density", "mask"].find((key) => node.options[key]?.kind === "terrain");
    if (port) options[port] = subject;
  }
  // What draws with `albedo` has its water from there.
  if (has("water") && !has("albedo")) {
    options.water = meaning === "water" && input !== subject ? subject : waterOn(draft, input);
  }
  return { input, options };
}

/** The ground that a mask or water is made from, with what has been built by it since. */
function groundUnder(document: GraphDocument, name: string): string {
  const ground = chainOf(document, name).find((one) => meaningOf(document, one) === "ground");
  if (ground === undefined || ground === name) return name;
  const built = Object.entries(document.nodes).find(([, node]) =>
    node.input === ground && declarationOf(node.type)?.role === "filter" &&
    portsOf(node).some(({ from }) => from === name)
  );
  return built && meaningOf(document, built[0]) === "ground" ? built[0] : ground;
}

/** The nearest `water` node that was made from this ground, on the same grid. */
function waterOn(document: GraphDocument, ground: string): string | undefined {
  const nodes = Object.entries(document.nodes);
  for (const name of chainOf(document, ground)) {
    const water = nodes.find(([, { type, input }]) => type === "water" && input === name);
    if (water) return water[0];
    if (declarationOf(document.nodes[name].type)?.role === "reshaper") break;
  }
  return undefined;
}
