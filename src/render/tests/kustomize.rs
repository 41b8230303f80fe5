use super::*;

const BASE: &str = "apiVersion: apps/v1
kind: Deployment
metadata:
  name: api
spec:
  replicas: 2
  paused: false
  revisionHistoryLimit: 1
  template:
    spec:
      containers:
        - name: app
          image: api
          env:
            - name: REGION
              value: ${region}
            - name: LEVEL
              value: info
          envFrom:
            - configMapRef:
                name: settings
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: api-worker
spec:
  replicas: 1
";
const OVERLAY: &str = "namePrefix: prod-
resources: [../base]
components: [../debug]
labels:
  - pairs: {env: prod}
images:
  - name: api
    newTag: 3.1.0
replicas:
  - name: api-worker
    count: 6
configMapGenerator:
  - name: settings
    literals:
      - mode=fast
patches:
  - path: replicas.yaml
  - target: {kind: Deployment, name: api}
    patch: |-
      - op: replace
        path: /spec/paused
        value: true
";
const COMPONENT: &str = "kind: Component
patches:
  - patch: |
      kind: Deployment
      metadata: {name: api}
      spec:
        template:
          spec:
            containers:
              - name: app
                env:
                  - name: LEVEL
                    value: debug
";
const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: api}
spec:
  path: ./prod
  targetNamespace: shop
  images: [{name: api, newTag: 3.1.0}]
  postBuild:
    substitute: {region: eu}
";
const RENDERED: &str = "apiVersion: v1
data:
  mode: fast
kind: ConfigMap
metadata:
  name: prod-settings-5h2k
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    env: prod
  name: prod-api
spec:
  paused: true
  replicas: 4
  revisionHistoryLimit: 1
  template:
    spec:
      containers:
      - env:
        - name: LEVEL
          value: debug
        - name: REGION
          value: eu
        envFrom:
        - configMapRef:
            name: prod-settings-5h2k # reference
        image: api:3.1.0
        name: app
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: prod-api-worker
spec:
  replicas: 6
";

fn create_fixture() -> Fixture {
    let files = create_files(&[
        ("base/kustomization.yaml", "resources: [api.yaml]"),
        ("base/api.yaml", BASE),
        ("debug/kustomization.yaml", COMPONENT),
        ("prod/kustomization.yaml", OVERLAY),
        ("prod/replicas.yaml", "kind: Deployment\nmetadata: {name: api}\nspec:\n  replicas: 4\n"),
        ("clusters/api.yaml", FLUX),
    ]);
    Fixture { files, target: RenderTarget::new(Renderer::Kustomize, "prod"), rendered: RENDERED }
}

fn create_flux_fixture() -> Fixture {
    let fixture = create_fixture();
    Fixture { target: find_targets(&fixture.files, "").targets.remove(0).target, ..fixture }
}

#[test]
fn field_maps_to_the_last_entry_that_sets_it() {
    let fixture = create_fixture();
    assert_eq!(fixture.trace("replicas: 4", None), ["prod/replicas.yaml: replicas: 4", "base/api.yaml: replicas: 2"]);
    for (needle, expected) in [
        ("replicas: 6", "prod/kustomization.yaml: count: 6"),
        ("image: api", "prod/kustomization.yaml: newTag: 3.1.0"),
        ("env: prod", "prod/kustomization.yaml: env: prod"),
        ("paused: true", "prod/kustomization.yaml: value: true"),
        ("mode: fast", "prod/kustomization.yaml: mode=fast"),
        ("value: debug", "debug/kustomization.yaml: value: debug"),
        ("revisionHistoryLimit", "base/api.yaml: revisionHistoryLimit: 1"),
        ("containers:", "base/api.yaml: containers:"),
    ] {
        assert_eq!(fixture.trace(needle, None)[0], expected);
    }
}

#[test]
fn value_that_no_entry_accounts_for_is_reported_on_the_file() {
    assert_eq!(create_fixture().trace("name: prod-settings-5h2k # reference", None), ["base/api.yaml"]);
}

#[test]
fn edits_prefer_the_overlay_to_the_base() {
    let fixture = create_fixture();
    assert_eq!(fixture.propose("api:3.1.0", "api:3.1.1")[0], ["prod/kustomization.yaml: 3.1.0 => 3.1.1"]);
    assert_eq!(fixture.propose("value: debug", "value: warn")[0], ["debug/kustomization.yaml: debug => warn"]);
    assert_eq!(fixture.propose("mode: fast", "mode: safe"), [["prod/kustomization.yaml: mode=fast => mode=safe"]]);
    assert_eq!(
        fixture.propose("  replicas: 4\n", ""),
        [
            vec!["prod/replicas.yaml: 4 => null"],
            vec!["base/api.yaml: replicas: 2 => ", "prod/replicas.yaml: replicas: 4 => "]
        ]
    );
}

#[test]
fn flux_settings_are_origins() {
    let fixture = create_flux_fixture();
    assert_eq!(fixture.trace("value: eu", None), ["clusters/api.yaml: region: eu", "base/api.yaml: value: ${region}"]);
    assert_eq!(fixture.trace("image: api", None)[0], "clusters/api.yaml: newTag: 3.1.0");
}

#[test]
fn flux_settings_are_merged_into_the_kustomization() {
    let Fixture { files, target, .. } = create_flux_fixture();
    let (name, text) = plan_render(&files, &target).kustomization.unwrap();
    let kustomization: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!(name, "prod/kustomization.yaml");
    assert_eq!(kustomization["namespace"], "shop");
    assert_eq!(kustomization["images"], serde_json::json!([{"name": "api", "newTag": "3.1.0"}]));
}

#[test]
fn flux_variables_are_substituted_unless_their_value_is_external() {
    let Fixture { mut files, target, .. } = create_flux_fixture();
    let text = "${region} ${zone:=a} ${unset} $${region} ${region%u} $region";
    assert_eq!(substitute_variables(&files, &target, text), "eu a  ${region} ${region%u} $region");
    files[5] = SourceFile::new(
        "clusters/api.yaml",
        format!("{FLUX}    substituteFrom: [{{kind: Secret, name: s}}]\n").as_str(),
    );
    assert_eq!(substitute_variables(&files, &target, "${region} ${zone:=a}"), "eu ${zone:=a}");
}
