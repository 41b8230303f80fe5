// The Go program in benches/peer, built on demand and driven over its standard input.
import { spawn, spawnSync } from "node:child_process";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

const sourceDirectory = fileURLToPath(new URL("../peer", import.meta.url));

/** Starts the program in `directory`, which is relative to benches/peer. Returns undefined where Go is absent. */
export function startPeer(directory = "") {
  const program = fileURLToPath(new URL(`../../target/bench-peer${directory}`, import.meta.url));
  const buildResult = spawnSync("go", ["build", "-o", program, `./${directory}`], {
    cwd: sourceDirectory,
    stdio: "inherit",
  });
  if (buildResult.error?.code === "ENOENT") {
    console.log("Go is not installed, so the comparison with the upstream library is skipped.");
    return undefined;
  }
  if (buildResult.status !== 0) throw new Error("the Go peer does not build");
  const child = spawn(program, { stdio: ["pipe", "pipe", "inherit"] });
  const responses = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const sendRequest = async (request) => {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    return JSON.parse((await responses.next()).value);
  };
  return {
    send: sendRequest,
    load: (live, desired) => sendRequest({ live, desired }),
    time: (runs) => sendRequest({ runs }),
    stop: () => child.stdin.end(),
  };
}
