//! A CRD's `openAPIV3Schema`, compiled once into the tree that pruning, defaulting and validation walk.

use crate::formats::{Pattern, StringFormat};
use crate::value::{Arena, Json, Value, search, strings_equal};
use std::any::Any;
use std::sync::OnceLock;

/// One node of a structural schema.
#[derive(Clone, Copy)]
pub struct Structural<'a> {
    pub value_type: ValueType,
    pub rejects_null: bool,
    pub preserves_unknown_fields: bool,
    /// Whether the value has `apiVersion`, `kind` and `metadata`. True at the root.
    pub is_resource: bool,
    /// Sorted by name.
    pub properties: &'a [(&'a str, Structural<'a>)],
    pub additional_properties: Option<&'a Structural<'a>>,
    pub items: Option<&'a Structural<'a>>,
    pub list_semantics: ListSemantics<'a>,
    /// Null if there is none.
    pub default: Value<'a>,
    /// The `format` keyword as written, or "".
    pub format: &'a str,
    pub constraints: &'a [Constraint<'a>],
    pub rules: &'a [ValidationRule<'a>],
    pub subtree: SubtreeSummary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    Any,
    Array,
    Boolean,
    Integer,
    IntOrString,
    Number,
    Object,
    String,
}

/// The value of `x-kubernetes-list-type`.
#[derive(Clone, Copy)]
pub enum ListSemantics<'a> {
    Atomic,
    Set,
    /// With the names in `x-kubernetes-list-map-keys`.
    Map(&'a [Value<'a>]),
}

/// An OpenAPI keyword that restricts values. Each applies only to the JSON types that it is defined for.
#[derive(Clone, Copy)]
pub enum Constraint<'a> {
    Enum(&'a [Value<'a>]),
    Minimum {
        limit: f64,
        is_exclusive: bool,
    },
    Maximum {
        limit: f64,
        is_exclusive: bool,
    },
    MultipleOf(f64),
    MinLength(usize),
    MaxLength(usize),
    Pattern(&'a Pattern),
    Format(StringFormat),
    MinItems(usize),
    MaxItems(usize),
    MinProperties(usize),
    MaxProperties(usize),
    Required(&'a [Value<'a>]),
    /// `additionalProperties: false`.
    NoAdditionalProperties,
    AllOf(&'a [Structural<'a>]),
    AnyOf(&'a [Structural<'a>]),
    OneOf(&'a [Structural<'a>]),
    Not(&'a Structural<'a>),
}

/// One entry of `x-kubernetes-validations`. An absent string is "".
#[derive(Clone, Copy)]
pub struct ValidationRule<'a> {
    pub rule: CelExpression<'a>,
    pub message: &'a str,
    pub message_expression: Option<CelExpression<'a>>,
    pub reason: &'a str,
    pub field_path: &'a str,
    pub has_optional_old_self: bool,
}

/// The source of a CEL expression, with a slot for its compiled form, whose type belongs to a higher layer.
#[derive(Clone, Copy)]
pub struct CelExpression<'a> {
    pub source: &'a str,
    compiled: &'a OnceLock<Box<dyn Any + Send + Sync>>,
}

/// What a node or any of its descendants declares, so that a walk can skip subtrees that have nothing for it.
#[derive(Clone, Copy)]
pub struct SubtreeSummary {
    pub has_defaults: bool,
    pub has_rules: bool,
    pub has_resources: bool,
    pub has_unique_lists: bool,
    /// Whether a stored value can have fields that the schema does not declare.
    pub has_undeclared_fields: bool,
}

impl<'a> Structural<'a> {
    /// The absence of a schema: nothing is validated, and every field is pruned.
    pub const EMPTY: &'static Structural<'static> = &Structural {
        value_type: ValueType::Any,
        rejects_null: false,
        preserves_unknown_fields: false,
        is_resource: false,
        properties: &[],
        additional_properties: None,
        items: None,
        list_semantics: ListSemantics::Atomic,
        default: &Json::Null,
        format: "",
        constraints: &[],
        rules: &[],
        subtree: SubtreeSummary {
            has_defaults: false,
            has_rules: false,
            has_resources: false,
            has_unique_lists: false,
            has_undeclared_fields: true,
        },
    };

    /// A schema that accepts and keeps any value.
    pub const OPEN: &'static Structural<'static> = &Structural { preserves_unknown_fields: true, ..*Structural::EMPTY };

    /// The root schema of a kind for which none is loaded.
    pub const OPEN_RESOURCE: &'static Structural<'static> = &Structural { is_resource: true, ..*Structural::OPEN };

    /// Compiles the root schema of a kind. Patterns and CEL expressions are compiled later, on first use.
    pub fn compile(arena: &'a Arena, schema: Value<'a>) -> &'a Self {
        arena.alloc(Self { is_resource: true, ..Compiler { arena, is_branch: false }.compile_node(schema) })
    }

    pub fn get_property(&self, name: &str) -> Option<&'a Self> {
        let index = if self.properties.len() <= 16 {
            self.properties.iter().position(|property| strings_equal(property.0, name))
        } else {
            search(self.properties, name, |property| property.0).ok()
        };
        index.map(|index| &self.properties[index].1)
    }

    /// Returns the schema of the value under `key`, or `None` if the key is undeclared.
    pub fn get_child(&self, key: &str) -> Option<&'a Self> {
        self.get_property(key).or(self.additional_properties)
    }

    pub fn get_item_schema(&self) -> &'a Self {
        self.items.unwrap_or(Self::EMPTY)
    }
}

impl ValueType {
    pub fn name(self) -> &'static str {
        match self {
            Self::Any => "any",
            Self::Array => "array",
            Self::Boolean => "boolean",
            Self::Integer => "integer",
            Self::IntOrString => "integer or string",
            Self::Number => "number",
            Self::Object => "object",
            Self::String => "string",
        }
    }

    fn from_schema(schema: Value<'_>) -> Self {
        match schema.field("type").text() {
            _ if schema.field("x-kubernetes-int-or-string").is_true() => Self::IntOrString,
            "array" => Self::Array,
            "boolean" => Self::Boolean,
            "integer" => Self::Integer,
            "number" => Self::Number,
            "object" => Self::Object,
            "string" => Self::String,
            _ => Self::Any,
        }
    }
}

impl<'a> CelExpression<'a> {
    /// Returns the result of `compile`, which runs only on the first call.
    pub fn get_or_compile<T: Any + Send + Sync>(&self, compile: impl FnOnce(&str) -> T) -> &'a T {
        let compiled = self.compiled.get_or_init(|| Box::new(compile(self.source)));
        compiled.downcast_ref().expect("every caller compiles to the same type")
    }
}

#[derive(Clone, Copy)]
struct Compiler<'a> {
    arena: &'a Arena,
    /// Whether the node is inside `allOf`, `anyOf`, `oneOf` or `not`, where it needs no type.
    is_branch: bool,
}

impl<'a> Compiler<'a> {
    fn compile_node(self, schema: Value<'a>) -> Structural<'a> {
        if !schema.is_map() {
            return *Structural::EMPTY;
        }
        let value_type = ValueType::from_schema(schema);
        let preserves_unknown_fields = schema.field("x-kubernetes-preserve-unknown-fields").is_true();
        if value_type == ValueType::Any && !preserves_unknown_fields && !self.is_branch {
            // Only an OpenAPI document has such a node: a `$ref`, or what its version 2 cannot express.
            return *Structural::OPEN;
        }
        let compile_child = |keyword| schema.get(keyword).map(|child| &*self.arena.alloc(self.compile_node(child)));
        let properties = schema.field("properties").entries().iter();
        let mut node = Structural {
            value_type,
            rejects_null: !schema.field("nullable").is_true(),
            preserves_unknown_fields,
            is_resource: schema.field("x-kubernetes-embedded-resource").is_true(),
            properties: self
                .arena
                .alloc_slice_fill_iter(properties.map(|&(name, child)| (name, self.compile_node(child)))),
            additional_properties: compile_child("additionalProperties"),
            items: compile_child("items"),
            list_semantics: match schema.field("x-kubernetes-list-type").text() {
                "set" => ListSemantics::Set,
                "map" => ListSemantics::Map(schema.field("x-kubernetes-list-map-keys").items()),
                _ => ListSemantics::Atomic,
            },
            default: schema.field("default"),
            format: schema.field("format").text(),
            constraints: self.compile_constraints(schema, value_type),
            rules: self.compile_rules(schema.field("x-kubernetes-validations").items()),
            ..*Structural::EMPTY
        };
        node.subtree = summarize_subtree(&node);
        node
    }

    fn compile_constraints(self, schema: Value<'a>, value_type: ValueType) -> &'a [Constraint<'a>] {
        let branch_compiler = Self { is_branch: true, ..self };
        let compile_constraint = |&(keyword, argument): &(&str, Value<'a>)| {
            let count = || usize::try_from(argument.as_int()?).ok();
            let number = || match *argument {
                Json::Int(number) => Some(number as f64),
                Json::Float(number) => Some(number),
                _ => None,
            };
            let non_empty_items = || Some(argument.items()).filter(|items| !items.is_empty());
            let branches = || {
                let branches = non_empty_items()?.iter().map(|&branch| branch_compiler.compile_node(branch));
                Some(&*self.arena.alloc_slice_fill_iter(branches))
            };
            let is_set = |keyword| schema.field(keyword).is_true();
            Some(match keyword {
                "enum" => Constraint::Enum(non_empty_items()?),
                "minimum" => Constraint::Minimum { limit: number()?, is_exclusive: is_set("exclusiveMinimum") },
                "maximum" => Constraint::Maximum { limit: number()?, is_exclusive: is_set("exclusiveMaximum") },
                "multipleOf" => Constraint::MultipleOf(number()?),
                "minLength" => Constraint::MinLength(count()?),
                "maxLength" => Constraint::MaxLength(count()?),
                "pattern" => Constraint::Pattern(self.arena.alloc_owned(Pattern::new(argument.as_str()?))),
                "format" if matches!(value_type, ValueType::String | ValueType::IntOrString | ValueType::Any) => {
                    Constraint::Format(StringFormat::from_name(argument.text())?)
                }
                "minItems" => Constraint::MinItems(count()?),
                "maxItems" => Constraint::MaxItems(count()?),
                "minProperties" => Constraint::MinProperties(count()?),
                "maxProperties" => Constraint::MaxProperties(count()?),
                "required" => Constraint::Required(non_empty_items()?),
                "additionalProperties" if matches!(argument, Json::Bool(false)) => Constraint::NoAdditionalProperties,
                "allOf" => Constraint::AllOf(branches()?),
                "anyOf" => Constraint::AnyOf(branches()?),
                "oneOf" => Constraint::OneOf(branches()?),
                "not" if argument.is_map() => Constraint::Not(self.arena.alloc(branch_compiler.compile_node(argument))),
                _ => return None,
            })
        };
        self.arena.alloc_slice_copy(&schema.entries().iter().filter_map(compile_constraint).collect::<Vec<_>>())
    }

    fn compile_rules(self, entries: &'a [Value<'a>]) -> &'a [ValidationRule<'a>] {
        let to_expression = |source| CelExpression { source, compiled: self.arena.alloc_owned(OnceLock::new()) };
        self.arena.alloc_slice_fill_iter(entries.iter().map(|entry| ValidationRule {
            rule: to_expression(entry.field("rule").text().trim()),
            message: entry.field("message").text().trim(),
            message_expression: entry.field("messageExpression").as_str().map(to_expression),
            reason: entry.field("reason").text(),
            field_path: entry.field("fieldPath").text(),
            has_optional_old_self: entry.field("optionalOldSelf").is_true(),
        }))
    }
}

fn summarize_subtree(node: &Structural<'_>) -> SubtreeSummary {
    let own = SubtreeSummary {
        has_defaults: !node.default.is_null(),
        has_rules: !node.rules.is_empty(),
        has_resources: node.is_resource,
        has_unique_lists: !matches!(node.list_semantics, ListSemantics::Atomic),
        has_undeclared_fields: node.preserves_unknown_fields || node.is_resource,
    };
    let children = node.properties.iter().map(|(_, child)| child).chain(node.additional_properties).chain(node.items);
    children.map(|child| child.subtree).fold(own, |summary, child| SubtreeSummary {
        has_defaults: summary.has_defaults || child.has_defaults,
        has_rules: summary.has_rules || child.has_rules,
        has_resources: summary.has_resources || child.has_resources,
        has_unique_lists: summary.has_unique_lists || child.has_unique_lists,
        has_undeclared_fields: summary.has_undeclared_fields || child.has_undeclared_fields,
    })
}
