//! Finds the patch, transformer entry or resource line that sets a rendered field.
//!
//! Kustomize reports no field origins, so candidates are collected in the order in which it runs its transformers.
//! The last one counts only if its value equals the rendered value.

use super::generate::parse_image;
use super::overlay::{Layer, Overlay, Resource, ResourceSource};
use crate::render::field::{RenderedField, Selector, Step, find_node, format_scalar};
use crate::render::setter::{Setter, SetterSyntax, Trace};
use crate::render::sources::{Node, Sources};
use crate::render::variables::find_variables;
use crate::value::Value;

/// A setter, and whether it accounts for the rendered value.
type Candidate<'a> = (Setter<'a>, bool);

/// Returns the setters of `field`, or `None` if no resource of `overlay` produces its object.
pub fn trace_field<'a>(sources: &Sources<'a>, overlay: &Overlay<'a>, field: &RenderedField<'a>) -> Option<Trace<'a>> {
    let (resource, document) = find_resource(sources, overlay, field.object)?;
    let layers: Vec<_> = resource.layers.iter().map(|&index| &overlay.layers[index]).collect();
    let variables = layers.last().map(|layer| layer.settings.at("postBuild.substitute")).unwrap_or_default();
    let mut tracer = Tracer { sources, field, variables, names: Vec::new(), candidates: Vec::new() };
    match resource.source {
        ResourceSource::File(_) => {
            tracer.add_node(find_node(document, &field.path), "Defined in this resource", SetterSyntax::Yaml)
        }
        ResourceSource::Generator { .. } => tracer.add_generator(document),
    }
    // A map or list is reported where it is defined, not at each patch that has a part of it.
    if format_scalar(field.value()).is_some() || tracer.candidates.is_empty() {
        tracer.names.push(get_source_name(resource, document).to_owned());
        for layer in layers {
            tracer.add_layer(layer);
        }
    }
    Some(match tracer.candidates.last() {
        Some((_, true)) => Trace::Setters(tracer.candidates.into_iter().rev().map(|(setter, _)| setter).collect()),
        _ => Trace::File(document.file.to_owned()),
    })
}

fn get_source_name<'a>(resource: &Resource<'a>, document: Node<'a>) -> &'a str {
    document.text_at(if matches!(resource.source, ResourceSource::File(_)) { "metadata.name" } else { "name" })
}

fn add_name_affixes(layer: &Layer<'_>, name: &str) -> String {
    format!("{}{name}{}", layer.settings.text_at("namePrefix"), layer.settings.text_at("nameSuffix"))
}

/// Returns the resource that renders as `object`, and its document or generator entry.
fn find_resource<'o, 'a>(
    sources: &Sources<'a>,
    overlay: &'o Overlay<'a>,
    object: Value<'_>,
) -> Option<(&'o Resource<'a>, Node<'a>)> {
    let [kind, name, namespace] = ["kind", "metadata.name", "metadata.namespace"].map(|path| object.at(path).text());
    let candidates = overlay.resources.iter().flat_map(|resource| {
        let documents = match &resource.source {
            ResourceSource::File(file) => sources.get_documents(file),
            ResourceSource::Generator { kind: generated, entry } if *generated == kind => std::slice::from_ref(entry),
            ResourceSource::Generator { .. } => &[],
        };
        let is_file = matches!(resource.source, ResourceSource::File(_));
        documents.iter().filter(move |it| !is_file || it.text_at("kind") == kind).map(move |&it| (resource, it))
    });
    // Some kinds get no prefix and generated names get a hash, so an exact name is preferred but not required.
    candidates.filter(|&(resource, document)| name.contains(get_source_name(resource, document))).max_by_key(
        |&(resource, document)| {
            let source_name = get_source_name(resource, document);
            let layers = resource.layers.iter().map(|&index| &overlay.layers[index]);
            let final_name = layers.clone().fold(source_name.to_owned(), |name, layer| add_name_affixes(layer, &name));
            let final_namespace =
                layers.rev().find_map(Layer::get_namespace).unwrap_or(document.at("metadata.namespace"));
            let has_same_version = document.text_at("apiVersion") == object.field("apiVersion").text();
            (
                name.starts_with(&final_name),
                source_name.len(),
                final_namespace.value().text() == namespace,
                has_same_version,
            )
        },
    )
}

struct Tracer<'t, 'a> {
    sources: &'t Sources<'a>,
    field: &'t RenderedField<'a>,
    /// Flux's `postBuild.substitute`.
    variables: Node<'a>,
    /// The names that the object has had so far. A patch may use any of them.
    names: Vec<String>,
    candidates: Vec<Candidate<'a>>,
}

impl<'a> Tracer<'_, 'a> {
    fn add_layer(&mut self, layer: &Layer<'a>) {
        let settings = layer.settings;
        for entry in settings.at("patchesStrategicMerge").children().chain(settings.at("patches").children()) {
            self.add_patch(layer, entry);
        }
        if self.field.has_path(&["metadata", "namespace"]) {
            self.add_node(layer.get_namespace(), "Set by this namespace", SetterSyntax::Yaml);
        }
        self.names.extend(self.names.last().map(|name| add_name_affixes(layer, name)));
        self.add_common_metadata(settings);
        for entry in settings.at("patchesJson6902").children() {
            self.add_patch(layer, entry);
        }
        if self.field.has_path(&["spec", "replicas"]) {
            let entry = settings.at("replicas").children().find(|entry| self.has_name(entry.text_at("name")));
            self.add_node(entry.and_then(|entry| entry.get("count")), "Set by this replicas entry", SetterSyntax::Yaml);
        }
        if self.field.get_key(0) == Some("image") {
            settings.at("images").children().for_each(|entry| self.add_image(entry));
        }
    }

    fn add_node(&mut self, node: Option<Node<'a>>, description: &str, syntax: SetterSyntax) {
        let Some(node) = node else { return };
        let rendered = format_scalar(self.field.value());
        let mut variables = find_variables(node.value().text()).peekable();
        let is_name = self.field.has_path(&["metadata", "name"]);
        let is_confirmed =
            rendered.is_none() || rendered == format_scalar(node.value()) || variables.peek().is_some() || is_name;
        self.candidates.push((Setter { syntax, ..Setter::from_node(node, description) }, is_confirmed));
        let definitions = variables.filter_map(|variable| self.variables.get(variable.name));
        self.candidates.extend(definitions.map(|it| (Setter::from_node(it, "Substituted from this variable"), true)));
    }

    fn add_generator(&mut self, entry: Node<'a>) {
        let key = self.field.get_key(0);
        let mut items = entry.at("literals").children().chain(entry.at("files").children());
        let item = items.find(|item| item.value().text().split(['=', '/']).any(|part| Some(part) == key));
        self.candidates.push((Setter::from_node(item.unwrap_or(entry), "Generated by this entry"), true));
    }

    fn add_common_metadata(&mut self, settings: Node<'a>) {
        let maps = match self.field.get_key(1) {
            Some("labels" | "matchLabels" | "selector") => {
                settings.at("labels").children().map(|it| it.at("pairs")).chain(settings.get("commonLabels")).collect()
            }
            Some("annotations") => vec![settings.at("commonAnnotations")],
            _ => return,
        };
        let entries = maps.into_iter().filter_map(|map| map.get(self.field.get_key(0)?));
        let entry = entries.rev().find(|entry| entry.value() == self.field.value());
        self.add_node(entry, "Added to every resource by this entry", SetterSyntax::Yaml);
    }

    fn add_image(&mut self, entry: Node<'a>) {
        let image = entry.value().as_str().map_or(entry.value(), |text| parse_image(self.sources.arena, text));
        let repository = image.get("newName").unwrap_or(image.field("name")).text();
        let Some(suffix) = self.field.value().text().strip_prefix(repository) else { return };
        let version_key = ["digest", "newTag"].into_iter().find(|key| image.get(key).is_some());
        let version = version_key.and_then(|key| format_scalar(image.field(key))).unwrap_or_default();
        if (suffix.is_empty() || suffix.starts_with([':', '@'])) && suffix.ends_with(&*version) {
            let node = entry.get(version_key.unwrap_or("newName")).unwrap_or(entry);
            self.candidates.push((Setter::from_node(node, "Set by this images entry"), true));
        }
    }

    fn add_patch(&mut self, layer: &Layer<'a>, entry: Node<'a>) {
        let path = entry.value().as_str().unwrap_or(entry.text_at("path"));
        let patches = match self.sources.find_file(&layer.directory, path) {
            Some(file) => self.sources.get_documents(file).to_vec(),
            None => self.sources.parse_embedded(entry.get("patch").unwrap_or(entry)),
        };
        for patch in patches {
            let is_selected = match entry.get("target") {
                Some(target) => self.matches_target(target),
                None => {
                    patch.text_at("kind") == self.field.object.field("kind").text()
                        && self.has_name(patch.text_at("metadata.name"))
                }
            };
            if is_selected && patch.value().is_list() {
                for operation in patch.children() {
                    self.add_node(
                        find_operation_value(operation, &self.field.path),
                        "Set by this JSON patch",
                        SetterSyntax::Yaml,
                    );
                }
            } else if is_selected && !self.field.has_path(&["metadata", "name"]) {
                self.add_node(find_node(patch, &self.field.path), "Set by this patch", SetterSyntax::MergePatch);
            }
        }
    }

    fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|it| it == name)
    }

    /// Regular expressions and selectors are not evaluated. They are assumed to match, and the value decides.
    fn matches_target(&self, target: Node<'_>) -> bool {
        let is_wildcard = |text: &str| text.is_empty() || text.contains(['*', '+', '|', '[', '(', '^', '$', '?']);
        let (kind, name) = (target.text_at("kind"), target.text_at("name"));
        (is_wildcard(kind) || kind == self.field.object.field("kind").text())
            && (is_wildcard(name) || self.has_name(name))
    }
}

/// Returns the part of a JSON patch operation's `value` that ends up at `path`.
fn find_operation_value<'a>(operation: Node<'a>, path: &[Step<'_>]) -> Option<Node<'a>> {
    let value = operation.get("value").filter(|_| operation.text_at("op") != "test")?;
    let mut remaining = path;
    for token in operation.text_at("path").split('/').skip(1) {
        let (step, rest) = remaining.split_first()?;
        let is_match = match step.selector {
            Selector::Key(key) => token.replace("~1", "/").replace("~0", "~") == key,
            Selector::Index(_) if token == "-" => value.value().field("name") == step.value.field("name"),
            Selector::Index(index) => token.parse() == Ok(index),
        };
        remaining = is_match.then_some(rest)?;
    }
    find_node(value, remaining)
}
