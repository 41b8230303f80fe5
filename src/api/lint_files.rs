//! Lints a set of named files.

use super::lint::LintOptions;
use super::lint::lint_source;
use crate::diagnostic::Lint;
use crate::error::{Error, Input, Result};
use crate::input::create_arena;
use crate::object_set::{ParsedSource, SourceFile, add_crds_of_files, is_other_yaml_error};
use crate::schema::{Catalog, Schemas};
use crate::value::Arena;
use serde::{Deserialize, Serialize};

/// The findings in a set of files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LintReport {
    /// In the order of the files, and then of their text.
    pub findings: Vec<FileLint>,
    /// The errors of the files that could not be parsed.
    pub errors: Vec<Error>,
    /// The number of Kubernetes objects that were checked.
    pub object_count: u32,
}

/// A finding with the name of its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FileLint {
    /// "" if the file has no name.
    pub file: String,
    /// The finding.
    #[serde(flatten)]
    pub finding: Lint,
}

/// As [`lint`](crate::lint), for many files. A CRD in any file supplies the schema for all of them.
pub fn lint_files(schemas: &Schemas, files: &[SourceFile], options: &LintOptions) -> LintReport {
    let subresource = options.subresource.as_deref().unwrap_or_default();
    let crd_arena = Arena::new();
    let catalog = add_crds_of_files(&crd_arena, schemas.catalog(), files);
    let mut arena = create_arena(0);
    let mut report = LintReport::default();
    for file in files {
        arena.reset();
        match report.add_file(&arena, catalog, file, subresource) {
            Err(error) if !is_other_yaml_error(file, &error) => {
                report.errors.push(error.with_input(Input::Desired).with_file(file.name()));
            }
            _ => {}
        }
    }
    report
}

impl LintReport {
    fn add_file<'a>(
        &mut self,
        arena: &'a Arena,
        catalog: Catalog<'a>,
        file: &'a SourceFile,
        subresource: &str,
    ) -> Result<()> {
        let source = ParsedSource::with_catalog(arena, catalog, file.piece()?, Input::Desired)?;
        let objects = source.parsed.documents.iter().filter(|document| !document.value.field("kind").text().is_empty());
        self.object_count += objects.count() as u32;
        let add_file_name = |finding| FileLint { file: file.name().unwrap_or_default().to_owned(), finding };
        self.findings.extend(lint_source(&source, subresource).into_iter().map(add_file_name));
        Ok(())
    }
}
