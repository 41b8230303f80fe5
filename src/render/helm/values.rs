//! The values of a release, looked up in Helm's order of precedence.

use super::actions::WILDCARD;
use crate::render::declaration::Declaration;
use crate::render::field::{Step, find_node};
use crate::render::sources::{Node, Sources};
use crate::render::types::RenderTarget;

/// The definition of a value.
pub struct ValueDefinition<'a> {
    pub node: Node<'a>,
    /// The path as `--set` spells it.
    pub name: String,
    /// The keys and item names that wildcards matched.
    pub wildcard_matches: Vec<&'a str>,
}

/// The values documents that one chart or subchart sees.
pub struct Values<'t, 'a> {
    /// Highest precedence first. Each has the number of leading `subcharts` that its keys omit.
    documents: Vec<(Node<'a>, usize)>,
    subcharts: Vec<&'a str>,
    flags: &'t [String],
}

impl<'t, 'a> Values<'t, 'a> {
    /// `subcharts` are the names of the nested charts that lead from the target's chart to the template.
    pub fn new(sources: &Sources<'a>, target: &'t RenderTarget, subcharts: Vec<&'a str>) -> Self {
        let read = |file: &str| sources.get_documents(file).first().copied();
        let inline = Declaration::from_target(sources, target).and_then(|it| it.get_inline_values(sources));
        let overrides = inline.into_iter().chain(target.values_files.iter().rev().filter_map(|file| read(file)));
        let defaults = (0..=subcharts.len()).filter_map(|depth| {
            let directory: String = subcharts[..depth].iter().flat_map(|name| ["charts/", name, "/"]).collect();
            Some((read(sources.find_file(&target.path, &format!("{directory}values.yaml"))?)?, depth))
        });
        Self {
            documents: overrides.map(|node| (node, 0)).chain(defaults).collect(),
            subcharts,
            flags: &target.helm_flags,
        }
    }

    /// Returns the effective definitions of `path` followed by `steps`: several if `path` has a wildcard, and none if
    /// a `--set` flag overrides the value.
    pub fn find_definitions(&self, path: &[&'a str], steps: &[Step<'_>]) -> Vec<ValueDefinition<'a>> {
        let prefix = if path.first() == Some(&"global") { &[] } else { &self.subcharts[..] };
        let keys = prefix.iter().chain(path);
        let step_keys = steps.iter().map_while(|step| step.key());
        let name =
            keys.clone().copied().take_while(|&key| key != WILDCARD).chain(step_keys).collect::<Vec<_>>().join(".");
        if self.is_set_by_flag(&name) {
            return Vec::new();
        }
        let mut definitions_by_document = self.documents.iter().map(|&(document, depth)| {
            let mut matches = vec![(document, Vec::new())];
            for &key in keys.clone().skip(depth.min(prefix.len())) {
                matches = matches.into_iter().flat_map(|(node, matched)| select_children(node, key, matched)).collect();
            }
            let definitions = matches.into_iter().filter_map(|(node, wildcard_matches)| {
                Some(ValueDefinition { node: find_node(node, steps)?, name: name.clone(), wildcard_matches })
            });
            definitions.collect::<Vec<_>>()
        });
        definitions_by_document.find(|definitions| !definitions.is_empty()).unwrap_or_default()
    }

    fn is_set_by_flag(&self, name: &str) -> bool {
        let assignments = self.flags.iter().filter_map(|flag| Some(flag.strip_prefix("--set")?.split_once('=')?.1));
        let mut keys = assignments.flat_map(|it| it.split(',')).filter_map(|it| it.split(['=', '[']).next());
        keys.any(|key| name.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.')))
    }
}

fn select_children<'a>(node: Node<'a>, key: &str, matched: Vec<&'a str>) -> Vec<(Node<'a>, Vec<&'a str>)> {
    if key != WILDCARD {
        return node.get(key).map(|child| (child, matched)).into_iter().collect();
    }
    let label_child = |(index, child): (usize, Node<'a>)| {
        let label = node.value().entries().get(index).map_or(child.text_at("name"), |&(key, _)| key);
        (child, matched.iter().copied().chain([label]).collect())
    };
    node.children().enumerate().map(label_child).collect()
}
