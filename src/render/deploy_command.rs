//! The command with which the user deploys a target or a file.

use super::types::{RenderTarget, Renderer};
use crate::client::Preset;
use crate::fix::CommandStyle;
use itertools::Itertools;
use serde::Deserialize;

/// What is deployed, and how.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct DeployCommandOptions {
    /// The field manager.
    pub manager: String,
    /// The deploy tool.
    pub preset: Preset,
    /// Whether conflicts are forced.
    pub force: bool,
    /// The chart or overlay.
    pub target: Option<RenderTarget>,
    /// The manifest file, if there is no `target`.
    pub file: Option<String>,
    /// The namespace of objects that name none.
    pub namespace: Option<String>,
    /// The kubectl context.
    pub context: Option<String>,
}

/// Returns a POSIX shell command for a server-side apply, or `None` if a controller deploys, or Helm deploys a file.
pub fn format_deploy_command(options: &DeployCommandOptions) -> Option<String> {
    let flag = |name: &str, value: Option<&String>| value.map(|value| format!("--{name}={value}"));
    let (command, arguments): (_, Vec<_>) = match (options.preset, &options.target) {
        (Preset::Helm, Some(target @ RenderTarget { renderer: Renderer::Helm, declaration: None, .. })) => {
            let operands = [target.release.clone()?, target.path.clone()];
            let values = target.values_files.iter().filter_map(|file| flag("values", Some(file)));
            let flags = values.chain(target.helm_flags.clone()).chain(flag("kube-context", options.context.as_ref()));
            ("helm upgrade --server-side=true", operands.into_iter().chain(flags).collect())
        }
        (
            Preset::Kubectl | Preset::None,
            None | Some(RenderTarget { renderer: Renderer::Kustomize, declaration: None, .. }),
        ) => {
            let source = match &options.target {
                Some(target) => flag("kustomize", Some(&target.path)),
                None => flag("filename", options.file.as_ref()),
            };
            let flags = [flag("field-manager", Some(&options.manager)), flag("context", options.context.as_ref())];
            ("kubectl apply --server-side", [source?].into_iter().chain(flags.into_iter().flatten()).collect())
        }
        _ => return None,
    };
    // kubectl rejects `--namespace` if an overlay sets another one, which it usually does.
    let is_overlay =
        options.target.as_ref().is_some_and(|it| it.renderer == Renderer::Kustomize && it.namespace.is_none());
    let namespace = flag("namespace", options.namespace.as_ref()).filter(|_| !is_overlay);
    let force = options.force.then(|| "--force-conflicts".to_owned());
    Some(format!(
        "{command} {}",
        arguments.into_iter().chain(namespace).chain(force).map(|it| CommandStyle::default().quote(&it)).join(" ")
    ))
}
