import type { Catalogue, Definition } from "../core/definition.ts";
import { takesInput } from "../engine/node.ts";
import { WORLD_OPTIONS } from "../core/world.ts";
import { objectSchema } from "../core/options/kinds.ts";
import { GRAPH_VERSION, MAX_NODES } from "./graph.ts";

function numbers(count: number, description: string): object {
  return {
    description,
    type: "array",
    items: { type: "number" },
    minItems: count,
    maxItems: count,
  };
}

const PLACE = "In metres from the map's top left: east, up and south.";

const VIEW_SCHEMA = {
  description: "How the editor shows the graph. Outputs with the option view use its camera.",
  type: "object",
  properties: {
    node: { description: "The name of the node that is shown.", type: "string" },
    mode: { description: "The kind of picture.", enum: ["3d", "2d", "art"] },
    camera: {
      description: "Where the 3D camera is, and what it looks at.",
      type: "object",
      properties: {
        position: numbers(3, PLACE),
        target: numbers(3, PLACE),
        bounds: {
          description: "The terrain that it was set for. On one that differs, it moves to match.",
          type: "object",
          properties: {
            extent: numbers(2, "The map's width and length, in metres."),
            levels: numbers(2, "Its lowest and highest ground, in metres."),
          },
        },
      },
      required: ["position", "target"],
    },
    sun: numbers(2, "Degrees clockwise from north, and above the horizon."),
    palette: { description: "The name of a palette.", type: "string" },
    boxes: {
      description: "Where each node's box is.",
      type: "object",
      additionalProperties: numbers(2, "In pixels."),
    },
  },
};

/** The JSON Schema of graph files that use these nodes. */
export function schemaOf(catalogue: Catalogue): object {
  const nodes = [...catalogue.values()];
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Drumlin graph",
    // These two tell VS Code that the file is JSON with comments.
    allowComments: true,
    allowTrailingCommas: true,
    type: "object",
    properties: {
      $schema: { type: "string" },
      version: { description: "The version of the format.", const: GRAPH_VERSION },
      world: { description: "What all the nodes share.", ...objectSchema(WORLD_OPTIONS) },
      nodes: {
        description: "The nodes, under names of your choice.",
        type: "object",
        maxProperties: MAX_NODES,
        additionalProperties: {
          type: "object",
          properties: { type: { description: "The kind of node.", enum: [...catalogue.keys()] } },
          required: ["type"],
          allOf: nodes.map(({ name }) => ({
            if: { properties: { type: { const: name } }, required: ["type"] },
            then: { $ref: `#/definitions/${name}` },
          })),
        },
      },
      view: VIEW_SCHEMA,
    },
    required: ["version", "nodes"],
    additionalProperties: false,
    definitions: Object.fromEntries(nodes.map((node) => [node.name, nodeSchema(node)])),
  };
}

function nodeSchema(node: Definition): object {
  const options = objectSchema(node.options);
  const input = takesInput(node) &&
    { input: { description: "The name of the node that this one works on.", type: "string" } };
  return {
    description: node.summary,
    type: "object",
    properties: { type: { const: node.name }, ...input, options },
    required: ["type", ...input ? ["input"] : [], ...options.required.length ? ["options"] : []],
    additionalProperties: false,
  };
}
