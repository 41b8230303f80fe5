//! Maps fields and edits of a rendered text back to the source files of its target.

use super::changes::{Change, collect_changes};
use super::field::RenderedField;
use super::helm::Chart;
use super::kustomize::{self, Overlay, find_kustomization};
use super::paths;
use super::setter::{Setter, Trace, locate_file};
use super::sources::Sources;
use super::types::{FieldOrigin, OriginQuery, RenderTarget, Renderer, SourceEdit};
use crate::error::Result;
use crate::source::LineIndex;
use crate::syntax::{self, ParseMode, SpannedValue};
use itertools::Itertools;

enum Project<'t, 'a> {
    Chart(Chart<'t, 'a>),
    Overlay(Overlay<'a>),
}

pub struct SourceMap<'t, 'a> {
    sources: &'t Sources<'a>,
    target: &'t RenderTarget,
    project: Project<'t, 'a>,
    rendered: &'a str,
    lines: LineIndex<'a>,
    objects: Vec<SpannedValue<'a>>,
}

/// Returns the file that stands for `target` as a whole.
pub fn get_entry_file(sources: &Sources<'_>, target: &RenderTarget) -> String {
    let own_file = match target.renderer {
        Renderer::Helm => sources.find_file(&target.path, "Chart.yaml"),
        Renderer::Kustomize => find_kustomization(sources, &target.path),
    };
    let declaring_file = target.declaration.as_ref().map(|declaration| declaration.file.as_str());
    declaring_file.or(own_file).unwrap_or(&target.path).to_owned()
}

impl<'t, 'a> SourceMap<'t, 'a> {
    pub fn new(sources: &'t Sources<'a>, target: &'t RenderTarget, rendered: &'a str) -> Result<Self> {
        let project = match target.renderer {
            Renderer::Helm => Project::Chart(Chart::new(sources, target)),
            Renderer::Kustomize => Project::Overlay(Overlay::load(sources, target)),
        };
        let objects = syntax::objects(sources.arena, rendered, ParseMode::WithSpans)?.documents;
        Ok(Self { sources, target, project, rendered, lines: LineIndex::new(rendered), objects })
    }

    pub fn find_origin(&self, query: &OriginQuery) -> FieldOrigin {
        let offset = self.lines.offset(query.position);
        let following = self.objects.partition_point(|it| it.span().is_some_and(|span| span.start <= offset));
        let field = self.objects[..following].last().map(|&object| RenderedField::from_offset(object, offset));
        let mut locations = match field.and_then(|field| self.trace_field(&field, query.live_value.as_deref())) {
            Some(Trace::Setters(setters)) => setters.iter().map(|setter| setter.locate(self.sources)).collect(),
            Some(Trace::File(file)) => vec![locate_file(file)],
            None => vec![locate_file(get_entry_file(self.sources, self.target))],
        };
        FieldOrigin { location: locations.remove(0), related: locations }
    }

    /// Returns alternative sets of source edits, best first, each of which may make the target render as `edited`.
    pub fn propose_edits(&self, edited: &'a str) -> Result<Vec<Vec<SourceEdit>>> {
        let edited = syntax::objects(self.sources.arena, edited, ParseMode::ValuesOnly)?.documents;
        let mut changes = Vec::new();
        for (&object, edited) in self.objects.iter().zip(&edited) {
            collect_changes(&mut RenderedField::from_object(object), edited.value, &mut changes);
        }
        let options: Vec<_> = changes.iter().map(|change| self.list_edit_options(change)).collect();
        if edited.len() != self.objects.len() || options.iter().any(Vec::is_empty) {
            return Ok(Vec::new());
        }
        // Each proposal costs a rendering, so the options are advanced together instead of in every combination.
        let combine = |rank: usize| {
            let edits = options.iter().flat_map(|options| options[rank.min(options.len() - 1)].clone());
            edits.sorted_by_key(|edit| (edit.file.clone(), edit.range.start)).dedup().collect::<Vec<_>>()
        };
        let is_disjoint = |edits: &Vec<SourceEdit>| {
            edits.array_windows().all(|[a, b]| a.file != b.file || a.range.end <= b.range.start)
        };
        Ok((0..options.iter().map(Vec::len).max().unwrap_or_default()).map(combine).filter(is_disjoint).collect())
    }

    fn list_edit_options(&self, (field, new): &Change<'a>) -> Vec<Vec<SourceEdit>> {
        let Some(Trace::Setters(setters)) = self.trace_field(field, None) else { return Vec::new() };
        let sources = self.sources;
        if let Some(new) = new {
            return setters
                .iter()
                .filter_map(|it| Some(vec![it.replace_value(sources, field.value(), new)?]))
                .collect();
        }
        let delete_all =
            |setters: &[Setter<'a>]| setters.iter().map(|it| it.delete_lines(sources)).collect::<Option<Vec<_>>>();
        match self.project {
            Project::Chart(_) => setters.chunks(1).filter_map(delete_all).collect(),
            // Deleting the field from a base would also change the other overlays, so `null` in the patch comes first.
            Project::Overlay(_) => {
                let set_null = setters[0].set_null(sources).filter(|_| setters.len() > 1).map(|edit| vec![edit]);
                set_null.into_iter().chain(delete_all(&setters)).collect()
            }
        }
    }

    fn trace_field(&self, field: &RenderedField<'a>, live_value: Option<&str>) -> Option<Trace<'a>> {
        match &self.project {
            Project::Chart(chart) => chart.trace_field(self.rendered, field, live_value),
            Project::Overlay(overlay) => kustomize::trace_field(self.sources, overlay, field),
        }
    }
}

/// Returns the paths that `target` reads, as far as `sources` shows them.
pub fn list_inputs(sources: &Sources<'_>, target: &RenderTarget) -> Vec<String> {
    match target.renderer {
        Renderer::Kustomize => Overlay::load(sources, target).inputs.into_iter().collect(),
        Renderer::Helm => {
            let declaring_file = target.declaration.iter().map(|declaration| &declaration.file);
            let files = target.values_files.iter().chain(declaring_file).cloned();
            [paths::join(&target.path, "**")].into_iter().chain(files).collect()
        }
    }
}
