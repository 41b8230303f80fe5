import recordedExamples from "../../examples/examples.json";
import { EMPTY_SCENE, type Scene } from "../model/scene.js";

export interface Example {
  title: string;
  description: string;
  scene: Scene;
  watchStream: string | undefined;
}

export const EXAMPLES: Example[] = recordedExamples.map(
  ({ title, description, live = "", manifest = "", manager, errorLog, watchStream }) => ({
    title,
    description,
    scene: { ...EMPTY_SCENE, live, manifest, errorLog, settings: manager ? { manager } : {} },
    watchStream,
  }),
);
