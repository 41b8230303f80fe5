// A project of a user's own, in a directory outside the checkout.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

const OWNED_BY_HELM = { manager: "helm", operation: "Apply", apiVersion: "v1", fieldsType: "FieldsV1" };
const settings = (metadata, mode) =>
  JSON.stringify({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings", ...metadata }, data: { mode } });

export const LIVE = settings({ managedFields: [{ ...OWNED_BY_HELM, fieldsV1: { "f:data": { "f:mode": {} } } }] }, "a");
export const DESIRED = settings({}, "b");
export const CONFLICT = 'Apply failed with 1 conflict: conflict with "helm": .data.mode';

/** JavaScript that calls `apply` and evaluates to `CONFLICT`. */
export const CALL = `apply(${JSON.stringify(LIVE)}, ${JSON.stringify(DESIRED)}, { manager: "me" }).message`;

// `npm run` passes its settings down, and they would point a nested npm back at the checkout.
const userEnv = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(config_local_prefix|package|lifecycle)|NODE_TEST)/.test(name),
  ),
);

export function createConsumer() {
  const directory = mkdtempSync(join(tmpdir(), "fieldlens-consumer-"));
  return {
    directory,
    remove: () => rmSync(directory, { recursive: true, force: true }),

    write(files) {
      for (const [name, content] of Object.entries(files)) {
        mkdirSync(dirname(join(directory, name)), { recursive: true });
        writeFileSync(join(directory, name), typeof content === "string" ? content : JSON.stringify(content));
      }
    },

    /** A program's output, trimmed. Any exit code but `status` throws. */
    run(program, args, { status = 0, env, ...options } = {}) {
      const result = spawnSync(program, args, {
        cwd: directory,
        encoding: "utf8",
        env: { ...userEnv, ...env },
        ...options,
      });
      if (result.status === status) return result.stdout.trim();
      throw new Error(`${program} ${args.join(" ")} exited ${result.status}:\n${result.stdout}${result.stderr}`);
    },
  };
}
