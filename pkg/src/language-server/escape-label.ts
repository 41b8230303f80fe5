/** Text for a label or a notification, where VS Code would turn `$(name)` into an icon and `[a](b)` into a link. */
export function escapeLabel(text: string): string {
  return text.replace(/(?<=[$\]])\(/g, "\u200b(").replace(/\p{Cc}+/gu, " ");
}
