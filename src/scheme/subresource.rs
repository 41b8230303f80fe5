//! The subresources that accept writes.

/// The subresource that a request writes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subresource {
    /// The main resource.
    #[default]
    None,
    Status,
    Scale,
    Approval,
    EphemeralContainers,
    Resize,
    Binding,
    Eviction,
    Finalize,
    Token,
    /// A name that no kind serves.
    Unknown,
}

impl Subresource {
    const KNOWN: &[Self] = &[
        Self::None,
        Self::Status,
        Self::Scale,
        Self::Approval,
        Self::EphemeralContainers,
        Self::Resize,
        Self::Binding,
        Self::Eviction,
        Self::Finalize,
        Self::Token,
    ];

    /// `name` is empty for the main resource.
    pub fn from_name(name: &str) -> Self {
        Self::KNOWN.iter().copied().find(|subresource| subresource.name() == name).unwrap_or(Self::Unknown)
    }

    /// The name in a URL and in a managedFields entry.
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "",
            Self::Status => "status",
            Self::Scale => "scale",
            Self::Approval => "approval",
            Self::EphemeralContainers => "ephemeralcontainers",
            Self::Resize => "resize",
            Self::Binding => "binding",
            Self::Eviction => "eviction",
            Self::Finalize => "finalize",
            Self::Token => "token",
            Self::Unknown => "unknown",
        }
    }

    /// Whether the subresource accepts a patch or an apply.
    pub fn supports_patch(self) -> bool {
        !matches!(self, Self::Binding | Self::Eviction | Self::Finalize | Self::Token)
    }

    /// Whether this is the main resource or `scale`, through which managers write what a manifest describes.
    pub fn writes_spec(self) -> bool {
        matches!(self, Self::None | Self::Scale)
    }

    pub fn is_none(self) -> bool {
        self == Self::None
    }
}

/// Compares the name in a request or in a managedFields entry.
impl PartialEq<Subresource> for &str {
    fn eq(&self, subresource: &Subresource) -> bool {
        *self == subresource.name()
    }
}
