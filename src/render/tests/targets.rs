use super::*;

const APPLICATION: &str = "apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  destination: {namespace: prod}
  source:
    path: chart
    helm:
      valueFiles: [../env/prod.yaml]
      parameters: [{name: hosts, value: 'a,b'}]
      values: |
        replicaCount: 3
";
const FLUX: &str = "apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps}
spec: {path: ./apps, commonMetadata: {labels: {team: web}}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: other-repository}
spec: {path: ./missing}
";

fn create_workspace() -> Vec<SourceFile> {
    create_files(&[
        ("/w/base/kustomization.yaml", "resources: [web.yaml]"),
        ("/w/base/web.yaml", ""),
        ("/w/redis/kustomization.yaml", "kind: Component\nresources: [redis.yaml]"),
        ("/w/redis/redis.yaml", ""),
        ("/w/prod/kustomization.yaml", "resources: [../base]\ncomponents: [../redis]\npatches: [{path: patch.yaml}]"),
        ("/w/prod/patch.yaml", ""),
        ("/w/plain/Kustomization", "namespace: shop\nresources: [web.yaml, ../plain]\nsecretGenerator: []"),
        ("/w/plain/web.yaml", ""),
        ("/w/simple/kustomization.yml", "namespace: shop\nresources: [web.yaml]"),
        ("/w/simple/web.yaml", ""),
        ("/w/chart/Chart.yaml", "name: shop"),
        ("/w/chart/values.yaml", ""),
        ("/w/chart/values-prod.yaml", ""),
        ("/w/chart/charts/db/Chart.yaml", "name: db"),
        ("/w/library/Chart.yaml", "name: common\ntype: library"),
        ("/w/clusters/argo.yaml", APPLICATION),
        ("/w/clusters/flux.yaml", FLUX),
        ("/w/apps/web.yaml", ""),
        ("/w/apps/db/kustomization.yaml", "resources: [db.yaml]"),
        ("/w/apps/db/db.yaml", ""),
    ])
}

#[test]
fn targets_exclude_bases_components_subcharts_and_libraries() {
    let targets = find_targets(&create_workspace(), "/w").targets;
    let names: Vec<_> = targets.iter().map(|it| it.target.name.as_str()).collect();
    let declared = ["shop (Argo CD, clusters/argo.yaml)", "apps (Flux, clusters/flux.yaml)"];
    assert_eq!(names[..2], declared);
    assert_eq!(names[2..], ["plain", "prod", "simple", "chart", "chart with values-prod.yaml"]);
}

#[test]
fn parts_have_the_role_that_their_kustomizations_give_them() {
    let parts = find_targets(&create_workspace(), "/w").parts;
    let get_role =
        |file| parts.iter().find(|part| part.file == file).map(|part| (part.role, part.namespace.as_deref()));
    assert_eq!(get_role("/w/prod/patch.yaml"), Some((PartRole::Patch, None)));
    assert_eq!(get_role("/w/simple/web.yaml"), Some((PartRole::Unchanged, Some("shop"))));
    for file in ["/w/base/web.yaml", "/w/redis/redis.yaml", "/w/apps/web.yaml", "/w/apps/db/db.yaml"] {
        assert_eq!(get_role(file), Some((PartRole::Transformed, None)), "{file}");
    }
}

#[test]
fn application_supplies_the_helm_settings() {
    let files = create_workspace();
    let target = find_targets(&files, "/w").targets.remove(0).target;
    assert_eq!((target.release.as_deref(), target.namespace.as_deref()), (Some("shop"), Some("prod")));
    assert_eq!(target.helm_flags, [r"--set=hosts=a\,b"]);
    assert_eq!(list_inputs(&files, &target), ["/w/chart/**", "/w/env/prod.yaml", "/w/clusters/argo.yaml"]);
    assert_eq!(plan_render(&files, &target).inline_values.unwrap(), r#"{"replicaCount":3}"#);
}

#[test]
fn directory_without_a_kustomization_gets_one() {
    let files = create_workspace();
    let target = find_targets(&files, "/w").targets.remove(1).target;
    let (name, text) = plan_render(&files, &target).kustomization.unwrap();
    assert_eq!([name, text], ["/w/apps/kustomization.yaml", r#"{"resources":["db","web.yaml"]}"#]);
}
