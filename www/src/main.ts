// Starts the page: mounts the views, and opens the host's texts, a share link, or else the first example.
import { fetchAsset, startOptions } from "./host.js";
import { loadExample, loadScene, showError, startEmpty } from "./page/actions.js";
import { startAnalysis } from "./page/analysis.js";
import { EXAMPLES } from "./page/examples.js";
import { openFiles, openScene } from "./page/files.js";
import { decodeFragment, isShareLink } from "./page/link.js";
import { mountChart } from "./page/views/chart.js";
import { mountControls } from "./page/views/controls.js";
import { mountDropTargets } from "./page/views/drop-targets.js";
import { mountDump } from "./page/views/dump.js";
import { mountEditors } from "./page/views/editors.js";
import { mountFrame } from "./page/views/frame.js";
import { mountIncident } from "./page/views/incident.js";
import { mountLiveTools } from "./page/views/live-tools.js";
import { mountResult } from "./page/views/result.js";
import { mountTimeline } from "./page/views/timeline.js";

async function openShareLink(): Promise<void> {
  if (!isShareLink(location.hash)) return;
  const { schemas, ...scene } = await decodeFragment(location.hash);
  await openScene(scene, schemas);
}

async function openInitialScene(): Promise<void> {
  const { live = "", manifest = "", previous = "", settings = {}, schemas = [], files = [] } = startOptions;
  startEmpty();
  if (startOptions.embedded || live || manifest) return loadScene({ live, manifest, previous, settings }, { schemas });
  if (isShareLink(location.hash)) return openShareLink();
  if (files.length > 0) {
    const downloads = files.map(async ({ name, url }) => new File([await (await fetchAsset(url)).blob()], name));
    return openFiles(await Promise.all(downloads));
  }
  if (EXAMPLES[0]) await loadExample(EXAMPLES[0]);
}

openInitialScene().catch(showError);
addEventListener("hashchange", () => openShareLink().catch(showError));

const context = mountEditors();
mountFrame();
mountControls();
mountLiveTools(context);
mountResult(context);
mountChart(context);
mountDump();
mountTimeline(context.palette);
mountIncident(context);
mountDropTargets();
startAnalysis();
