// Loads the URL, subresources and schema of each version of a kind from the server.
import { setTimeout as sleep } from "node:timers/promises";
import { createShapeReader, listFields } from "./shapes.mjs";

const WRITABLE_SUBRESOURCES = ["status", "scale", "ephemeralcontainers", "resize", "approval"];
const getUrlPrefix = (apiVersion) => (apiVersion === "v1" ? "/api/v1" : `/apis/${apiVersion}`);

function createVersionInfo({ apiVersion, kind, minimalManifest, shape, ...endpoint }) {
  const manifest = { apiVersion, kind, metadata: { name: "ID" }, ...minimalManifest };
  return {
    apiVersion,
    prefix: getUrlPrefix(apiVersion),
    minimalManifest: manifest,
    shape,
    fields: listFields(shape),
    ...endpoint,
  };
}

export function createCatalog(cluster) {
  const documents = new Map();
  function fetchDocument(path) {
    if (!documents.has(path))
      documents.set(
        path,
        cluster.request("GET", path).then(({ json }) => json),
      );
    return documents.get(path);
  }

  async function fetchShape(apiVersion, kind) {
    const { schemas } = (await fetchDocument(`/openapi/v3${getUrlPrefix(apiVersion)}`)).components;
    const key = Object.keys(schemas).find((key) => key.endsWith(`.${apiVersion.split("/").at(-1)}.${kind}`));
    return createShapeReader(schemas)({ $ref: key });
  }

  /** Whether the server's release serves every version of `kind`. */
  async function isServed(kind) {
    const { paths } = await fetchDocument("/");
    const hasKind = async (prefix) =>
      paths.includes(prefix) && (await fetchDocument(prefix)).resources.some((resource) => resource.kind === kind.name);
    return (await Promise.all(Object.keys(kind.versions).map(getUrlPrefix).map(hasKind))).every(Boolean);
  }

  async function loadBuiltInKind(kind) {
    const versions = Object.entries(kind.versions).map(async ([apiVersion, minimalManifest]) => {
      const { resources } = await fetchDocument(getUrlPrefix(apiVersion));
      const { name: plural, namespaced } = resources.find((r) => r.kind === kind.name && !r.name.includes("/"));
      const subresources = WRITABLE_SUBRESOURCES.filter((sub) => resources.some((r) => r.name === `${plural}/${sub}`));
      const shape = await fetchShape(apiVersion, kind.name);
      return createVersionInfo({
        apiVersion,
        kind: kind.name,
        minimalManifest,
        shape,
        plural,
        namespaced,
        subresources,
      });
    });
    return { ...kind, versions: await Promise.all(versions) };
  }

  /** Installs a CRD and waits until it is served. */
  async function installCustomKind(crd) {
    const created = await cluster.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
      body: crd,
    });
    if (created.code !== 201) throw new Error(`the server refused a generated CRD: ${created.text}`);
    const { group, names, scope } = crd.spec;
    const { metadata } = (await fetchShape("v1", "ConfigMap")).fields;
    const versions = crd.spec.versions.map(({ name, schema, subresources }) => {
      const shape = createShapeReader()(schema.openAPIV3Schema);
      shape.fields.metadata = metadata;
      return createVersionInfo({
        apiVersion: `${group}/${name}`,
        kind: names.kind,
        shape,
        plural: names.plural,
        namespaced: scope === "Namespaced",
        subresources: Object.keys(subresources),
      });
    });
    for (let attempt = 0; attempt < 300; attempt++) {
      const { code } = await cluster.request("GET", `${versions[0].prefix}/${names.plural}`);
      if (code === 200) return { name: names.kind, crd, versions };
      await sleep(200);
    }
    throw new Error(`the server did not serve ${crd.metadata.name} before the timeout`);
  }

  return { isServed, loadBuiltInKind, installCustomKind };
}
