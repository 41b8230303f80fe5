// The dialog that creates a share link and lists its contents.
import { createCopyButton, h } from "../../components/dom.js";
import { formatCount } from "../../components/labels.js";
import { renderMessage } from "../../components/message.js";
import { startOptions } from "../../host.js";
import type { RedactedScene } from "../../worker/share.js";
import { engine } from "../engine.js";
import { encodeFragment } from "../link.js";
import { state } from "../state.js";
import { openDialog } from "./page-dom.js";

const TITLE = "Share a link";
const LOCAL_LINK_HINT =
  "On another machine, run `fieldlens ui` first, or append the part from # to the URL of any copy of this page.";

function formatLineCount(text: string): string {
  return formatCount(text.trimEnd().split("\n").length, "line");
}

function renderList(items: (string | false)[]): HTMLElement {
  return h(
    "ul",
    {},
    items.map((item) => item && h("li", {}, item)),
  );
}

function listIncluded({ scene: { live, manifest, previous }, schemas }: RedactedScene): (string | false)[] {
  return [
    live !== "" && `The live text, ${formatLineCount(live)}, with any ConfigMap data, variables and annotations in it`,
    manifest !== "" && `The manifest, ${formatLineCount(manifest)}`,
    previous !== "" && `The previous revision, ${formatLineCount(previous)}`,
    "The field manager and the other settings",
    ...schemas.map(({ name }) => `Schema: ${name}`),
  ];
}

function listOmitted({ hiddenCount, oversizedSchemaNames }: RedactedScene): (string | false)[] {
  return [
    hiddenCount > 0
      ? `${formatCount(hiddenCount, "Secret value")}, replaced by placeholders`
      : "Secret values (none were found)",
    state.steps.length > 1 && "The other steps of the history",
    state.scene.errorLog !== undefined && "The pasted error",
    state.scene.eventIndex !== undefined && "The other events of the watch stream",
    state.scene.dumpSelection !== undefined && "The objects of the dump that this result does not depend on",
    ...oversizedSchemaNames.map((name) => `Schema: ${name}, which is too large. The result may differ without it.`),
  ];
}

async function showLink(): Promise<void> {
  const redacted = await (await engine).redactScene(state.scene, state.schemas);
  // The path of a page that was opened on files is the access token for those files.
  const pageUrl = startOptions.files?.length ? `${location.origin}/` : location.href.replace(/#.*/, "");
  const link = pageUrl + (await encodeFragment({ ...redacted.scene, schemas: redacted.schemas }));
  const selectAll = (event: Event): void => (event.target as HTMLInputElement).select();
  const content = [
    h("p", {}, "Everything is in the link itself, after the #, which browsers send to no server."),
    h("h3", {}, "Anyone with the link can read"),
    renderList(listIncluded(redacted)),
    h("h3", {}, "Omitted"),
    renderList(listOmitted(redacted)),
    h("input", { class: "link", readonly: true, value: link, "aria-label": "Link", onfocus: selectAll }),
    ["127.0.0.1", "localhost"].includes(location.hostname) &&
      h("p", { class: "muted" }, renderMessage(LOCAL_LINK_HINT)),
  ];
  openDialog(TITLE, content, createCopyButton("Copy link", link, { class: "primary", autofocus: true }));
}

export function openShareDialog(): Promise<void> {
  return showLink().catch((error: Error) => {
    const explanation = h(
      "p",
      {},
      "No link was made. Secret values can be replaced only in a text that can be parsed.",
    );
    openDialog(TITLE, [explanation, h("p", { class: "notice danger" }, h("span", {}, renderMessage(error.message)))]);
  });
}
