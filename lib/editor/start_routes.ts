import type { Catalogue } from "../core/definition.ts";
import type { Files } from "../core/host.ts";
import { GRAPH_VERSION } from "../graph/graph.ts";
import type { GraphFile } from "./graph_file.ts";
import { readableIn } from "./folder_files.ts";
import type { RecipeRequest } from "./protocol.ts";
import { listRecipes, prepareRecipe } from "./recipes.ts";
import type { Handler, Routes } from "./server.ts";
import { checkUpload, type RawBody, upload } from "./upload.ts";

/** The calls that give a graph something to start from: files, and recipes. */
export function startRoutes(file: GraphFile, files: Files, catalogue: Catalogue): Routes {
  const graphPath = () => file.pathFor({ version: GRAPH_VERSION, nodes: {} });
  return new Map(Object.entries<Handler>({
    "GET api/readable": () => Response.json(readableIn(files, file.folder)),
    async "PUT api/uploadable"(body: RawBody) {
      await checkUpload(body);
      return Response.json({});
    },
    "PUT api/upload": async (body: RawBody) =>
      Response.json(await upload(body, files, graphPath())),
    "GET api/recipes": async () => Response.json(await listRecipes()),
    async "POST api/recipe"({ recipe }: RecipeRequest) {
      const { stem, text } = await prepareRecipe(recipe, files, file.folder, catalogue);
      return Response.json(file.startFrom(text, stem));
    },
  }));
}
