//! Keeps `pkg/src/types.ts` equal to what the Rust types serialise as. `UPDATE_TYPES=1 cargo test typescript` rewrites it.

use std::collections::BTreeMap;
use ts_rs::{Config, TS, TypeVisitor};

/// Declarations by name.
struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_none() {
            return;
        }
        let text = format!("{}export {}\n", T::docs().unwrap_or_default(), T::decl(&self.0));
        if self.1.insert(T::ident(&self.0), text).is_none() {
            T::visit_dependencies(self);
        }
    }
}

#[test]
#[cfg(not(target_arch = "wasm32"))]
fn the_package_declares_these_types() {
    let mut all = Declarations(Config::new().with_large_int("number"), BTreeMap::new());
    all.visit::<crate::Audit>();
    all.visit::<crate::Blame>();
    all.visit::<crate::ExplainOptions>();
    all.visit::<crate::Explanation>();
    all.visit::<crate::HistoryEnd>();
    all.visit::<crate::HistoryOptions>();
    all.visit::<crate::FieldPath>();
    all.visit::<crate::Lint>();
    all.visit::<crate::ListedObject>();
    all.visit::<crate::ClusterState>();
    all.visit::<crate::LintReport>();
    all.visit::<crate::ReleaseMigration>();
    all.visit::<crate::ReleaseIdentity>();
    all.visit::<crate::Why>();
    all.visit::<crate::Caveat>();
    all.visit::<crate::Concealed>();
    all.visit::<crate::Conflict>();
    all.visit::<crate::StatusCause>();
    all.visit::<crate::Diff>();
    all.visit::<crate::DiffOptions>();
    all.visit::<crate::DiffOutline>();
    all.visit::<crate::OutputOptions>();
    all.visit::<crate::Error>();
    all.visit::<crate::MigrateOptions>();
    all.visit::<crate::Migration>();
    all.visit::<crate::Matches>();
    all.visit::<crate::render::DeployCommandOptions>();
    all.visit::<crate::render::FieldOrigin>();
    all.visit::<crate::render::OriginQuery>();
    all.visit::<crate::render::RenderFailure>();
    all.visit::<crate::render::RenderPlan>();
    all.visit::<crate::render::SourceEdit>();
    all.visit::<crate::render::TargetIndex>();

    let heading = "// Generated from the Rust types by `UPDATE_TYPES=1 cargo test typescript`.\n".to_owned();
    let text = [heading].into_iter().chain(all.1.into_values()).collect::<Vec<_>>().join("\n");
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/pkg/src/types.ts");
    if std::env::var_os("UPDATE_TYPES").is_some() {
        std::fs::write(file, &text).unwrap();
    }
    assert!(std::fs::read_to_string(file).unwrap() == text, "pkg/src/types.ts is out of date");
}
