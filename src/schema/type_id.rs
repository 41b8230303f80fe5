//! References to types.

#[derive(Clone, Copy, PartialEq)]
pub enum Scalar {
    String,
    Number,
    Boolean,
    Any,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum TypeId {
    /// An index into the bundled table.
    Builtin(u16),
    /// An index into the table of the schema that names it.
    Local(u32),
    Scalar(Scalar),
    /// Schemaless: maps are granular, lists atomic.
    Deduced,
    /// Schemaless, and one value.
    Opaque,
    /// Nothing is known. As `Deduced`, but a map counts as a struct, which is what most maps are.
    #[default]
    Unknown,
}
