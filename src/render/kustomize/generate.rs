//! The kustomization that Flux or Argo CD builds: the directory's own, with the declaration's settings merged in.

use super::overlay::{find_kustomization, list_implicit_resources};
use crate::render::declaration::Declaration;
use crate::render::paths;
use crate::render::sources::Sources;
use crate::value::{Arena, Json, Value, to_json};

/// Returns the file name and text of the kustomization that `declaration` builds in `directory`.
pub fn generate_kustomization<'a>(
    sources: &Sources<'a>,
    directory: &str,
    declaration: Declaration<'a>,
) -> Option<(String, String)> {
    let arena = sources.arena;
    let existing = find_kustomization(sources, directory);
    let mut kustomization = match existing {
        // An unparsable file is left in place, so that Kustomize reports the error.
        Some(file) => sources.get_documents(file).first()?.value(),
        None => {
            let resources = list_implicit_resources(sources, directory, declaration);
            let relative = resources.iter().filter_map(|path| paths::strip_directory(path, directory));
            let items: Vec<_> = relative.map(|path| Json::string(arena, path)).collect();
            Json::map(arena, &[("resources", Json::list(arena, &items))])
        }
    };
    for &(key, value) in declaration.get_kustomize_settings().value().entries() {
        let current = kustomization.field(key);
        let (key, merged) = match key {
            "targetNamespace" => ("namespace", value),
            "namespace" | "namePrefix" | "nameSuffix" => (key, value),
            "patches" | "components" => (key, Json::list(arena, &[current.items(), value.items()].concat())),
            "images" | "replicas" => (key, replace_named_items(arena, current, value)),
            "commonLabels" | "commonAnnotations" => {
                let base = if current.is_map() { current } else { Json::EMPTY_MAP };
                (key, value.entries().iter().fold(base, |map, &(key, value)| map.with(arena, key, value)))
            }
            _ => continue,
        };
        kustomization = kustomization.with(arena, key, merged);
    }
    let name = existing.map_or_else(|| paths::join(directory, "kustomization.yaml"), str::to_owned);
    Some((name, to_json(kustomization)))
}

/// Returns the items of `current` whose name is not in `overrides`, followed by `overrides`.
fn replace_named_items<'a>(arena: &'a Arena, current: Value<'a>, overrides: Value<'a>) -> Value<'a> {
    let overrides: Vec<_> =
        overrides.items().iter().map(|item| item.as_str().map_or(*item, |it| parse_image(arena, it))).collect();
    let kept = current.items().iter().filter(|item| overrides.iter().all(|it| it.field("name") != item.field("name")));
    Json::list(arena, &kept.chain(&overrides).copied().collect::<Vec<_>>())
}

/// Converts Argo CD's `[name=]image[:tag|@digest]` to an item of `images`.
pub fn parse_image<'a>(arena: &'a Arena, text: &'a str) -> Value<'a> {
    let (name, image) = text.split_once('=').map_or((None, text), |(name, image)| (Some(name), image));
    let (image, digest) = image.split_once('@').map_or((image, None), |(image, digest)| (image, Some(digest)));
    let tagged = image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/'));
    let (new_name, tag) = tagged.map_or((image, None), |(image, tag)| (image, Some(tag)));
    let fields = [("name", name.or(Some(new_name))), ("newName", Some(new_name)), ("newTag", tag), ("digest", digest)];
    let entries: Vec<_> =
        fields.into_iter().filter_map(|(key, text)| Some((key, Json::from_str(arena, text?)))).collect();
    Json::map(arena, &entries)
}
