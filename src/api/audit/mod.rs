//! The state of `managedFields` across a whole cluster.

mod findings;
mod late_crds;
mod topics;
mod types;

pub use types::*;

use crate::apiserver::{LiveObject, MANAGED_FIELDS};
use crate::diagnostic::AuditCode;
use crate::error::{Error, Input};
use crate::input;
use crate::managed_fields::format_manager_label;
use crate::object_set::{ObjectRef, ParsedSource, SourceFile};
use crate::schema::Schemas;
use crate::syntax::SpannedValue;
use crate::value::compare_strings;
use crate::value::{Value, to_json};
use findings::check_object;
use late_crds::LateCrds;

/// What the key adds to an object as JSON, with its brackets.
const KEY_BYTES: usize = r#""managedFields":[]"#.len();

/// An audit that takes its objects a piece at a time, and keeps only totals and findings.
#[derive(Default)]
pub struct Auditor {
    audit: Audit,
    late_crds: LateCrds,
    /// Whether the input is known to have been read with its managedFields.
    is_snapshot: bool,
}

/// Leftovers, retired versions, shared fields and the bytes spent on managedFields, across the objects of a text.
pub fn audit(schemas: &Schemas, objects: &str) -> Audit {
    let mut auditor = Auditor::default();
    auditor.add(schemas, &SourceFile::unnamed(objects));
    auditor.finish()
}

impl Auditor {
    /// Counts more objects in, and answers for each. What cannot be read goes to [`Audit::errors`].
    ///
    /// A finding that depends on a CRD of another call is only in the result of [`Self::finish`].
    pub fn add(&mut self, schemas: &Schemas, file: &SourceFile) -> Vec<AuditedObject> {
        let arena = &input::create_arena(file.text().len() * 2);
        let locate_error = |error: Error| error.with_input(Input::Live).with_file(file.name());
        let source = match file.piece().and_then(|piece| ParsedSource::new(arena, schemas, piece, Input::Live)) {
            Ok(source) => source,
            Err(error) => {
                self.audit.errors.push(locate_error(error));
                return Vec::new();
            }
        };
        self.is_snapshot |= source.is_snapshot;
        let mut objects = Vec::new();
        for &document in &source.parsed.documents {
            let Ok(live) = source.live(document).map_err(|error| self.audit.errors.push(locate_error(error))) else {
                continue;
            };
            let mut object = self.count(&source, &live, document);
            object.file = file.name().map(str::to_owned);
            object.findings.retain(|finding| !self.is_snapshot || finding.code != AuditCode::NoManagedFields);
            let is_pending = self.late_crds.add(arena, document.value, &live, self.audit.flagged.len());
            if is_pending || !object.findings.is_empty() {
                self.audit.flagged.push(object.clone());
            }
            objects.push(object);
        }
        objects
    }

    fn count<'a>(
        &mut self,
        reading: &ParsedSource<'a>,
        live: &LiveObject<'a>,
        document: SpannedValue<'a>,
    ) -> AuditedObject {
        let audit = &mut self.audit;
        audit.objects += 1;
        let size = |value: Value<'_>| to_json(value).len();
        let mut managed = if live.entries.is_empty() { 0 } else { KEY_BYTES };
        let mut names = Vec::new();
        for (entry, &encoded) in live.entries.iter().zip(document.value.at(MANAGED_FIELDS).items()) {
            let bytes = size(encoded) + 1;
            managed += bytes;
            let usage = get_usage(&mut audit.by_manager, entry.name);
            usage.bytes += bytes as u64;
            names.push(entry.name);
        }
        names.sort_by(|a, b| compare_strings(a, b));
        names.dedup();
        names.into_iter().for_each(|name| get_usage(&mut audit.by_manager, name).objects += 1);

        let (kind, bytes) = (live.kind, size(live.values) + managed);
        let by_kind = get_usage(&mut audit.by_kind, [kind.name, ".", kind.group()].concat().trim_end_matches('.'));
        by_kind.objects += 1;
        by_kind.bytes += managed as u64;
        audit.bytes += bytes as u64;
        audit.managed_fields_bytes += managed as u64;

        let labels: Vec<_> = live.entries.iter().map(|entry| format_manager_label(entry, kind.api_version)).collect();
        let findings = check_object(reading.arena, reading.catalog, live, &labels);
        AuditedObject {
            object: ObjectRef::from_object(live.values),
            file: None,
            range: Some(reading.piece.to_input_range(reading.range(document))),
            managers: labels,
            bytes: bytes as u32,
            managed_fields_bytes: managed as u32,
            findings,
        }
    }

    /// How many errors there are so far.
    pub fn error_count(&self) -> usize {
        self.audit.errors.len()
    }

    /// The audit of all that was added.
    pub fn finish(self) -> Audit {
        let Self { mut audit, late_crds, .. } = self;
        late_crds.resolve(&mut audit.flagged);
        audit.flagged.retain(|object| !object.findings.is_empty());
        for usages in [&mut audit.by_manager, &mut audit.by_kind] {
            usages.sort_by_key(|usage| std::cmp::Reverse(usage.bytes));
        }
        let topic = |&(code, title, advice)| {
            let has_it = |object: &&AuditedObject| object.findings.iter().any(|finding| finding.code == code);
            AuditTopic { code, title, advice, objects: audit.flagged.iter().filter(has_it).count() as u32 }
        };
        let topics = topics::TOPICS.iter().map(topic).filter(|topic| topic.objects > 0).collect::<Vec<_>>();
        Audit { topics, ..audit }
    }
}

/// The row of a name, in a table that is sorted by name.
fn get_usage<'u>(table: &'u mut Vec<Usage>, name: &str) -> &'u mut Usage {
    let at = table.binary_search_by(|usage| compare_strings(&usage.name, name)).unwrap_or_else(|at| {
        table.insert(at, Usage { name: name.to_owned(), objects: 0, bytes: 0 });
        at
    });
    &mut table[at]
}
