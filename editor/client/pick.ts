import { type QuickPickItem, window } from "vscode";
import { escapeLabel } from "../../pkg/src/language-server/escape-label.js";
import type { PickRequest } from "../../pkg/src/language-server/protocol.js";

interface ChoiceItem extends QuickPickItem {
  choice: string;
}

/** Returns the selected or entered value, or null if the picker was dismissed. */
export function pickChoice({ prompt, choices, allowsCustomValue }: PickRequest): Promise<string | null> {
  const toItem = (choice: string): ChoiceItem => ({ label: escapeLabel(choice), choice });
  const picker = window.createQuickPick<ChoiceItem>();
  picker.placeholder = prompt;
  picker.items = choices.map(toItem);
  if (allowsCustomValue) {
    picker.onDidChangeValue((value) => {
      picker.items = [...new Set([...choices, value.trim()])].filter(Boolean).map(toItem);
    });
  }
  picker.show();
  return new Promise<string | null>((resolve) => {
    picker.onDidAccept(() => resolve(picker.selectedItems[0]?.choice ?? null));
    picker.onDidHide(() => resolve(null));
  }).finally(() => picker.dispose());
}
