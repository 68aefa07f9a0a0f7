// What the editor's page and its server say to each other. It has only types, so the page can
// import it. Every address is relative to the page's own, which holds the secret. A request that
// fails has a status of 400 or more, and a `Failure` as its body.

import type { Option } from "../core/options/option.ts";

type Pair = readonly [number, number];

/** A graph file's content. It is all the state that the editor keeps. */
export interface GraphDocument {
  $schema?: string;
  version: number;
  world?: Record<string, unknown>;
  nodes: Record<string, GraphNode>;
  view?: View;
}

/** A node as a graph file has it. A second input is a node's name among the options. */
export interface GraphNode {
  type: string;
  input?: string;
  options?: Record<string, unknown>;
}

/** How the editor shows a graph. Outputs with the option `view` use its camera. */
export interface View {
  /** The name of the node that is shown. */
  node?: string;
  mode?: "3d" | "2d" | "art";
  /** In metres from the map's top left: east, up and south. */
  camera?: {
    position: readonly number[];
    target: readonly number[];
    /** The terrain that it was set for: its width and length, and its lowest and highest ground. */
    bounds?: { extent: Pair; levels: Pair };
  };
  /** The place in the middle of the 2D view, in metres, and how many times it is magnified. */
  plan?: {
    centre: Pair;
    zoom: number;
    /** The width and length of the map that it was set for. */
    extent?: Pair;
  };
  /** The style of the art view, unless a `draw` node is selected. */
  style?: string;
  /** Degrees clockwise from north, and above the horizon. */
  sun?: Pair;
  palette?: string;
  /** Where each node's box is, in pixels. */
  boxes?: Record<string, Pair>;
}

/** `GET api/catalogue` */
export interface CatalogueReply {
  families: { name: string; nodes: NodeDeclaration[] }[];
  world: Record<string, OptionDeclaration>;
  /** For each named palette, 256 colours from low to high as red, green and blue bytes, and its sky. */
  palettes: Record<string, { ground: number[]; sky: [top: string, horizon: string] }>;
}

/** A node's `Definition`, without its functions. */
export interface NodeDeclaration {
  name: string;
  role: "generator" | "source" | "filter" | "reshaper" | "output";
  summary: string;
  details?: string;
  options: Record<string, OptionDeclaration>;
}

/** An `Option`, without its functions. */
export interface OptionDeclaration extends Omit<Option, "parse" | "accept" | "open"> {
  /** True for the file of a source, which is read and not written. */
  reads?: boolean;
}

/** `GET api/file`, and the reply to a save. */
export interface FileReply {
  /** The graph file's name, without its folder. */
  name: string;
  /** Changes whenever the file does. Null while there is no file. */
  revision: string | null;
  /** Missing if the file on disk cannot be read as a graph; `problem` then says why. */
  document?: GraphDocument;
  problem?: string;
  /** Each node's text and comments by its name, for the page to hand back in a `NodeOrigin`. */
  texts?: Record<string, unknown>;
  /** The shell line that starts the editor again on this graph, without `--port`. */
  command?: string;
}

/** `GET api/revision`, which the page asks now and then. */
export type RevisionReply = Pick<FileReply, "revision">;

/** `GET api/folder`: the names in the graph's folder. */
export type FolderReply = string[];

/** What an input file holds. */
export type InputKind = "heights" | "shapes";

/** `GET api/readable`: the files in and below the graph's folder that Drumlin can read. */
export interface ReadableReply extends Record<InputKind, string[]> {
  /** True if a limit has cut the lists short. */
  partial: boolean;
}

/**
 * The first line of the body of `PUT api/upload`, in JSON. The files' bytes follow it, in order.
 * `PUT api/uploadable` takes the line alone, and refuses what it can tell from that.
 */
export interface Upload {
  files: { name: string; size: number }[];
  /** Names that the graph is going to write. */
  taken: string[];
}

/** The names that the files now have in the graph's folder, without sidecars and the like. */
export type UploadReply = { name: string; kind: InputKind }[];

/** `GET api/recipes` gives a list of these. */
export interface Recipe {
  name: string;
  /** The first sentence of its file. */
  line: string;
  /** A `data:` URL. */
  picture: string;
}

/** `POST api/recipe` gives the graph that a recipe starts, as a `RecipeReply`. */
export interface RecipeRequest {
  recipe: string;
  /** The empty graph that it takes the place of. */
  document: GraphDocument;
}

/** A graph that has not been saved, and the name that a save would give it. */
export interface RecipeReply extends Required<Pick<FileReply, "name" | "document" | "texts">> {
  /** The recipe's file, with its comments. */
  template: string;
}

/** `POST api/save`. It is refused with 409 unless the file on disk is still at `revision`. */
export interface SaveRequest {
  document: GraphDocument;
  /** The name for a graph that has none yet. It gets a number if it is taken. */
  name?: string;
  /** The text that a new file takes its comments and layout from. */
  template?: string;
  revision: string | null;
  /** Saves under a new name in the same folder instead. The file that is edited stays the same. */
  asCopy?: boolean;
  /** By node name. A node that is left out is the one that has its name in the file. */
  origins?: Record<string, NodeOrigin>;
}

/** Where a node's comments and layout come from. A new node has neither field. */
export interface NodeOrigin {
  /** Its name in the file, if it is there. */
  name?: string;
  /** Its text when it last was. */
  text?: unknown;
}

/** `POST api/draft` keeps a tab's unsaved edits or, with no `state`, forgets them. */
export interface DraftRequest {
  id: string;
  /** The id of a draft that this one has taken over. */
  replaces?: string;
  /** The file name that the page shows. */
  name?: string;
  /** When it was made, in milliseconds since 1970. */
  time: number;
  document: GraphDocument;
  /** What else the page needs to go on. The server does not look into it. */
  state?: unknown;
}

/** `GET api/drafts`: those of this graph. */
export interface DraftsReply {
  /** These tell one graph from another, and one start of the server from another. */
  graph: string;
  run: string;
  drafts: DraftRequest[];
}

/**
 * `POST api/heights`. The reply is the length of a `PreviewInfo` in UTF-8 JSON as a little-endian
 * uint32, that JSON padded with spaces to a multiple of 4, and then the heights as float32.
 * Aborting the request cancels the work.
 */
export interface HeightsRequest {
  document: GraphDocument;
  /** An output stands for its input. */
  node: string;
  detail: "coarse" | "full";
  /** Asks instead for a second input as the node reads it, such as `mask` or `layer[0]`. */
  port?: string;
}

/**
 * `POST api/output` runs an output, and saves nothing. The reply is a form with a `picture` for each
 * PNG or, for `scatter`, the `total` of its points and some `points`: float32 x, y and size.
 */
export type OutputRequest = Omit<HeightsRequest, "port">;

/** `POST api/outlines` gives the shapes in some options of a node, as they lie on its map. */
export interface OutlinesRequest extends Pick<HeightsRequest, "document" | "node"> {
  options: string[];
}

/** Lines of places in metres. A point is a line of one. */
export interface OutlinesReply {
  lines: Pair[][];
  /** True if there were too many to send them all. */
  partial: boolean;
}

/** The metadata of a preview's heights. */
export interface PreviewInfo {
  width: number;
  height: number;
  cell: Pair;
  range: Pair;
  /** The heights that a palette should span. Both are null if there are only holes. */
  span: readonly [number | null, number | null];
  relative: boolean;
  metresPerUnit: number;
  /** The map's own width and height. */
  size: Pair;
  /** Those that it would have with no `resolution`, which options in cells go by. */
  ownSize: Pair;
  /** For a reshaper, where its map lies on its input's. */
  alignment?: Alignment;
  /** The centre lines of what the node has built, such as roads. */
  built?: OutlinesReply["lines"];
  /** False if asking for full detail would give more. */
  final: boolean;
  /** By node name, the notes of the nodes that the preview is made from. */
  reports: Record<string, string[]>;
  /** By node name, what is wrong with each node of the graph that cannot be made. */
  faults: Record<string, string>;
}

/** How a reshaper has moved the ground. `fit` says where on the map the transform holds. */
export type Alignment = { fit: "none" } | {
  fit: "exact" | "middle";
  /** From the input's map to the result's, in shares of their sides, and in GDAL's order. */
  toResult: readonly [number, number, number, number, number, number];
  /** The factor by which heights in metres have grown. */
  heights: number;
};

/** `POST api/picture`, whose reply is the PNG that `draw` makes of a node's terrain. */
export interface PictureRequest {
  document: GraphDocument;
  /** A `render` gives its own picture, at a reduced size. Another output stands for its input. */
  node: string;
  /** True if a picture with more detail is to follow. */
  draft?: boolean;
  /** The options of `draw`. A file or format among them is ignored. */
  options: Record<string, unknown>;
}

/** `POST api/check` with `{ document }`: what `run` would refuse before any work. */
export interface CheckReply {
  /** By node name. */
  faults: Record<string, string>;
  /** A fault that is no one node's, and the world's option that it is about. */
  world?: { message: string; option?: string };
}

/**
 * `POST api/inputs` with `{ document }`. For each input of the graph, `stamp` differs whenever its
 * files do, and `changed` is when they last did, in milliseconds since 1970.
 */
export type InputsReply = { key: string; stamp: string; changed: number }[];

/** `POST api/export` runs a graph's outputs. */
export interface ExportRequest {
  document: GraphDocument;
  /** True if the user has agreed that files which the graph reads are replaced. */
  replaceInputs?: boolean;
}

/** Each line of an export's reply. After `wouldReplace`, which names inputs, nothing is run. */
export type ExportEvent =
  | { wouldReplace: string[] }
  | { step: string; fraction: number }
  | { done: true; lines: string[] }
  | Failure;

/** `POST api/command` with `{ document }` gives an equivalent command line. */
export interface CommandReply {
  command: string;
  /** True if the graph fits in no one line, so that the command runs the file as it is saved. */
  needsSave?: boolean;
}

/** Why a request failed. */
export interface Failure {
  error: string;
  /** By node name, what is wrong with each, as far as that is known. */
  faults?: Record<string, string>;
}
