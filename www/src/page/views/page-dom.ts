// DOM helpers that depend on index.html or on the page's state.
import { type Attributes, type Child, createButton, h, renderChildren } from "../../components/dom.js";
import { showError } from "../actions.js";

export function getElement<Element extends HTMLElement = HTMLElement>(id: string): Element {
  return document.getElementById(id) as Element;
}

/** Creates a button that changes the scene. It ignores the second click of a double click, and shows a failure. */
export function createActionButton(label: Child, action: () => unknown, attributes?: Attributes): HTMLElement {
  const handleClick = async (event: Event): Promise<void> => {
    try {
      if ((event as MouseEvent).detail <= 1) await action();
    } catch (error) {
      showError(error);
    }
  };
  return createButton(label, handleClick, attributes);
}

export function closeDialog(): void {
  getElement<HTMLDialogElement>("dialog").close();
}

export function openDialog(title: string, content: Child, actions?: Child): void {
  const dialog = getElement<HTMLDialogElement>("dialog");
  const footer = h("div", { class: "actions" }, actions, createButton("Close", closeDialog));
  renderChildren(dialog, [h("h2", { id: "dialog-title" }, title), content, footer]);
  if (!dialog.open) dialog.showModal();
}
