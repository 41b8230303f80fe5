import type { LiveObject, LiveSource } from "../live/source.js";

const UNITS: [Intl.RelativeTimeFormatUnit, seconds: number][] = [
  ["day", 86_400],
  ["hour", 3600],
  ["minute", 60],
];

/** Returns a sentence such as "Read from dev 12 seconds ago." for the oldest of `objects`, or "" if there is none. */
export function formatAge(source: LiveSource | undefined, objects: readonly LiveObject[]): string {
  if (!source || objects.length === 0) return "";
  const oldestTime = objects.reduce((time, { readTime }) => Math.min(time, readTime), Date.now());
  const seconds = (Date.now() - oldestTime) / 1000;
  const [unit, unitSeconds] = UNITS.find(([, length]) => seconds >= length) ?? ["second", 1];
  const age = new Intl.RelativeTimeFormat("en").format(-Math.floor(seconds / unitSeconds), unit);
  return source.context ? `Read from ${source.context} ${age}.` : `The snapshot was saved ${age}.`;
}
