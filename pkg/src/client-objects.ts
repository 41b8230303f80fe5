// The objects of `@kubernetes/client-node`, on their way in and out. src/node_client.rs knows its names and types.
import * as wasm from "../gen/fieldlens.js";
import { guard } from "./engine.js";
import { toUtf8 } from "./utf8.js";

type AnyObject = Record<string, unknown>;

interface RenamedField {
  parent: string[];
  name: string;
  clientName: string;
}

/** Returns true for an instance of one of the client's model classes. */
export function isClientModel(value: unknown): boolean {
  return typeof value === "object" && value?.constructor !== undefined && "attributeTypeMap" in value.constructor;
}

/** Returns true for an object that is like an item of the client's lists, which has no `kind`. */
export function lacksKind(value: unknown): value is AnyObject {
  return typeof value === "object" && value !== null && "metadata" in value && !(value as AnyObject).kind;
}

/** Adds `apiVersion` and `kind` to a list item of the client, or to each in an array, from the name of its class. */
export function addModelType(doc: object): object {
  if (Array.isArray(doc)) return doc.map(addModelType);
  if (!isClientModel(doc) || !lacksKind(doc)) return doc;
  const type: [string, string] | null = JSON.parse(guard(() => wasm.find_model_type(doc.constructor.name)));
  return type ? { ...doc, apiVersion: type[0], kind: type[1] } : doc;
}

/**
 * Lets the client send `object`, which was parsed from `json`. It reads `_from` for `from`, and omits a field that it
 * does not find. If `usesClientNames`, such fields are renamed; otherwise each gets a non-enumerable accessor.
 */
export function exposeClientNames(object: AnyObject, json: string, usesClientNames: boolean): void {
  if (!guard(() => wasm.has_renamed_fields(String(object.kind)))) return;
  const fields: RenamedField[] = JSON.parse(guard(() => wasm.find_renamed_fields(toUtf8(json))));
  for (const { parent, name, clientName } of fields) {
    const map = parent.reduce((value, key) => value[key] as AnyObject, object);
    if (usesClientNames) {
      map[clientName] = map[name];
      delete map[name];
    } else {
      Object.defineProperty(map, clientName, {
        get: () => map[name],
        set: (value: unknown) => Reflect.set(map, name, value),
      });
    }
  }
}
