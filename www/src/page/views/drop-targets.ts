// A single file that is dropped on a pane goes to that pane. Other files go where their content belongs.
import type { Pane } from "../../model/scene.js";
import { openFiles } from "../files.js";

function findDropTarget({ target }: DragEvent): HTMLElement | undefined {
  return (target as Element).closest?.<HTMLElement>("[data-pane]") ?? undefined;
}

function highlightDropTarget(target?: HTMLElement): void {
  for (const pane of document.querySelectorAll("[data-pane]")) pane.classList.toggle("drop-target", pane === target);
}

function addFileListener(type: "dragover" | "drop", handleEvent: (event: DragEvent) => void): void {
  const listener = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // The editors would insert the file at the pointer.
    event.preventDefault();
    event.stopPropagation();
    handleEvent(event);
  };
  document.addEventListener(type, listener, { capture: true });
}

export function mountDropTargets(): void {
  addFileListener("dragover", (event) => highlightDropTarget(findDropTarget(event)));
  document.addEventListener("dragleave", () => highlightDropTarget());
  addFileListener("drop", (event) => {
    highlightDropTarget();
    const files = [...(event.dataTransfer?.files ?? [])];
    void openFiles(files, files.length === 1 ? (findDropTarget(event)?.dataset.pane as Pane | undefined) : undefined);
  });
}
