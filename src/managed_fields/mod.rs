//! Queries over the managedFields of a live object.

mod extract;
mod known_managers;
mod owner;
mod owner_index;
mod transfer;

pub use extract::extract_configuration;
pub use known_managers::{
    HANDOVER_MANAGER, KnownManager, ManagerRole, find_known_manager, has_role, is_backup_restore, is_controller,
    is_manual_edit, known_managers,
};
pub use owner::{Owner, StaleVersion, check_entry_version, create_query_server, format_manager_label};
pub use owner_index::{OwnerIndex, Visit, is_list_key};
pub use transfer::transfer_fields;
