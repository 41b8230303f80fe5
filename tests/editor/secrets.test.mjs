import assert from "node:assert/strict";
import { test } from "node:test";
import { CANARY_PATTERN, generateCorruptedPairs } from "../support/secrets.mjs";
import { startTestServer } from "./fixtures.mjs";

test("property: no response contains a canary, however the text is cut, joined or mis-indented", async (t) => {
  const pairs = [...generateCorruptedPairs(25)];
  const server = await startTestServer(t, { live: [pairs[0].intactLive], initializationOptions: { richClient: true } });
  for (const [index, { live, manifest, description }] of pairs.entries()) {
    for (const [side, text] of Object.entries({ live, manifest })) {
      const file = await server.openDocument(`${side}-${index}.yaml`, text);
      const hovers = text.split("\n").map((_, line) => file.sendRequest("hover", { position: { line, character: 4 } }));
      const requests = [
        ...hovers,
        file.sendRequest("codeLens"),
        file.runCommand("preview"),
        file.runCommand("visualise"),
      ];
      const responses = await Promise.all(requests.map((request) => request.catch(({ message }) => message)));
      assert.doesNotMatch(
        JSON.stringify([file.getDiagnostics(), responses, server.messages]),
        CANARY_PATTERN,
        description,
      );
      await file.close();
    }
  }
});
