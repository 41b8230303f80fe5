// Selects what a share link needs, and redacts it.
import { hideSecrets, listObjects } from "fieldlens";
import type { DumpSelection, Scene, SchemaFile } from "../model/scene.js";
import { getOpenDump, SNAPSHOT_FILE_NAME, selectLiveFiles } from "./dump.js";
import { diffScene } from "./predict.js";
import { joinDocuments } from "./text.js";

/** A CRD fits. A cluster's OpenAPI document would make the link too long to send. */
const MAX_SCHEMA_LENGTH = 200_000;

export interface RedactedScene {
  scene: Scene;
  schemas: SchemaFile[];
  oversizedSchemaNames: string[];
  hiddenCount: number;
}

/** Returns the open row and the rows that the prediction depends on, as one text. */
function selectDumpObjects(scene: Scene, selection: DumpSelection): string {
  const predicted = scene.manifest.trim() === "" ? [] : diffScene(scene, { fixes: false }).objects;
  const names = new Set([SNAPSHOT_FILE_NAME, String(selection.openRow), ...predicted.map(({ liveFile }) => liveFile)]);
  const files = selectLiveFiles(scene, selection).filter(({ name }) => names.has(name));
  return joinDocuments(files.map(({ text }) => text));
}

/** Returns the dump's CRDs that mention the group and kind of an object in `texts`. */
function selectDumpCrds(texts: string[]): SchemaFile[] {
  const objects = texts.flatMap((text) => listObjects(text)).map(({ object }) => object);
  return getOpenDump().crds.flatMap((text) => {
    const user = objects.find(
      ({ apiVersion, kind }) => text.includes(`.${apiVersion.split("/")[0]}`) && text.includes(kind),
    );
    return user ? [{ name: `CRD of ${user.kind}`, text }] : [];
  });
}

export function redactScene(scene: Scene, userSchemas: SchemaFile[]): RedactedScene {
  const { dumpSelection, settings } = scene;
  const sceneTexts = [
    dumpSelection ? selectDumpObjects(scene, dumpSelection) : scene.live,
    scene.manifest,
    scene.previous,
  ];
  const allSchemas = [...(dumpSelection ? selectDumpCrds(sceneTexts) : []), ...userSchemas];
  const { included = [], oversized = [] } = Object.groupBy(allSchemas, ({ text }) =>
    text.length > MAX_SCHEMA_LENGTH ? "oversized" : "included",
  );
  const { texts, hidden } = hideSecrets([...sceneTexts, ...included.map(({ text }) => text)]);
  const [live = "", manifest = "", previous = "", ...schemaTexts] = texts;
  return {
    scene: { live, manifest, previous, settings },
    schemas: included.map(({ name }, index) => ({ name, text: schemaTexts[index] ?? "" })),
    oversizedSchemaNames: oversized.map(({ name }) => name),
    hiddenCount: hidden,
  };
}
