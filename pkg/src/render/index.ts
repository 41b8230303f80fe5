// Runs Helm and Kustomize for the command line and the language server.
export { listReleases } from "./helm.js";
export { findDiffOrigins, findOrigins } from "./origins.js";
export { RenderError, type RenderedTarget, type RenderOptions, renderTarget, toManifestFiles } from "./render.js";
export { findSourceEdits, getSourceText } from "./source-edits.js";
export { isInput, readRegularFile, toSourceName } from "./sources.js";
