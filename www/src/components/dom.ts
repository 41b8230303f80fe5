// Element construction. Strings only become text nodes, so user input is never parsed as HTML.

export type Child = Node | string | false | undefined | Child[];
export type Attributes = Record<string, string | number | boolean | undefined | ((event: Event) => unknown)>;

const COPY_FEEDBACK_MS = 2000;
const MIN_NEXT_PAGE_SIZE = 100;

function flattenChildren(children: Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flattenChildren(child) : child ? [child] : []));
}

/** Creates an element. A function under `onclick` listens for `click`. False and undefined attributes are omitted. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice("on".length), value);
    else if (value === undefined || value === false) continue;
    else if (name === "style") element.style.cssText = String(value);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...flattenChildren(children));
  return element;
}

export function createButton(label: Child, onclick: (event: Event) => unknown, attributes?: Attributes): HTMLElement {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

/** Replaces the children of `parent`. Focus returns to the element with the same `data-key`, or else to `fallback`. */
export function renderChildren(parent: HTMLElement, children: Child, fallback?: HTMLElement): void {
  const focused = parent.querySelector<HTMLElement>(":focus");
  const nodes = flattenChildren([children]).map((node) => (typeof node === "string" ? new Text(node) : node));
  for (const oldNode of [...parent.childNodes]) if (!nodes.includes(oldNode)) oldNode.remove();
  for (const [index, node] of nodes.entries()) {
    if (parent.childNodes[index] !== node) parent.insertBefore(node, parent.childNodes[index] ?? null);
  }
  if (!focused || focused.matches(":focus")) return;
  const { key } = focused.dataset;
  const successor = key === undefined ? null : parent.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`);
  (successor ?? fallback)?.focus({ preventScroll: true });
}

/** Renders `pageSize` of `items` from `startIndex`, and a button that renders the next page. */
export function renderPaged<Item>(
  items: Item[],
  pageSize: number,
  renderItem: (item: Item, index: number) => Child,
  startIndex = 0,
): Child[] {
  const endIndex = startIndex + pageSize;
  const remainingCount = items.length - endIndex;
  const showNextPage = (): void => {
    const nodes = flattenChildren(renderPaged(items, Math.max(pageSize, MIN_NEXT_PAGE_SIZE), renderItem, endIndex));
    moreItem.replaceWith(...nodes);
    if (nodes[0] instanceof HTMLElement) Object.assign(nodes[0], { tabIndex: -1 }).focus({ preventScroll: true });
  };
  const moreButton = createButton(`Show more (${remainingCount} left)`, showNextPage, { class: "quiet" });
  const moreItem = h("li", { class: "more" }, moreButton);
  const page = items.slice(startIndex, endIndex).map((item, index) => renderItem(item, startIndex + index));
  return [page, remainingCount > 0 && moreItem];
}

export function createCopyButton(label: string, text: string, attributes?: Attributes): HTMLElement {
  const copyText = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Select it to copy";
    }
    setTimeout(() => button.replaceChildren(label), COPY_FEEDBACK_MS);
  };
  const button = createButton(label, copyText, { "aria-live": "polite", ...attributes });
  return button;
}

export function renderCommand(command: string): HTMLElement {
  // Each word is an inline block, so that no line breaks inside a --flag.
  const words = command.split(/( )/).map((word) => (word === " " ? word : h("span", {}, word)));
  return h("div", { class: "command" }, h("code", {}, words), createCopyButton("Copy", command, { class: "small" }));
}
