use super::*;

const TEMPLATE: &str = r#"{{- /* A comment
with: two lines */ -}}
apiVersion: v1
kind: Service
metadata:
  name: {{ include "shop.name" . }}
spec:
  replicas: 1
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "shop.name" . }}
  labels:
    {{- include "shop.labels" . | nindent 4 }}
    {{- range $key, $value := .Values.labels }}
    {{ $key }}: {{ $value | quote }}
    {{- end }}
spec:
  {{- if not .Values.autoscaling }}
  replicas: {{ .Values.replicaCount }}
  {{- end }}
  paused: {{ include "shop.paused" . | fromYaml }}
  template:
    spec:
      containers:
      - name: proxy
        image: "proxy:1"
      - name: app
        image: "{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
        {{- with .Values.resources }}
        resources:
          {{- toYaml . | nindent 10 }}
        {{- end }}
        env:
        {{- range .Values.env }}
        - name: {{ .name }}
          value: {{ .value | quote }}
        {{- end }}
      tolerations:
{{ toYaml .Values.tolerations | indent 6 }}
{{ tpl .Values.extra . }}
"#;
const HELPERS: &str = "{{- define \"shop.labels\" -}}\nteam: {{ .Values.team }}\n{{- end }}\n";
const VALUES: &str = r#"replicaCount: 1
team: web
labels: {a: "on", b: "on"}
image:
  repository: web
  tag: ""
resources:
  limits:
    cpu: 500m
    memory: 1Gi
env:
  - {name: A, value: debug}
  - {name: B, value: 'debug'}
tolerations:
  - key: spot
    effect: NoSchedule
"#;
const RENDERED: &str = r#"---
# Source: shop/templates/all.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  labels:
    team: web
    a: "on"
    b: "on"
spec:
  replicas: 3
  template:
    spec:
      containers:
      - name: proxy
        image: "proxy:1"
      - name: app
        image: "web:1.0"
        resources:
          limits:
            cpu: 500m
            memory: 1Gi
        env:
        - name: A
          value: "debug"
        - name: B
          value: "debug" # second
      tolerations:
      - effect: NoSchedule
        key: spot
  minReadySeconds: 5
---
# Source: shop/charts/db/templates/config.yaml
kind: ConfigMap
data:
  size: "20"
  mode: fast
---
# Source: shop/charts/packaged/templates/config.yaml
kind: Secret
"#;

fn create_fixture() -> Fixture {
    let files = create_files(&[
        ("chart/Chart.yaml", "name: shop"),
        ("chart/values.yaml", VALUES),
        ("chart/templates/all.yaml", TEMPLATE),
        ("chart/templates/_helpers.tpl", HELPERS),
        ("chart/charts/db/values.yaml", "size: 10\nmode: fast"),
        (
            "chart/charts/db/templates/config.yaml",
            "kind: ConfigMap\ndata:\n  size: {{ quote .Values.size }}\n  mode: {{ $.Values.mode }}",
        ),
        ("prod.yaml", "replicaCount: 3 # peak\ndb:\n  size: 20\n"),
    ]);
    let target = RenderTarget { values_files: vec!["prod.yaml".into()], ..RenderTarget::new(Renderer::Helm, "chart") };
    Fixture { files, target, rendered: RENDERED }
}

#[test]
fn field_maps_to_its_value_and_template_line() {
    assert_eq!(
        create_fixture().trace("replicas: 3", None),
        ["prod.yaml: replicaCount: 3", "chart/templates/all.yaml: replicas: {{ .Values.replicaCount }}"]
    );
}

#[test]
fn values_are_followed_through_includes_ranges_and_subcharts() {
    let fixture = create_fixture();
    for (needle, expected) in [
        ("kind: Deployment", "chart/templates/all.yaml: kind: Deployment"),
        ("apiVersion: apps/v1", "chart/templates/all.yaml: kind: Deployment"),
        ("team: web", "chart/values.yaml: team: web"),
        ("b: \"on\"", "chart/values.yaml: b: \"on\""),
        ("image: \"proxy:1\"", "chart/templates/all.yaml: image: \"proxy:1\""),
        ("cpu: 500m", "chart/values.yaml: cpu: 500m"),
        ("resources:", "chart/values.yaml: resources:"),
        ("value: \"debug\" # second", "chart/values.yaml: value: 'debug'"),
        ("effect: NoSchedule", "chart/values.yaml: effect: NoSchedule"),
        ("size: \"20\"", "prod.yaml: size: 20"),
        ("mode: fast", "chart/charts/db/values.yaml: mode: fast"),
    ] {
        assert_eq!(fixture.trace(needle, None)[0], expected);
    }
}

#[test]
fn value_that_differs_from_the_live_value_comes_first() {
    let fixture = create_fixture();
    assert_eq!(fixture.trace("image: \"web", Some("web:hotfix"))[0], "chart/values.yaml: tag: \"\"");
    assert_eq!(fixture.trace("image: \"web", Some("mirror/app:1.0"))[0], "chart/values.yaml: repository: web");
}

#[test]
fn value_overridden_by_a_flag_is_not_an_origin() {
    let mut fixture = create_fixture();
    fixture.target.helm_flags = vec!["--set=team=web,replicaCount=3".into()];
    assert_eq!(fixture.trace("replicas: 3", None), ["chart/templates/all.yaml: replicas: {{ .Values.replicaCount }}"]);
}

#[test]
fn uncertain_origin_is_a_file_without_a_range() {
    let fixture = create_fixture();
    assert_eq!(fixture.trace("minReadySeconds", None), ["chart/templates/all.yaml"]);
    assert_eq!(fixture.trace("kind: Secret", None), ["chart/Chart.yaml"]);
}

#[test]
fn edits_change_the_value_or_the_template_line() {
    let fixture = create_fixture();
    assert_eq!(fixture.propose("replicas: 3", "replicas: 7"), [["prod.yaml: 3 => 7"]]);
    assert_eq!(fixture.propose("web:1.0", "web:1.1"), [["chart/values.yaml: \"\" => \"1.1\""]]);
    assert_eq!(fixture.propose("proxy:1", "proxy:2"), [["chart/templates/all.yaml: \"proxy:1\" => \"proxy:2\""]]);
    assert_eq!(
        fixture.propose("  replicas: 3\n", ""),
        [
            ["prod.yaml: replicaCount: 3 # peak => "],
            ["chart/templates/all.yaml: replicas: {{ .Values.replicaCount }} => "]
        ]
    );
    assert!(fixture.propose("minReadySeconds: 5", "minReadySeconds: 6").is_empty());
}

#[test]
fn truncated_or_recursive_template_does_not_panic() {
    let mut fixture = create_fixture();
    let template = format!(
        "{{{{ define \"r\" }}}}\n{{{{ include \"r\" . }}}}é\n{{{{ include \"r\" . }}}}\n{{{{ end }}}}\n{{{{ include \"r\" . }}}}\n{TEMPLATE}"
    );
    for (length, _) in template.char_indices() {
        fixture.files[2] = SourceFile::new("chart/templates/all.yaml", &template[..length]);
        assert!(fixture.trace("cpu: 500m", None)[0].starts_with("chart/"));
    }
}
