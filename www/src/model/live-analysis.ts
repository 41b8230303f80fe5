import { type Blame, type BlameOptions, blame, findSecrets, type InputError, type Range } from "fieldlens";
import { toInputError } from "./errors.js";

export interface LiveAnalysis {
  /** Undefined if the text holds no usable object. */
  blame: Blame | undefined;
  errors: InputError[];
  secrets: Range[];
}

export function analyzeLiveText(text: string, options: BlameOptions): LiveAnalysis {
  try {
    const report = blame(text, options);
    const errors = report.errors.map((error): InputError => ({ ...error, input: "live" }));
    return { blame: report.objects.length > 0 ? report : undefined, errors, secrets: report.secrets };
  } catch (error) {
    return { blame: undefined, errors: [toInputError(error, "live")], secrets: findSecrets(text) };
  }
}
