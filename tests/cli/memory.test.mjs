import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { test } from "node:test";
import { CLI } from "../support/cli.mjs";
import { createScaledDeployment, formatListItem } from "../support/objects.mjs";

const DUMP_BYTES = 340e6;
const MAX_MEMORY_BYTES = 300e6;
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

const env = Array.from({ length: 20 }, (_, index) => ({
  name: `SETTING_${index}`,
  value: "value ".repeat(120).replaceAll(" ", "-"),
}));
const item = Buffer.from(formatListItem(createScaledDeployment({ container: { env } })));
const count = Math.ceil(DUMP_BYTES / item.length);

function* generateDump() {
  yield "apiVersion: v1\nitems:\n";
  for (let index = 0; index < count; index++) yield item;
  yield "kind: List\n";
}

for (const [command, expectedTail] of [
  ["blame", /scale\) +│ +replicas: 5[\s\S]*│ kind: List\n$/],
  ["audit", new RegExp(`^${count.toLocaleString("en")} objects`)],
]) {
  test(`${command} reads a List that is larger than its peak memory`, async () => {
    const child = spawn(process.execPath, ["--import", REPORT_PEAK, CLI, command]);
    let tail = Buffer.alloc(0);
    child.stdout.on("data", (chunk) => {
      tail = Buffer.concat([tail, chunk]).subarray(-2 * item.length);
    });
    const [stderr, [status]] = await Promise.all([
      text(child.stderr),
      once(child, "close"),
      pipeline(generateDump(), child.stdin),
    ]);
    assert.equal(status, 0, stderr);
    assert.match(tail.toString(), expectedTail);
    assert.ok(Number(stderr) * 1024 < MAX_MEMORY_BYTES, `peak memory was ${stderr} KiB`);
  });
}
