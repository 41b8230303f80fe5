//! The heading and the advice for each audit code.

use crate::diagnostic::AuditCode;

/// The code, title and advice of each topic, most severe first.
pub const TOPICS: [(AuditCode, &str, &str); 7] = [
    (
        AuditCode::RemovedVersion,
        "Entries at a version that the CRD no longer lists",
        "Repair these before any other write: `fieldlens diff` prints the patch that updates the entry's `apiVersion`.",
    ),
    (
        AuditCode::IncompatibleVersion,
        "Entries at a version whose schema lacks a field of the object",
        "Repair these before any other write: `fieldlens diff` prints the patch that updates the entry's `apiVersion`.",
    ),
    (
        AuditCode::RetiredVersion,
        "Entries at a retired built-in version",
        "Their fields are in effect unowned: any manager overwrites them without a conflict, and no apply deletes them.",
    ),
    (
        AuditCode::ClientSideLeftover,
        "Fields still owned by client-side apply",
        "Such a field is not deleted when it is removed from the manifest. Transfer it with `fieldlens migrate`.",
    ),
    (
        AuditCode::BeforeFirstApply,
        "Fields owned by before-first-apply",
        "Changing one conflicts, and removing one does not delete it. Transfer them with `fieldlens migrate`.",
    ),
    (
        AuditCode::SeveralAppliers,
        "Fields with several appliers",
        "The first applier to change such a field gets a conflict, so set each field in one manifest only.",
    ),
    (
        AuditCode::NoManagedFields,
        "Objects without managedFields",
        "Was `--show-managed-fields` forgotten? If not, the first apply gives all their fields to `before-first-apply`.",
    ),
];
