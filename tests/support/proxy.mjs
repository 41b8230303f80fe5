// A loopback proxy in front of a test cluster, which can delay requests and inject error responses.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Agent, request as httpsRequest } from "node:https";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createTempDirectory } from "./cli.mjs";

const REASONS = { 401: "Unauthorized", 403: "Forbidden", 500: "InternalError", 503: "ServiceUnavailable" };

/**
 * Starts a proxy for `cluster`, which the caller stops. kubectl uses it with `env`. Each request waits for `delayMs`,
 * and is recorded in `requests`. If `intercept(url)` returns `{ code, message }`, that error is the response.
 */
export async function startProxy(cluster, { delayMs = 0, intercept = () => undefined } = {}) {
  const { clusters, users } = JSON.parse(cluster.kubectl(["config", "view", "--raw", "-o", "json"]));
  const target = clusters[0].cluster;
  const agent = new Agent({ keepAlive: true, ca: readFileSync(target["certificate-authority"]) });
  const requests = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, target.server);
    requests.push({ method: request.method, url });
    await sleep(delayMs);
    const failure = intercept(url);
    if (failure) {
      const status = { apiVersion: "v1", kind: "Status", status: "Failure", reason: REASONS[failure.code], ...failure };
      response.writeHead(failure.code, { "content-type": "application/json" }).end(JSON.stringify(status));
      return;
    }
    const headers = { ...request.headers, host: url.host, authorization: `Bearer ${users[0].user.token}` };
    const upstream = httpsRequest(
      target.server + request.url,
      { method: request.method, headers, agent },
      (upstreamResponse) =>
        upstreamResponse.pipe(response.writeHead(upstreamResponse.statusCode, upstreamResponse.headers)),
    );
    request.pipe(upstream.on("error", () => response.destroy()));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "proxy", cluster: { server: `http://127.0.0.1:${server.address().port}` } }],
    contexts: [{ name: "proxy", context: { cluster: "proxy" } }],
    "current-context": "proxy",
  };
  const directory = createTempDirectory({ kubeconfig });
  const env = { ...cluster.env, KUBECONFIG: join(directory, "kubeconfig"), KUBECACHEDIR: join(directory, "cache") };
  const stop = () => {
    server.close().closeAllConnections();
    agent.destroy();
  };
  return { env, requests, stop };
}
