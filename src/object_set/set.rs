//! The objects of all files of one argument.

use super::classify::{is_other_yaml_error, resembles_object};
use super::snapshot::{MissingRecord, Snapshot, SnapshotHeader, is_snapshot_header};
use super::source_file::{Document, ParsedFile, SourceFile};
use crate::error::{Error, Input, Result};
use crate::input::require_type;
use crate::schema::is_openapi;
use crate::syntax::SpannedValue;
use crate::value::{Arena, Value};

/// The documents of some files, in order.
#[derive(Default)]
pub struct ObjectSet<'a> {
    files: Vec<ParsedFile<'a>>,
    /// For each document, the index of its file and its index in that file.
    positions: Vec<(usize, usize)>,
    /// The named files that hold only other YAML, such as `Chart.yaml`. Their documents are not in the set.
    pub skipped_files: Vec<&'a str>,
    /// The errors of the named files, or of their documents, that could not be used.
    pub errors: Vec<Error>,
    /// The OpenAPI documents among live objects, which a snapshot has in place of CRDs that it could not read.
    pub openapi_documents: Vec<Value<'a>>,
    /// Present if the live objects are those of a snapshot.
    pub snapshot: Option<Snapshot<'a>>,
}

impl<'a> ObjectSet<'a> {
    /// Parses the objects of `files`, which are the argument `input`. Fails only for a file without a name.
    pub fn parse(arena: &'a Arena, files: &'a [SourceFile], input: Input) -> Result<Self> {
        let mut set = Self::default();
        for file in files {
            let parsed = file.parse_objects(arena, input);
            let is_other_yaml = match &parsed {
                Ok(parsed) => !parsed.nodes.is_empty() && !parsed.nodes.iter().any(|node| resembles_object(node.value)),
                Err(error) => is_other_yaml_error(file, error),
            };
            // One live file of other YAML is a mistake, which must not look like an empty cluster.
            match file.name().filter(|_| is_other_yaml && (input != Input::Live || files.len() > 1)) {
                Some(name) => set.skipped_files.push(name),
                None => set.add_file(arena, parsed, input)?,
            }
        }
        Ok(set)
    }

    /// Parses `files` as patches, which are documents of any type.
    pub fn parse_patches(arena: &'a Arena, files: &'a [SourceFile]) -> Result<Self> {
        let mut set = Self::default();
        for file in files {
            set.add_file(arena, file.parse_documents(arena, Input::Desired), Input::Desired)?;
        }
        Ok(set)
    }

    fn add_file(&mut self, arena: &'a Arena, parsed: Result<ParsedFile<'a>>, input: Input) -> Result<()> {
        let file = match parsed {
            Ok(file) => file,
            Err(error) => return self.add_error(error),
        };
        for (index, document) in file.documents().enumerate() {
            match self.accept_document(arena, file.nodes[index].value, input) {
                Ok(true) => self.positions.push((self.files.len(), index)),
                Ok(false) => {}
                Err(error) => self.add_error(document.locate_error(error).with_input(input))?,
            }
        }
        self.files.push(file);
        Ok(())
    }

    /// Returns whether `value` is a member of the set. Records it if it is a snapshot header or a schema.
    fn accept_document(&mut self, arena: &'a Arena, value: Value<'a>, input: Input) -> Result<bool> {
        if input != Input::Live {
            return Ok(true);
        }
        if is_snapshot_header(value) {
            self.snapshot.get_or_insert_default().add_header(arena, SnapshotHeader::decode(value)?);
            return Ok(false);
        }
        if is_openapi(value) {
            self.openapi_documents.push(value);
            return Ok(false);
        }
        // A live object without a kind may be the one that a manifest refers to, which would then look like a create.
        if value.field("kind").text().is_empty() {
            require_type("", SpannedValue::from(value))?;
        }
        Ok(true)
    }

    fn add_error(&mut self, error: Error) -> Result<()> {
        if error.file.is_none() {
            return Err(error);
        }
        self.errors.push(error);
        Ok(())
    }

    /// Returns the manifests of the previous revision, if a snapshot in this set has them.
    pub fn find_previous_revision(&self) -> Option<Self> {
        self.snapshot.as_ref()?;
        let file = self.files.iter().find_map(|file| {
            let mut headers = file.nodes.iter().filter(|node| is_snapshot_header(node.value));
            Some(file.with_items(headers.find_map(|header| header.get("previous"))?))
        })?;
        let positions = (0..file.nodes.len()).map(|index| (0, index)).collect();
        Some(Self { files: vec![file], positions, ..Self::default() })
    }

    /// The objects that a snapshot requested and did not get.
    pub fn missing_objects(&self) -> &[MissingRecord<'a>] {
        self.snapshot.as_ref().map_or(&[], |snapshot| &snapshot.missing)
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    pub fn get(&self, index: usize) -> Document<'_> {
        let (file_index, document_index) = self.positions[index];
        self.files[file_index].document(document_index)
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Document<'_>> + ExactSizeIterator {
        (0..self.len()).map(|index| self.get(index))
    }

    pub fn value(&self, index: usize) -> Value<'a> {
        let (file_index, document_index) = self.positions[index];
        self.files[file_index].nodes[document_index].value
    }

    pub fn values(&self) -> impl Iterator<Item = Value<'a>> {
        (0..self.len()).map(|index| self.value(index))
    }
}
