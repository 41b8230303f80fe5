//! Paths for programs. A printed path is ambiguous, since keys contain dots.

use crate::fieldpath::PathElement;
use crate::syntax::parse_json;
use crate::value::{Arena, Json, to_json};
use serde::{Deserialize, Serialize};

/// One step of a path. Values are JSON text, so that integers stay exact.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Segment {
    /// A field of a struct, or a key of a map.
    Field(String),
    /// The item of a keyed list that has these key fields, such as `{"name":"app"}`.
    Key(String),
    /// A member of a set.
    Value(String),
    /// The item at a position.
    Index(u32),
}

impl Segment {
    pub(crate) fn from_element(element: PathElement<'_>) -> Self {
        match element {
            PathElement::Field(name) => Self::Field(name.to_owned()),
            PathElement::Key(key) => Self::Key(to_json(&Json::Map(key))),
            PathElement::Value(value) => Self::Value(to_json(value)),
            PathElement::Index(index) => Self::Index(index),
        }
    }

    /// `None` where its JSON is broken.
    pub(crate) fn element<'a>(&'a self, arena: &'a Arena) -> Option<PathElement<'a>> {
        Some(match self {
            Self::Field(name) => PathElement::Field(name),
            Self::Key(json) => match parse_json(arena, json)? {
                Json::Map(key) => PathElement::Key(*key),
                _ => return None,
            },
            Self::Value(json) => PathElement::Value(parse_json(arena, json)?),
            Self::Index(index) => PathElement::Index(*index),
        })
    }

    pub(crate) fn from_path(path: &[PathElement<'_>]) -> Vec<Self> {
        path.iter().map(|&element| Self::from_element(element)).collect()
    }
}
