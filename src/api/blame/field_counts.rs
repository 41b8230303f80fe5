//! Counts an object's values by manager and by part.

use super::types::{FieldState, Holding, Part};
use crate::fieldpath::{PathElement, print_path};
use crate::managed_fields::Visit;

pub struct FieldCounts<'a> {
    /// By entry.
    pub fields_and_shared: Vec<[u32; 2]>,
    pub unowned: u32,
    /// Each part, with the owners of each of its values.
    parts: Vec<(Part, Vec<&'a [u32]>)>,
    brief: bool,
}

impl<'a> FieldCounts<'a> {
    pub fn new(entries: usize, brief: bool) -> Self {
        Self { fields_and_shared: vec![[0; 2]; entries], unowned: 0, parts: Vec::new(), brief }
    }

    /// Takes the fields of an object, parents first.
    pub fn add_field(&mut self, visit: &Visit<'_, 'a>, state: FieldState, line: &dyn Fn() -> u32) {
        let is_split = matches!(visit.path, [PathElement::Field("metadata" | "spec"), ..]);
        if !self.brief && visit.path.len() <= 1 + usize::from(is_split) {
            self.parts.push((Part { path: print_path(visit.path), line: line(), holdings: Vec::new() }, Vec::new()));
        }
        if !visit.is_leaf || state == FieldState::Untracked {
            return;
        }
        self.unowned += u32::from(visit.entries.is_empty());
        for &entry in visit.entries {
            let [fields, shared] = &mut self.fields_and_shared[entry as usize];
            *fields += 1;
            *shared += u32::from(visit.entries.len() > 1);
        }
        if let Some((_, values)) = self.parts.last_mut() {
            values.push(visit.entries);
        }
    }

    /// The parts that hold values, in the order of the text.
    pub fn into_parts(self) -> Vec<Part> {
        let mut parts = Vec::new();
        for (part, mut values) in self.parts.into_iter().filter(|(_, values)| !values.is_empty()) {
            values.sort();
            let create_holding = |equal: &[&[u32]]| Holding { owners: equal[0].to_vec(), fields: equal.len() as u32 };
            parts.push(Part {
                holdings: values.chunk_by(|a, b| a == b).map(create_holding).collect::<Vec<_>>(),
                ..part
            });
        }
        parts.sort_by_key(|a| a.line);
        parts
    }
}
