// The audit of a dump.
import type { AuditCode, AuditTopic, Usage } from "fieldlens";
import { type Child, createButton, h, renderPaged } from "../../components/dom.js";
import { formatBytes, formatCount } from "../../components/labels.js";
import { renderMessage } from "../../components/message.js";
import { renderSection } from "../../components/sections.js";
import type { Dump } from "../../model/prediction.js";

function renderUsageChart(title: string, usages: Usage[]): HTMLElement {
  const maxBytes = usages[0]?.bytes ?? 1;
  const renderRow = ({ name, bytes }: Usage): HTMLElement => {
    const bar = h("span", {}, h("i", { style: `width: ${(100 * bytes) / maxBytes}%` }));
    return h("li", {}, h("span", { title: name }, name), bar, h("span", { class: "muted" }, formatBytes(bytes)));
  };
  return renderSection(title, h("ul", { class: "usage" }, renderPaged(usages, 5, renderRow)));
}

function renderErrors({ errors }: Dump["audit"]): Child {
  const items = renderPaged(errors, 3, ({ message }) => h("li", {}, renderMessage(message)));
  const title = `${formatCount(errors.length, "document")} could not be read`;
  return errors.length > 0 && renderSection(title, h("ul", { class: "losses toned danger" }, items));
}

/** Each topic is a toggle that filters the object list. */
export function renderAudit(
  audit: Dump["audit"],
  selectedCode: AuditCode | undefined,
  onToggle: (code: AuditCode) => void,
): Child {
  const renderTopic = ({ code, title, objects }: AuditTopic): HTMLElement => {
    const label = [renderMessage(title), " ", h("b", {}, objects.toLocaleString("en"))];
    const attributes = { class: "small", "data-key": code, "aria-pressed": String(code === selectedCode) };
    return createButton(label, () => onToggle(code), attributes);
  };
  const { topics, managedFieldsBytes, bytes } = audit;
  const advice = topics.find(({ code }) => code === selectedCode)?.advice;
  const percent = Math.round((100 * managedFieldsBytes) / Math.max(bytes, 1));
  return [
    h("h2", {}, "Audit"),
    h(
      "p",
      { class: "muted" },
      `managedFields take ${formatBytes(managedFieldsBytes)} of ${formatBytes(bytes)} (${percent}%).`,
    ),
    topics.length > 0 ? h("div", { class: "chips" }, topics.map(renderTopic)) : h("p", {}, "No findings."),
    advice && h("p", {}, renderMessage(advice)),
    renderErrors(audit),
    renderUsageChart("By manager", audit.byManager),
    renderUsageChart("By kind", audit.byKind),
  ];
}
