// The tree view that lists the objects of each checked target by verdict.
import type { Verdict } from "fieldlens";
import {
  commands,
  Disposable,
  EventEmitter,
  Range,
  ThemeColor,
  ThemeIcon,
  type TreeItem,
  TreeItemCollapsibleState,
  Uri,
  window,
} from "vscode";
import type { CommandArgument, TargetSummary } from "../../pkg/src/language-server/protocol.js";

const ERROR_ICON = new ThemeIcon("error", new ThemeColor("problemsErrorIcon.foreground"));
const WARNING_ICON = new ThemeIcon("warning", new ThemeColor("problemsWarningIcon.foreground"));

/** Worst first. */
const VERDICT_GROUPS: Record<Verdict, { label: string; icon: ThemeIcon; isCollapsed?: true }> = {
  error: { label: "Invalid input", icon: ERROR_ICON },
  unknown: { label: "Unknown", icon: new ThemeIcon("question") },
  refused: { label: "Rejected", icon: ERROR_ICON },
  conflict: { label: "Conflict", icon: ERROR_ICON },
  prune: { label: "Pruned", icon: new ThemeIcon("trash", new ThemeColor("problemsWarningIcon.foreground")) },
  recreate: { label: "Recreated", icon: WARNING_ICON },
  delete: { label: "Loses values", icon: WARNING_ICON },
  change: { label: "Changed", icon: new ThemeIcon("diff-modified") },
  create: { label: "Created", icon: new ThemeIcon("diff-added") },
  ownership: { label: "Ownership changes", icon: new ThemeIcon("account"), isCollapsed: true },
  unchanged: { label: "Unchanged", icon: new ThemeIcon("check"), isCollapsed: true },
  skipped: { label: "Skipped", icon: new ThemeIcon("circle-slash"), isCollapsed: true },
};

/** VS Code passes the node to its inline command, so a node is also that command's argument. */
interface TreeNode extends CommandArgument {
  getItem(): TreeItem;
  getChildren(): TreeNode[];
}

export class TargetTree implements Disposable {
  private targets: TargetSummary[] = [];
  private readonly changes = new EventEmitter<void>();
  private readonly view = window.createTreeView<TreeNode>("fieldlens.targets", {
    treeDataProvider: {
      onDidChangeTreeData: this.changes.event,
      getTreeItem: (node) => node.getItem(),
      getChildren: (node) => node?.getChildren() ?? this.targets.map(createTargetNode),
    },
  });

  setTargets(targets: TargetSummary[]): void {
    if (JSON.stringify(targets) === JSON.stringify(this.targets)) return;
    this.targets = targets;
    this.changes.fire();
    void commands.executeCommand("setContext", "fieldlens.hasTargets", targets.length > 0);
  }

  dispose(): void {
    Disposable.from(this.view, this.changes).dispose();
  }
}

function createTargetNode({ id, name, status, objects }: TargetSummary): TreeNode {
  const groups = Object.entries(VERDICT_GROUPS).flatMap(([verdict, { label, icon, isCollapsed }]): TreeNode[] => {
    const members = objects.filter((object) => object.verdict === verdict);
    const collapsibleState = isCollapsed ? TreeItemCollapsibleState.Collapsed : TreeItemCollapsibleState.Expanded;
    const item = {
      id: `${id} ${verdict}`,
      label,
      description: String(members.length),
      iconPath: icon,
      collapsibleState,
    };
    return members.length > 0
      ? [{ getItem: () => item, getChildren: () => members.map((it) => createObjectNode(id, it)) }]
      : [];
  });
  const item = {
    id,
    label: name,
    description: status,
    tooltip: `${name}: ${status}`,
    collapsibleState: TreeItemCollapsibleState.Expanded,
  };
  return { getItem: () => item, getChildren: () => groups };
}

function createObjectNode(
  targetId: string,
  { key, label, summary, location }: TargetSummary["objects"][number],
): TreeNode {
  const { line, character } = location.range.start;
  const openArguments = [Uri.parse(location.uri), { selection: new Range(line, character, line, character) }];
  const item: TreeItem = {
    label,
    description: summary,
    // Screen readers announce the tooltip instead of the label.
    tooltip: `${label}: ${summary}`,
    contextValue: "object",
    command: { title: "Open Source", command: "vscode.open", arguments: openArguments },
  };
  return { targetId, objectKey: key, getItem: () => item, getChildren: () => [] };
}
