import { WidgetType } from "@codemirror/view";

/** An element inside an editor's text. CodeMirror reuses the element of a widget with an equal `key`. */
export class KeyedWidget extends WidgetType {
  constructor(
    readonly key: string,
    readonly toDOM: () => HTMLElement,
  ) {
    super();
  }

  override eq(other: KeyedWidget): boolean {
    return other.key === this.key;
  }
}
