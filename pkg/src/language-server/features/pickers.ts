// Prompts for a file's target, and for a target's release, namespace and context.
import { listReleases } from "../../render/index.js";
import { toFileName } from "../files.js";
import { listContexts } from "../live/provider.js";
import type { Presenter } from "../presenter.js";
import type { CommandArgument, TargetOverrides } from "../protocol.js";
import type { Session } from "../session.js";
import type { TargetChecker } from "../targets/checker.js";
import { CommandError } from "./views.js";

interface IdentifiedChecker {
  id: string;
  checker: TargetChecker;
}

/** Returns the checker of `targetId`, or else of the active target of `uri`. */
export function findChecker(
  { targets }: Session,
  { uri = "", targetId }: CommandArgument,
): IdentifiedChecker | undefined {
  const id = targetId ?? targets.findActiveTarget(toFileName(uri))?.id ?? "";
  const checker = targets.checkersById.get(id);
  return checker && { id, checker };
}

export async function chooseTarget(
  session: Session,
  presenter: Presenter,
  { uri = "" }: CommandArgument,
): Promise<undefined> {
  await session.targets.ready;
  const candidates = session.targets.listTargets(toFileName(uri));
  if (candidates.length === 0) throw new CommandError("This file belongs to no Helm chart or Kustomize overlay.");
  if (!session.renderAccess) throw new CommandError("Turn on rendering first.");
  const choices = candidates.map(({ target }) => target.name);
  const name = await presenter.pickChoice({ prompt: "Select the target to check this file with", choices });
  const chosen = candidates.find(({ target }) => target.name === name);
  if (!chosen) return;
  // The file's other targets are deselected, so that their diagnostics do not appear beside this one's.
  const unrelatedIds = session.selections.targetIds.filter(
    (id) => !candidates.some((candidate) => candidate.id === id),
  );
  session.updateSelections({ targetIds: [chosen.id, ...unrelatedIds] });
}

/** A release determines the namespace too. */
export async function chooseRelease(
  session: Session,
  presenter: Presenter,
  argument: CommandArgument,
): Promise<undefined> {
  const { id, checker } = requireChecker(session, argument);
  const releases = await listReleases(checker.context.renderOptions);
  const choices = releases.map(({ name, namespace }) => `${name} (namespace ${namespace})`);
  const choice = await presenter.pickChoice({
    prompt: "Select or enter the Helm release",
    choices,
    allowsCustomValue: true,
  });
  if (!choice) return;
  const listed = releases[choices.indexOf(choice)];
  overrideTarget(session, id, listed ? { release: listed.name, namespace: listed.namespace } : { release: choice });
}

/** Sets the namespace of the file's target or, if it has none, of the file's own objects. */
export async function chooseNamespace(
  session: Session,
  presenter: Presenter,
  argument: CommandArgument,
): Promise<undefined> {
  const { uri = "" } = argument;
  const target = findChecker(session, argument);
  const { source, settings } = target?.checker.context ?? (await session.getAnalysis(uri)) ?? {};
  if (!settings) throw new CommandError("Open a YAML or JSON file first.");
  const choices = (await source?.listNamespaces(settings)) ?? [];
  const prompt = "Select or enter the namespace of objects that have none";
  const namespace = await presenter.pickChoice({ prompt, choices, allowsCustomValue: true });
  if (!namespace) return;
  if (target) overrideTarget(session, target.id, { namespace });
  if (!argument.targetId)
    session.updateSelections({ namespacesByUri: { ...session.selections.namespacesByUri, [uri]: namespace } });
}

export async function chooseContext(
  session: Session,
  presenter: Presenter,
  argument: CommandArgument,
): Promise<undefined> {
  const { id } = requireChecker(session, argument);
  const { access } = session.liveSources;
  if (!access) throw new CommandError("Turn on reading from a cluster first.");
  const prompt = "Select the context that fieldlens may read for this target. It never writes.";
  const context = await presenter.pickChoice({ prompt, choices: await listContexts(access.kubectl) });
  if (context) overrideTarget(session, id, { context });
}

function requireChecker(session: Session, argument: CommandArgument): IdentifiedChecker {
  const found = findChecker(session, argument);
  if (!found) throw new CommandError("Choose a target for this file first.");
  return found;
}

function overrideTarget(session: Session, id: string, overrides: TargetOverrides): void {
  const current = session.selections.overridesByTargetId;
  session.updateSelections({ overridesByTargetId: { ...current, [id]: { ...current[id], ...overrides } } });
}
