// The headline of a result, and input errors.
import type { Diff, InputError, Verdict } from "fieldlens";
import { h } from "./dom.js";
import { type FindingContext, renderLineLink } from "./findings.js";
import { type Tone, VERDICT_STYLES } from "./labels.js";
import { renderMessage } from "./message.js";

export interface Headline {
  tone: Tone;
  icon: string;
  message: string;
  hint?: string;
}

/** The notes at the end of `summary` become the hint. */
export function createHeadline({ verdict, summary, notes }: Pick<Diff, "verdict" | "summary" | "notes">): Headline {
  const { tone, icon } = VERDICT_STYLES[verdict];
  const hint = notes.join(" ");
  return { tone, icon, message: summary.slice(0, summary.length - hint.length).trimEnd(), hint };
}

export function renderHeadline({ tone, icon, message, hint }: Headline): HTMLElement {
  return h(
    "div",
    { class: `verdict ${tone}` },
    h("span", { class: "sign", "aria-hidden": "true" }, icon),
    h("div", {}, h("p", {}, renderMessage(message)), hint && h("p", { class: "hint" }, renderMessage(hint))),
  );
}

export function renderVerdictTag(verdict: Verdict, title?: string): HTMLElement {
  const { tone, label } = VERDICT_STYLES[verdict];
  return h("span", { class: `tag ${tone}`, title }, label);
}

export function renderInputError({ input, message, range }: InputError, context: FindingContext): HTMLElement {
  const link = renderLineLink(input, range, context);
  return h("div", { class: "notice danger" }, h("p", {}, renderMessage(message)), " ", link);
}
