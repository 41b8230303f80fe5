mod helm;
mod kustomize;
mod targets;

use super::*;
use crate::client::Preset;
use crate::source::LineIndex;

fn create_files(files: &[(&str, &str)]) -> Vec<SourceFile> {
    files.iter().map(|&(name, text)| SourceFile::new(name, text)).collect()
}

/// Sources, and the text that the real renderer prints for them.
struct Fixture {
    files: Vec<SourceFile>,
    target: RenderTarget,
    rendered: &'static str,
}

impl Fixture {
    /// Returns the origin of the rendered field that starts with `needle`, as `file: source text`.
    fn trace(&self, needle: &str, live_value: Option<&str>) -> Vec<String> {
        let position = LineIndex::new(self.rendered).position(self.rendered.find(needle).unwrap() as u32);
        let query = OriginQuery { position, live_value: live_value.map(str::to_owned) };
        let origin = find_origins(&self.files, &self.target, self.rendered, &[query]).unwrap().remove(0);
        let format_location = |SourceLocation { file, range, .. }| match range {
            Some(range) => format!("{file}: {}", self.get_text(&file, range)),
            None => file,
        };
        [origin.location].into_iter().chain(origin.related).map(format_location).collect()
    }

    /// Returns the proposals for replacing `old` by `new` in the rendered text, as `file: old text => new text`.
    fn propose(&self, old: &str, new: &str) -> Vec<Vec<String>> {
        let proposals = propose_edits(&self.files, &self.target, self.rendered, &self.rendered.replacen(old, new, 1));
        let format_edit =
            |SourceEdit { file, range, text }| format!("{file}: {} => {text}", self.get_text(&file, range).trim());
        proposals.unwrap().into_iter().map(|edits| edits.into_iter().map(format_edit).collect()).collect()
    }

    fn get_text(&self, name: &str, range: crate::Range) -> &str {
        let text = self.files.iter().find(|file| file.name() == Some(name)).unwrap().text();
        let lines = LineIndex::new(text);
        &text[lines.offset(range.start) as usize..lines.offset(range.end) as usize]
    }
}

#[test]
fn confirmation_ignores_only_random_fields() {
    let confirm = |actual, second_baseline| {
        is_rendered_as_expected("{a: 2, key: x}", actual, ["{a: 1, key: x}", second_baseline]).unwrap()
    };
    assert!(confirm("{a: 2, key: x}", "{a: 1, key: x}"));
    assert!(confirm("{a: 2, key: z}", "{a: 1, key: y}"));
    assert!(!confirm("{a: 2, key: z}", "{a: 1, key: x}"));
    assert!(!confirm("{a: 1, key: z}", "{a: 1, key: y}"));
    assert!(!confirm("{a: 2, key: x}\n---\n{b: 1}", "{a: 1, key: x}"));
}

#[test]
fn failure_is_located_in_the_file_that_the_message_names() {
    let names = [
        "/w/chart/Chart.yaml",
        "/w/chart/templates/x.yaml",
        "/w/prod.yaml",
        "/w/base/kustomization.yaml",
        "/w/base/a.yaml",
        "/w/prod/kustomization.yaml",
        "/w/prod/a.yaml",
    ];
    let files = create_files(&names.map(|name| (name, "")));
    let locate = |renderer, path, stderr| {
        let failure = locate_failure(&files, &RenderTarget::new(renderer, path), stderr);
        format!("{}:{}", failure.file, failure.line.unwrap_or_default())
    };
    let helm = |stderr| locate(Renderer::Helm, "/w/chart", stderr);
    assert_eq!(
        helm("Error: shop/templates/x.yaml:3:10\n  executing \"shop/templates/x.yaml\" at <.Values.a.b>:"),
        "/w/chart/templates/x.yaml:3"
    );
    assert_eq!(
        helm("Error: parse error at (shop/templates/x.yaml:7): missing value for if"),
        "/w/chart/templates/x.yaml:7"
    );
    assert_eq!(helm("Error: failed to parse /w/prod.yaml: yaml: line 2: mapping values"), "/w/prod.yaml:2");
    assert_eq!(helm("Error: Kubernetes cluster unreachable"), "/w/chart/Chart.yaml:0");
    let kustomize = |stderr| locate(Renderer::Kustomize, "/w/prod", stderr);
    assert_eq!(
        kustomize("accumulation of path '/w/base': from 'a.yaml': yaml: line 2: x in File: a.yaml"),
        "/w/base/a.yaml:2"
    );
    assert_eq!(kustomize("couldn't make target for path '/w/base': yaml: line 4: x"), "/w/base/kustomization.yaml:4");
    assert_eq!(kustomize("unable to parse SM or JSON patch from [path: \"a.yaml\"]"), "/w/prod/a.yaml:0");
}

#[test]
fn failure_message_omits_quoted_source_text() {
    for stderr in [
        "trouble configuring builtin PatchTransformer with config: `\npatch: canary\n`: unable to parse [patch: \"canary\"]",
        "missing metadata.name in object {{v1 Secret} {{ } map[] map[a:canary]}}",
        "loading KV pairs: literal sources [canary]: invalid literal source canary, expected key=value",
    ] {
        let failure = locate_failure(&[], &RenderTarget::new(Renderer::Kustomize, "prod"), stderr);
        assert!(!failure.message.contains("canary"), "{}", failure.message);
    }
}

#[test]
fn deploy_command_is_that_of_the_tool() {
    let format = |preset, target| {
        let [file, namespace, context] = ["my app.yaml", "shop", "dev"].map(|it| Some(it.to_owned()));
        format_deploy_command(&DeployCommandOptions {
            manager: "ci".into(),
            preset,
            force: true,
            target,
            file,
            namespace,
            context,
        })
    };
    let chart = RenderTarget {
        release: Some("web".into()),
        values_files: vec!["prod.yaml".into()],
        ..RenderTarget::new(Renderer::Helm, "chart")
    };
    assert_eq!(
        format(Preset::Helm, Some(chart)).unwrap(),
        "helm upgrade --server-side=true web chart --values=prod.yaml --kube-context=dev --namespace=shop --force-conflicts"
    );
    assert_eq!(
        format(Preset::Kubectl, Some(RenderTarget::new(Renderer::Kustomize, "prod"))).unwrap(),
        "kubectl apply --server-side --kustomize=prod --field-manager=ci --context=dev --force-conflicts"
    );
    assert!(format(Preset::None, None).unwrap().starts_with("kubectl apply --server-side '--filename=my app.yaml' "));
    assert_eq!([format(Preset::Helm, None), format(Preset::Flux, None)], [None, None]);
}
