import type { Why } from "fieldlens";
import type { FieldlensProperties } from "fieldlens/element";
import { useState } from "react";
import "fieldlens/element";

declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "fieldlens-view": Partial<FieldlensProperties> & { onfieldselect?(event: CustomEvent<Why>): void };
    }
  }
}

export function OwnershipPanel({ live, manifest }: { live: object; manifest?: object }) {
  const [path, setPath] = useState("none");
  return (
    <section>
      <fieldlens-view
        live={live}
        manifest={manifest}
        options={{ manager: "dashboard" }}
        onfieldselect={(event) => setPath(event.detail.path)}
      />
      <output>Selected field: {path}</output>
    </section>
  );
}
