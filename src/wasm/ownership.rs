//! Ownership, packed so that thousands of fields cross the boundary as one string and one array of numbers.

use super::{Engine, Reply, json, text};
use crate::api::visit_ownership;
use crate::error::Input;
use crate::fieldpath::PathElement;
use crate::fieldpath::Segment;
use crate::syntax::ParseMode;

use js_sys::{Array, Uint32Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    /// Gives the summary, then the steps as printed, the segments that are no field, and the rows. A row is: depth,
    /// length of the step in UTF-16 units, flags (1 a field, 2 absent, 4 has a range), the range if it has one, the
    /// number of owners, and the owners.
    #[wasm_bindgen(unchecked_return_type = "[summary: string, steps: string, segments: string, rows: Uint32Array]")]
    pub fn ownership(&self, live: &[u8], with_ranges: bool) -> Reply<Array> {
        let (mut steps, mut segments, mut rows) = (String::new(), Vec::new(), Vec::new());
        let detail = if with_ranges { ParseMode::WithSpans } else { ParseMode::ValuesOnly };
        let summary = visit_ownership(&self.0, &text(live, Input::Live)?, detail, &mut |row| {
            let Some(&element) = row.path.last() else { return };
            let start = steps.len();
            element.print(&mut steps);
            let step = &steps[start..];
            let units = if step.is_ascii() { step.len() } else { step.encode_utf16().count() };
            if !matches!(element, PathElement::Field(_)) {
                segments.push(Segment::from_element(element));
            }
            let flags = u32::from(row.is_field) | u32::from(row.is_absent) << 1 | u32::from(row.range.is_some()) << 2;
            rows.extend([row.path.len() as u32, units as u32, flags]);
            if let Some(range) = row.range {
                rows.extend([range.start.line, range.start.column, range.end.line, range.end.column]);
            }
            rows.push(row.owners.len() as u32);
            rows.extend(row.owners);
        })?;
        let rows = Uint32Array::from(&rows[..]);
        Ok(Array::of4(&json(&summary).into(), &steps.into(), &json(&segments).into(), &rows))
    }
}
