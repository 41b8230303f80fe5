//! Snapshots of every report on each directory in `fixtures/`. `INSTA_UPDATE=always cargo test --test reports` rewrites
//! them. Wording is pinned here and in no other test.

mod output;

use fieldlens::{DiffOptions, ExtractOptions, FieldQuery, MigrateOptions, Piece, Schemas};
use serde::Serialize;
use serde_json::Value;
use std::fs;
use std::path::Path;

struct Fixture {
    live: String,
    manifest: String,
    options: DiffOptions,
}

/// Compares the report that `create_report` returns for each fixture with its `<report_name>.snap`.
fn assert_snapshots<T: Serialize>(report_name: &str, create_report: impl Fn(&Schemas, &Fixture) -> T) {
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reports/fixtures")).unwrap() {
        let directory = entry.unwrap().path();
        let read_file = |name| fs::read_to_string(directory.join(name)).unwrap();
        let fixture = Fixture {
            live: read_file("live.yaml"),
            manifest: read_file("manifest.yaml"),
            options: serde_json::from_str(&read_file("options.json")).unwrap(),
        };
        let mut report = serde_json::to_value(create_report(&Schemas::default(), &fixture)).unwrap();
        abbreviate_ranges(&mut report);
        let yaml = fieldlens::to_yaml(&report.to_string()).unwrap();
        insta::with_settings!({ snapshot_path => &directory, prepend_module_to_snapshot => false, omit_expression => true }, {
            insta::assert_snapshot!(report_name, yaml);
        });
    }
}

/// Replaces each range in `value` with the string `line:column-line:column`.
fn abbreviate_ranges(value: &mut Value) {
    if value["start"]["line"].is_number() {
        let [start, end] = ["start", "end"].map(|key| format!("{}:{}", value[key]["line"], value[key]["column"]));
        *value = format!("{start}-{end}").into();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(abbreviate_ranges),
        Value::Object(entries) => entries.values_mut().for_each(abbreviate_ranges),
        _ => {}
    }
}

#[test]
fn diff_matches_snapshots() {
    assert_snapshots("diff", |schemas, it| fieldlens::diff(schemas, Some(&it.live), &it.manifest, &it.options));
}

#[test]
fn lint_matches_snapshots() {
    assert_snapshots("lint", |schemas, it| fieldlens::lint(schemas, &it.manifest, &Default::default()));
}

#[test]
fn blame_matches_snapshots() {
    let mut options = fieldlens::BlameOptions::default();
    options.brief = true;
    assert_snapshots("blame", |schemas, it| fieldlens::blame(schemas, &Piece::from(it.live.as_str()), &options));
}

#[test]
fn audit_matches_snapshots() {
    assert_snapshots("audit", |schemas, it| fieldlens::audit(schemas, &it.live));
}

#[test]
fn why_matches_snapshots() {
    assert_snapshots("why", |schemas, it| {
        let last_field = fieldlens::ownership(schemas, &it.live).unwrap().fields.pop().unwrap();
        fieldlens::why(schemas, &it.live, FieldQuery::Path(&last_field.path), &Default::default())
    });
}

#[test]
fn migrate_matches_snapshots() {
    let options = MigrateOptions::new("ci");
    assert_snapshots("migrate", |schemas, it| fieldlens::migrate(schemas, &it.live, Some(&it.manifest), &options));
}

#[test]
fn extract_matches_snapshots() {
    assert_snapshots("extract", |schemas, it| {
        let manager = fieldlens::ownership(schemas, &it.live).unwrap().managers.remove(0).name;
        fieldlens::extract(schemas, &it.live, &ExtractOptions::new(manager))
    });
}
