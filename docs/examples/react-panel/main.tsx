import { createRoot } from "react-dom/client";
import { OwnershipPanel } from "./panel";

const manifest = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data: { mode: "safe" } };
const entry = { manager: "helm", operation: "Apply", apiVersion: "v1", fieldsType: "FieldsV1" };
const managedFields = [{ ...entry, fieldsV1: { "f:data": { "f:mode": {} } } }];
const live = { ...manifest, metadata: { name: "settings", managedFields }, data: { mode: "fast" } };

const container = document.body.appendChild(document.createElement("main"));
createRoot(container).render(<OwnershipPanel live={live} manifest={manifest} />);
