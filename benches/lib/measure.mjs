// Timing and result tables. Timers alternate in short rounds, so that machine load affects them equally.

const ROUND_COUNT = 11;
const ROUND_MS = 40;

/** A timer that runs in this process: it calls `operation` `runCount` times and returns the elapsed milliseconds. */
export const createLocalTimer = (operation) => (runCount) => {
  const start = performance.now();
  for (let run = 0; run < runCount; run++) operation();
  return performance.now() - start;
};

/** The median milliseconds of one run, for each of `timers` by name. */
export async function measureTimers(timers, roundMs = ROUND_MS) {
  const measurements = [];
  for (const [name, time] of Object.entries(timers)) {
    // Calibration is also the warm-up, in which V8 replaces its baseline code.
    let runCount = 1;
    for (let totalMs = 0; totalMs < 5 * roundMs;) {
      const elapsedMs = await time(runCount);
      totalMs += elapsedMs;
      runCount = Math.max(1, Math.min(runCount * 4, Math.round((runCount * roundMs) / elapsedMs)));
    }
    measurements.push({ name, time, runCount, samples: [] });
  }
  for (let round = 0; round < ROUND_COUNT; round++) {
    for (const { time, runCount, samples } of measurements) samples.push((await time(runCount)) / runCount);
  }
  return Object.fromEntries(measurements.map(({ name, samples }) => [name, computeMedian(samples)]));
}

export const computeMedian = (samples) => samples.toSorted((a, b) => a - b)[samples.length >> 1];
export const formatNumber = (number) => String(Number(number.toPrecision(3)));
export const formatRatio = (number) => `${number.toFixed(1)}x`;

/** Prints rows of named cells as a Markdown table. */
export function printTable(title, rows) {
  const columns = Object.keys(rows[0]);
  const widths = columns.map((column) => Math.max(column.length, ...rows.map((row) => String(row[column]).length)));
  const formatRow = (cells) => `| ${cells.map((cell, index) => String(cell).padEnd(widths[index])).join(" | ")} |`;
  const lines = [columns, widths.map((width) => "-".repeat(width)), ...rows.map(Object.values)].map(formatRow);
  console.log(`\n${title}\n\n${lines.join("\n")}`);
}
