// Reads a watch stream into the events that the timeline displays.
import { type HistoryEvent, type SchemaOptions, startHistory } from "fieldlens";
import type { Timeline } from "../model/prediction.js";
import { computeDiffLines, readChunks } from "./text.js";

/** Only the latest events are kept, since each holds a whole revision. */
const MAX_EVENT_COUNT = 500;

export async function readTimeline(file: File, options: SchemaOptions): Promise<Timeline> {
  const history = startHistory({ ...options, revisions: true });
  let latestEvents: HistoryEvent[] = [];
  let eventCount = 0;
  const addEvents = (events: HistoryEvent[]): void => {
    latestEvents = [...latestEvents, ...events].slice(-MAX_EVENT_COUNT);
    eventCount += events.length;
  };
  for await (const chunk of readChunks(file)) addEvents(history.add(chunk));
  const { events, summary, contentions } = history.finish();
  addEvents(events);
  return {
    events: latestEvents.map(({ preview, ...event }) => ({
      ...event,
      diffLines: preview ? computeDiffLines(preview) : [],
    })),
    eventCount,
    summary,
    contentions,
  };
}
