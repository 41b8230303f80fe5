// Publishes, for each file, the diagnostics of its own analysis together with those of the targets that read it.
import type { Connection, Diagnostic } from "vscode-languageserver";
import type { Analysis } from "./analysis.js";
import { createDocumentDiagnostics } from "./features/diagnostics.js";
import { createTargetDiagnostics, isSourceCurrent } from "./features/target-diagnostics.js";
import { toFileName, toUri } from "./files.js";
import type { Session } from "./session.js";

export class DiagnosticPublisher {
  private readonly ownByUri = new Map<string, { version: number; diagnostics: Diagnostic[] }>();
  /** The files that had diagnostics from a target when they were last published. */
  private readonly filesWithTargetDiagnostics = new Set<string>();

  constructor(
    private readonly connection: Connection,
    private readonly getSession: () => Session,
  ) {}

  publishAnalysis(analysis: Analysis): void {
    this.ownByUri.set(analysis.uri, { version: analysis.version, diagnostics: createDocumentDiagnostics(analysis) });
    this.publish(analysis.uri);
  }

  closeDocument(uri: string): void {
    this.ownByUri.delete(uri);
    this.publish(uri);
  }

  publishTargets(): void {
    const session = this.getSession();
    const checkers = [...session.targets.checkersById.values()];
    const fileNames = checkers.flatMap((checker) => [...createTargetDiagnostics(checker).keys()]);
    for (const fileName of new Set([...this.filesWithTargetDiagnostics, ...fileNames])) {
      this.publish(session.findDocument(fileName)?.uri ?? toUri(fileName));
    }
  }

  private publish(uri: string): void {
    const { version, diagnostics: own = [] } = this.ownByUri.get(uri) ?? {};
    const fromTargets = this.collectTargetDiagnostics(toFileName(uri) ?? "");
    // A target knows how the file is deployed, so its diagnostic replaces the file's own for the same rule and line.
    const getKey = ({ code, range }: Diagnostic): string => `${code} ${range.start.line}`;
    const replacedKeys = new Set(fromTargets.map(getKey));
    const kept = fromTargets.length > 0 ? own.filter((diagnostic) => !replacedKeys.has(getKey(diagnostic))) : own;
    const diagnostics = [...kept, ...fromTargets];
    void this.connection.sendDiagnostics({ uri, version, diagnostics });
  }

  /** The ranges of a target's diagnostics are those of the saved file, so an edited document gets none. */
  private collectTargetDiagnostics(fileName: string): Diagnostic[] {
    const session = this.getSession();
    const diagnostics = [...session.targets.checkersById.values()].flatMap((checker) => {
      const forFile = createTargetDiagnostics(checker).get(fileName);
      return forFile && isSourceCurrent(checker, fileName, session.findDocument(fileName)) ? forFile : [];
    });
    if (diagnostics.length > 0) this.filesWithTargetDiagnostics.add(fileName);
    else this.filesWithTargetDiagnostics.delete(fileName);
    return diagnostics;
  }
}
