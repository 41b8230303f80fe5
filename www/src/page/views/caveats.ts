import type { Caveat } from "fieldlens";
import { type Child, createButton } from "../../components/dom.js";
import { renderCaveats } from "../../components/sections.js";
import { pickFiles } from "../files.js";

/** Renders `caveats`, with a button beside those that a CRD resolves. */
export function renderCaveatsWithActions(caveats: Caveat[]): Child {
  return renderCaveats(
    caveats,
    ({ code }) => code === "guessed-schema" && createButton("Load CRD…", () => pickFiles("schema"), { class: "small" }),
  );
}
