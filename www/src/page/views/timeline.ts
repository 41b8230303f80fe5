// A watch stream as a table: a column for each event, and a lane for each field manager.
import type { Contention } from "fieldlens";
import { type Child, createButton, h, renderChildren, renderPaged } from "../../components/dom.js";
import { formatCount } from "../../components/labels.js";
import type { ManagerPalette } from "../../components/manager-palette.js";
import { renderMessage, toPlainText } from "../../components/message.js";
import type { Timeline, TimelineEvent } from "../../model/prediction.js";
import { selectEvent } from "../actions.js";
import { getActiveTimeline, state, watchState } from "../state.js";
import { getElement } from "./page-dom.js";

const UNKNOWN_LANE = "not attributed";
const MAX_MARKER_VALUE_LENGTH = 10;
const ARROW_STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function getLanes({ writers }: TimelineEvent): string[] {
  return writers.length > 0 ? writers : [UNKNOWN_LANE];
}

/** Labels an event with the value that `lane` wrote to a contended or single field, or else with its size. */
function formatMarker({ type, object, changes }: TimelineEvent, lane: string, contentions: Contention[]): string {
  if (type !== "modified") return type;
  const ownChanges = changes.filter(({ writer }) => (writer ?? UNKNOWN_LANE) === lane);
  const contended = ownChanges.find((change) =>
    contentions.some((contention) => contention.object.key === object.key && contention.path === change.path),
  );
  const value = (contended ?? (ownChanges.length === 1 ? ownChanges[0] : undefined))?.after;
  return value && value.length <= MAX_MARKER_VALUE_LENGTH ? `→ ${value}` : formatCount(ownChanges.length, "field");
}

function renderTable({ events, contentions }: Timeline, palette: ManagerPalette): HTMLElement {
  const renderLane = (lane: string): HTMLElement => {
    const colorClass = lane === UNKNOWN_LANE ? "neutral" : palette.getColorClass(lane);
    const renderCell = (event: TimelineEvent, index: number): HTMLElement => {
      const attributes = { class: `event ${colorClass}`, "data-event": index, title: toPlainText(event.summary) };
      const isInLane = getLanes(event).includes(lane);
      return h(
        "td",
        {},
        isInLane && createButton(formatMarker(event, lane, contentions), () => selectEvent(index), attributes),
      );
    };
    const heading = h("th", { scope: "row" }, h("span", { class: `chip ${colorClass}`, title: lane }, lane));
    return h("tr", {}, heading, events.map(renderCell));
  };
  const times = events.map(({ time, index }) =>
    h("th", { scope: "col", title: time }, time?.slice(11, 19) ?? `#${index + 1}`),
  );
  const lanes = [...new Set(events.flatMap(getLanes))].sort(
    (a, b) => Number(a === UNKNOWN_LANE) - Number(b === UNKNOWN_LANE),
  );
  const header = h("tr", {}, h("th", { scope: "col" }, "Time (UTC)"), times);
  return h("table", {}, h("thead", {}, header), h("tbody", {}, lanes.map(renderLane)));
}

function renderContentions({ contentions, summary }: Timeline): Child {
  const renderContention = ({ message, advice }: Contention): HTMLElement => {
    const adviceItems = advice.map((text) => h("li", {}, renderMessage(text)));
    return h(
      "li",
      {},
      h("p", { class: "notice danger" }, h("span", {}, renderMessage(message))),
      h("ul", { class: "advice" }, adviceItems),
    );
  };
  return [
    h("h2", {}, "Repeated overwrites"),
    contentions.length > 0
      ? h("ul", { class: "contentions" }, renderPaged(contentions, 3, renderContention))
      : h("p", { class: "muted" }, renderMessage(summary)),
  ];
}

export function mountTimeline(palette: ManagerPalette): void {
  const findMarker = (index: number | undefined): HTMLElement | null => lanes.querySelector(`[data-event="${index}"]`);
  const moveSelection = (event: Event): void => {
    const step = ARROW_STEPS[(event as KeyboardEvent).key];
    const marker = step && findMarker((state.scene.eventIndex ?? 0) + step);
    if (!marker) return;
    event.preventDefault();
    marker.focus();
    marker.click();
  };
  const lanes = h("div", { class: "lanes", onkeydown: moveSelection });
  const eventCount = h("p", { class: "muted" });
  const panel = h("div", { class: "side-panel", tabindex: 0 });
  const header = h("div", { class: "pane-head" }, h("h2", {}, "Timeline"), eventCount);
  renderChildren(getElement("timeline"), [h("div", { class: "listing" }, header, lanes), panel]);

  const highlightSelection = (): void => {
    for (const marker of lanes.querySelectorAll<HTMLElement>("[data-event]")) {
      const isSelected = marker.dataset.event === String(state.scene.eventIndex);
      Object.assign(marker, { ariaPressed: String(isSelected), tabIndex: isSelected ? 0 : -1 });
    }
  };
  // The palette is reset when the revision of another object is displayed.
  watchState(
    () => [getActiveTimeline(), getActiveTimeline() && state.currentObject?.object.key],
    () => {
      const timeline = getActiveTimeline();
      getElement("timeline").hidden = !timeline;
      renderChildren(lanes, timeline && renderTable(timeline, palette));
      renderChildren(panel, timeline && renderContentions(timeline));
      if (!timeline) return;
      const prefix = timeline.events.length < timeline.eventCount ? `The last ${timeline.events.length} of ` : "";
      eventCount.textContent = `${prefix}${formatCount(timeline.eventCount, "event")}. Select one to see that revision.`;
      highlightSelection();
      const markerLeft = findMarker(state.scene.eventIndex)?.parentElement?.offsetLeft ?? 0;
      lanes.scrollLeft = markerLeft - lanes.clientWidth * 0.6;
    },
  );
  watchState(() => [state.scene.eventIndex], highlightSelection);
}
