export {
  createScanner,
  type Node as JsonNode,
  parseTree,
  printParseErrorCode,
  visit,
} from "npm:jsonc-parser@3.3.1";
