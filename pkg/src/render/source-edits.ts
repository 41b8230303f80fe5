// Translates an edit of the rendered text into edits of the sources, and confirms them by rendering again.
import {
  applyEdits,
  decodeText,
  FieldlensError,
  rendering,
  type SourceEdit,
  type SourceFile,
  type TextEdit,
} from "fieldlens";
import { RenderError, type RenderedTarget, type RenderOptions, renderSources } from "./render.js";

/** A second rendering of the unedited sources, which reveals the fields that a chart generates at random. */
const secondBaselines = new WeakMap<RenderedTarget, Promise<RenderedTarget>>();

/** Returns source edits after which the target renders as `rendered.text` with `edits`, or undefined if none does. */
export async function findSourceEdits(
  rendered: RenderedTarget,
  edits: readonly TextEdit[],
  options: RenderOptions,
): Promise<SourceEdit[] | undefined> {
  const expected = applyEdits(rendered.text, edits);
  for (const proposal of rendering.proposeEdits(rendered, rendered.text, expected)) {
    try {
      const { text } = await renderSources(rendered, applySourceEdits(rendered, proposal), options);
      const isExpected = (secondBaseline: string): boolean =>
        rendering.isRenderedAsExpected(expected, text, [rendered.text, secondBaseline]);
      if (isExpected(rendered.text) || isExpected((await renderSecondBaseline(rendered, options)).text))
        return proposal;
    } catch (error) {
      // A proposal that breaks the rendering is not confirmed, and the next one is tried.
      if (!(error instanceof RenderError || error instanceof FieldlensError)) throw error;
    }
  }
  return undefined;
}

/** Returns the text of the source file `name`, or "" if it was not read. */
export function getSourceText({ files }: Pick<RenderedTarget, "files">, name: string): string {
  const text = files.find((file) => file.name === name)?.text ?? "";
  return typeof text === "string" ? text : decodeText(text);
}

function applySourceEdits(rendered: RenderedTarget, edits: SourceEdit[]): SourceFile[] {
  return [...new Set(edits.map(({ file }) => file))].map((name) => {
    const fileEdits = edits.filter(({ file }) => file === name);
    return { name, text: applyEdits(getSourceText(rendered, name), fileEdits) };
  });
}

function renderSecondBaseline(rendered: RenderedTarget, options: RenderOptions): Promise<RenderedTarget> {
  const baseline = secondBaselines.get(rendered) ?? renderSources(rendered, [], options);
  secondBaselines.set(rendered, baseline);
  return baseline;
}
