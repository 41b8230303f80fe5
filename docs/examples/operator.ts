import { ApiextensionsV1Api, KubeConfig, type KubernetesObject, KubernetesObjectApi, PatchStrategy } from "@kubernetes/client-node";
import { loadSchemas, matches } from "fieldlens";

const config = new KubeConfig();
config.loadFromDefault();
const api = KubernetesObjectApi.makeApiClient(config);
const schemas = loadSchemas(await config.makeApiClient(ApiextensionsV1Api).listCustomResourceDefinition());
const manager = "shop-operator";

/** Applies `desired`, unless that would change nothing. Returns true if it sent a write. */
export async function reconcile(desired: KubernetesObject & { metadata: { name: string } }): Promise<boolean> {
  const live = await api.read(desired).catch((error) => (error.code === 404 ? null : Promise.reject(error)));
  if (matches(live, desired, { manager, schemas }).matches) return false;
  await api.patch(desired, undefined, undefined, manager, true, PatchStrategy.ServerSideApply);
  return true;
}
