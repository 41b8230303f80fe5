// Builds the Go programs of the live suites. CI runs this in the background, where it uses cores that are idle.
import { buildApiServer } from "./kubernetes.mjs";
import { buildDeployDriver } from "./programs.mjs";

await buildDeployDriver();
await buildApiServer();
