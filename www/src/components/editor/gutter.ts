// The ownership gutter: the owners of each line.
import { type Extension, type Range, RangeSet, type Text } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter } from "@codemirror/view";
import type { Blame } from "fieldlens";
import { h } from "../dom.js";
import type { ManagerPalette } from "../manager-palette.js";
import { createLayer } from "./layer.js";

/** In a run of lines with the same owners, the labels are repeated after this many lines. */
const LABEL_INTERVAL = 12;
const FAINT_LINE = Decoration.line({ class: "faint" });

interface GutterCell {
  label: string;
  className: string;
}

class OwnersMarker extends GutterMarker {
  readonly #key: string;

  constructor(
    readonly cells: GutterCell[],
    readonly showsLabels: boolean,
  ) {
    super();
    this.#key = JSON.stringify([cells, showsLabels]);
  }

  override eq(other: OwnersMarker): boolean {
    return other.#key === this.#key;
  }

  override toDOM(): HTMLElement {
    const renderCell = ({ label, className }: GutterCell): HTMLElement => {
      const style = `flex-grow: ${Math.min(label.length, 16) + 4}`;
      return h("span", { class: `owner ${className}`, title: label, style }, this.showsLabels && label);
    };
    return h("div", { class: "owners" }, this.cells.map(renderCell));
  }
}

const markerLayer = createLayer<GutterMarker>();
const shadingLayer = createLayer<Decoration>((field) => EditorView.decorations.from(field));

export const ownersGutter: Extension = [
  markerLayer.field,
  shadingLayer.field,
  gutter({ class: "owners-gutter", markers: (view) => view.state.field(markerLayer.field) }),
];

/** Yields the labels of each line's owners, or undefined for a line that holds no tracked value. */
function* iterateLineOwners(blame: Blame | undefined, doc: Text): Generator<[number, string[] | undefined]> {
  for (const { lines, managers } of blame?.objects ?? []) {
    for (const { line, lastLine, state, owners } of lines) {
      const isTracked = state === "owned" || state === "unowned";
      const labels = isTracked ? owners.flatMap((index) => managers[index]?.owner.label ?? []) : undefined;
      for (let number = line; number <= Math.min(lastLine, doc.lines); number++) yield [number, labels];
    }
  }
}

/** With `selectedLabel`, that manager's lines are highlighted and all others are dimmed. */
export function showOwners(
  view: EditorView,
  blame: Blame | undefined,
  palette: ManagerPalette,
  selectedLabel: string | undefined,
): void {
  const { doc } = view.state;
  const markers: Range<GutterMarker>[] = [];
  const shading: Range<Decoration>[] = [];
  let run = { key: "", firstLine: 0, lastLine: -1 };
  for (const [line, labels] of iterateLineOwners(blame, doc)) {
    const { from } = doc.line(line);
    const isSelected = selectedLabel !== undefined && labels?.includes(selectedLabel);
    const isDimmed = selectedLabel !== undefined && !isSelected;
    if (isSelected)
      shading.push(Decoration.line({ class: `focused ${palette.getColorClass(selectedLabel)}` }).range(from));
    else if (isDimmed || labels?.length === 0) shading.push(FAINT_LINE.range(from));
    if (!labels) continue;
    const cells = labels.map((label) => ({ label, className: isDimmed ? "dimmed" : palette.getColorClass(label) }));
    if (cells.length === 0) cells.push({ label: "no owner", className: "unowned" });
    const key = labels.join("\n");
    run = { key, firstLine: key === run.key && line === run.lastLine + 1 ? run.firstLine : line, lastLine: line };
    markers.push(new OwnersMarker(cells, (line - run.firstLine) % LABEL_INTERVAL === 0).range(from));
  }
  view.dispatch({
    effects: [markerLayer.replace(RangeSet.of(markers, true)), shadingLayer.replace(Decoration.set(shading, true))],
  });
  view.dom.parentElement?.classList.toggle("has-owners", markers.length > 0);
}
