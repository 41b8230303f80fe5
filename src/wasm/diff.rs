//! Reports on a write.

use super::object_set::SourceFiles;
use super::{Engine, Reply, json, options, text};
use crate::analysis::DiffFiles;
use crate::api;
use crate::error::Input;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    pub fn diff(&self, live: SourceFiles, desired: SourceFiles, previous: Option<SourceFiles>, options: &str) -> Reply {
        let previous = previous.as_ref().map(|files| &files.0[..]);
        let files = DiffFiles { live: &live.0, desired: &desired.0, previous };
        Ok(json(&api::diff_files(&self.0, files, &options::parse_options(options)?)?))
    }

    pub fn identify_release(&self, live: SourceFiles, options: &str) -> Reply {
        Ok(json(&api::identify_release(&self.0, &live.0, &options::parse_options(options)?)?))
    }

    pub fn migrate_release(&self, live: SourceFiles, desired: SourceFiles, options: &str) -> Reply {
        Ok(json(&api::migrate_release(&self.0, &live.0, &desired.0, &options::parse_options(options)?)?))
    }

    pub fn migrate(&self, live: &[u8], desired: Option<Vec<u8>>, options: &str) -> Reply {
        let desired = desired.as_deref().map(|bytes| text(bytes, Input::Desired)).transpose()?;
        Ok(json(&api::migrate(
            &self.0,
            text(live, Input::Live)?,
            desired.as_deref(),
            &options::parse_options(options)?,
        )?))
    }
}
