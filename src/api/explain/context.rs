//! Identifies the tool and the object from the text that each tool prints before the API server's message.

use super::types::ReportingTool;
use crate::object_set::ObjectKey;
use crate::schema::parse_group;
use regex_lite::Regex;
use std::sync::LazyLock;

/// Phrases that only one tool prints. The first row that matches wins, since tools embed Helm and kubectl.
const TOOL_PHRASES: [(ReportingTool, &[&str]); 6] = [
    (ReportingTool::Terraform, &["kubernetes_manifest", "a field manager conflict", "failed to run apply"]),
    (ReportingTool::Pulumi, &["pulumi", "by the Kubernetes API server", "the Kubernetes API server reported"]),
    (ReportingTool::ArgoCd, &["objects failed to apply", "SyncFailed", "OutOfSync", "/dev/shm/"]),
    (ReportingTool::Flux, &["dry-run failed", "Helm upgrade failed for release", "Helm install failed for release"]),
    (ReportingTool::Helm, &["UPGRADE FAILED", "INSTALLATION FAILED", "\"upgrade failed\"", "while applying object"]),
    (ReportingTool::Kubectl, &["Error from server", "error when patching", "error when creating"]),
];

/// How the tools name an object. Each pattern has a literal that is searched for first, which is much faster.
const OBJECT_PATTERNS: [(&str, &str); 8] = [
    // Helm
    (", Kind=", r"object (?<namespace>NAME)?/(?<name>NAME) (?<version>[\w./-]+), Kind=(?<kind>\w+)"),
    // Flux
    (" failed", r"\b(?<kind>[A-Z]\w+)/(?:(?<namespace>NAME)/)?(?<name>NAME) (?:dry-run|apply) failed"),
    // kubectl, client-side
    ("Namespace: \"", r#"Name: "(?<name>NAME)", Namespace: "(?<namespace>NAME)?""#),
    // Terraform
    ("manifest for \"", r#"manifest for "(?<namespace>NAME)?/(?<name>NAME)""#),
    ("failed to run apply", r"(?:(?<namespace>NAME)/)?(?<name>NAME) failed to run apply"),
    // Pulumi
    (
        "Kubernetes API server",
        r#"(?:kubernetes:(?<version>[\w./-]+):(?<kind>[A-Z]\w+?)(?:Patch)? \(.*?)?(?:error: resource|reported that) "?(?:(?<namespace>NAME)/)?(?<name>NAME)"? (?:was not|failed)"#,
    ),
    // Argo CD's log, and the table of `argocd app sync`
    ("resource ", r"Sync/-?\d+ resource (?<group>[\w.-]*)/(?<kind>\w+):(?<namespace>NAME)?/(?<name>NAME)"),
    ("OutOfSync", r"\b(?<kind>[A-Z]\w+) +(?:(?<namespace>NAME) +)?(?<name>NAME) +OutOfSync"),
];

/// As much of an object's identity as a log gives.
#[derive(Clone, Debug)]
pub struct LoggedObject {
    pub kind: Option<String>,
    /// "" for the core group, and if the log does not give it.
    pub group: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl LoggedObject {
    pub fn from_key(key: ObjectKey<'_>) -> Self {
        let namespace = (!key.namespace.is_empty()).then(|| key.namespace.to_owned());
        Self { kind: Some(key.kind.to_owned()), group: key.group.to_owned(), namespace, name: key.name.to_owned() }
    }

    /// Returns true if no part that both identities have differs.
    pub fn may_equal(&self, other: &Self) -> bool {
        let is_compatible = |a: &Option<String>, b: &Option<String>| a.is_none() || b.is_none() || a == b;
        self.name == other.name
            && is_compatible(&self.kind, &other.kind)
            && is_compatible(&self.namespace, &other.namespace)
            && (self.group.is_empty() || other.group.is_empty() || self.group == other.group)
    }
}

/// The line that ends `before`, with the line above it, which has the object if a tool breaks its message.
fn get_last_lines(before: &str) -> &str {
    before.rmatch_indices('\n').nth(1).map_or(before, |(index, _)| &before[index..])
}

/// Returns the object that `before`, the text before a message, names last.
pub fn find_object(before: &str) -> Option<LoggedObject> {
    static PATTERNS: LazyLock<[Regex; OBJECT_PATTERNS.len()]> = LazyLock::new(|| {
        OBJECT_PATTERNS.map(|(_, pattern)| Regex::new(&pattern.replace("NAME", r"[\w.:-]+")).expect("valid pattern"))
    });
    let before = get_last_lines(before);
    let candidates = OBJECT_PATTERNS.iter().zip(&*PATTERNS).filter(|((literal, _), _)| before.contains(literal));
    let matches = candidates.filter_map(|(_, pattern)| pattern.captures_iter(before).last());
    let captures = matches.max_by_key(|captures| captures.get(0).map(|whole| whole.end()))?;
    let get_group = |name| captures.name(name).map(|group| group.as_str());
    let name = get_group("name").filter(|name| !name.starts_with("urn:"))?.to_owned();
    let group = get_group("group").or(get_group("version").map(parse_group)).filter(|&group| group != "core");
    let [kind, namespace] = ["kind", "namespace"].map(|name| get_group(name).map(str::to_owned));
    Some(LoggedObject { kind, group: group.unwrap_or_default().to_owned(), namespace, name })
}

/// Returns the tool that printed the message between `before` and `after`.
pub fn find_tool(before: &str, after: &str) -> Option<ReportingTool> {
    let before = get_last_lines(before);
    let known = TOOL_PHRASES.iter().find(|(_, phrases)| phrases.iter().any(|phrase| before.contains(phrase)));
    let is_kubectl = after.trim_start().starts_with("Please review the fields above")
        || before.ends_with("error: ")
        || before.rsplit(' ').nth(1).is_some_and(|word| word.ends_with("The"));
    known.map(|row| row.0).or(is_kubectl.then_some(ReportingTool::Kubectl))
}

/// Returns the field manager of the failed apply, which only Pulumi prints.
pub fn find_applier(before: &str) -> Option<String> {
    let (name, _) = before.rsplit_once("managed by field manager \"")?.1.split_once('"')?;
    (name.len() <= 128).then(|| name.to_owned())
}
