// Validates the options that do not reach the engine as JSON, which it would validate itself.
import { FieldlensError } from "./errors.js";
import { omitSchemaOptions, type SchemaOptions } from "./schemas.js";

/** The type of an option's value, or the values that it may have. */
type OptionRule = "string" | "boolean" | readonly string[];

/** Throws an error that names the first option which is unknown or has an invalid value. */
export function validateOptions<Options extends SchemaOptions>(
  options: Options,
  rules: Record<Exclude<keyof Options, keyof SchemaOptions>, OptionRule>,
): void {
  const createError = (message: string): FieldlensError => new FieldlensError({ code: "option", message });
  if (typeof options !== "object" || options === null) throw createError("invalid options: expected an object");
  const rulesByName = new Map<string, OptionRule>(Object.entries(rules));
  for (const [name, value] of Object.entries(omitSchemaOptions(options))) {
    const rule = rulesByName.get(name);
    if (!rule) throw createError(`invalid option \`${name}\`: unknown option`);
    if (value == null || (typeof rule === "string" ? typeof value === rule : rule.includes(value as string))) continue;
    const expected = typeof rule === "string" ? `a ${rule}` : `one of ${rule.join(", ")}`;
    throw createError(`invalid option \`${name}\`: expected ${expected}`);
  }
}
