//! Finds the path that the author of an unknown field probably intended.

use crate::analysis::Locator;
use crate::diagnostic::suggest;
use crate::fieldpath::{Path, PathElement};
use crate::schema::{Shape, Type};
use crate::syntax::SpannedValue;
use crate::typed::{self, DuplicateKeys};
use crate::value::{Arena, Json, Value};

/// The number of parent maps of the expected path that the manifest may lack, such as `template` and `spec`.
const MAX_MISSING_PARENTS: usize = 2;

/// Returns the sibling of `path` with a similar name, or else the nearest path with its name that accepts its value.
pub fn find_expected_path<'a>(arena: &'a Arena, root: Type<'a>, object: Value<'a>, path: Path<'a>) -> Option<Path<'a>> {
    let [parents @ .., PathElement::Field(name)] = path else { return None };
    let locator = Locator::new(arena, root, SpannedValue::from(object));
    let (siblings, value) = (locator.find(parents)?.value, locator.find(path)?.value);
    let parent = parents.iter().fold(root, |ty, &element| ty.child(element));
    let mut search = PathSearch { arena, name, value, from: parents, path: Vec::new(), best: None };

    let declared = &parent.definition.map.as_ref()?.fields;
    let unset = declared.iter().map(|field| field.name).filter(|it| siblings.get(it).is_none());
    let suggestion = suggest::find_similar_name(name, &unset.collect::<Vec<_>>());
    let renamed = suggestion.map(|suggestion| [parents, &[PathElement::Field(suggestion)]].concat());
    if !suggestion.is_some_and(|suggestion| search.accepts_value(parent.field(suggestion))) {
        search.visit(root, object, 0);
    }
    Some(arena.alloc_slice_copy(&search.best.map(|best| best.1).or(renamed)?))
}

struct PathSearch<'a> {
    arena: &'a Arena,
    name: &'a str,
    value: Value<'a>,
    from: Path<'a>,
    path: Vec<PathElement<'a>>,
    /// The path with the least distance so far.
    best: Option<(usize, Vec<PathElement<'a>>)>,
}

impl<'a> PathSearch<'a> {
    /// Returns true if `self.value` is valid for `ty`, ignoring unknown fields below its first level.
    fn accepts_value(&self, ty: Type<'a>) -> bool {
        let errors = typed::validate(self.arena, ty, self.value, DuplicateKeys::Allowed);
        let depth = 1 + usize::from(self.value.is_list());
        errors.iter().all(|it| it.path.len() > depth && it.is_unknown_field())
    }

    fn visit(&mut self, ty: Type<'a>, value: Value<'a>, missing: usize) {
        for (index, &item) in (0..).zip(value.items()) {
            self.visit_child(PathElement::Index(index), ty.item(), item, missing);
        }
        let Shape::Map(map) = ty.shape(value) else { return };
        for field in map.fields.iter().filter(|field| !matches!(field.name, "status" | "managedFields")) {
            let (element, ty) = (PathElement::Field(field.name), Type::new(field.type_id, ty.table));
            match value.get(field.name) {
                Some(child) => self.visit_child(element, ty, child, missing),
                None if field.name == self.name && self.accepts_value(ty) => self.add_candidate(element, missing),
                None if missing < MAX_MISSING_PARENTS => self.visit_child(element, ty, &Json::Null, missing + 1),
                None => {}
            }
        }
    }

    fn visit_child(&mut self, element: PathElement<'a>, ty: Type<'a>, value: Value<'a>, missing: usize) {
        self.path.push(element);
        self.visit(ty, value, missing);
        self.path.pop();
    }

    /// Wrong indentation moves a field to an ancestor or a descendant. Any other path must be near.
    fn add_candidate(&mut self, field: PathElement<'a>, missing: usize) {
        let common = self.path.iter().zip(self.from).take_while(|(a, b)| a == b).count();
        let (up, down) = (self.from.len() - common, self.path.len() - common);
        let distance = up + down + 2 * missing;
        let is_plausible = up == 0 || down == 0 || distance <= 3;
        if is_plausible && self.best.as_ref().is_none_or(|best| distance < best.0) {
            self.best = Some((distance, [&self.path[..], &[field]].concat()));
        }
    }
}
