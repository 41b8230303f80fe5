//! Snapshots of every output format, for the release in `release/` and for each single object in `fixtures/`.

use fieldlens::{Diff, DiffFiles, DiffOptions, OutputFormat, OutputOptions, Schemas, SourceFile};
use std::fs;
use std::path::{Path, PathBuf};

const FORMATS: [(&str, OutputFormat); 3] =
    [("text", OutputFormat::Text), ("markdown", OutputFormat::Markdown), ("github", OutputFormat::Github)];

fn get_directory(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/reports").join(name)
}

/// Returns the diff of the files in `directory`, and the options that preview its edits.
fn compute_diff(directory: &Path) -> (Diff, OutputOptions) {
    let [live, manifest, options] =
        ["live.yaml", "manifest.yaml", "options.json"].map(|name| fs::read_to_string(directory.join(name)).unwrap());
    let options: DiffOptions = serde_json::from_str(&options).unwrap();
    let (live, desired) =
        ([SourceFile::new("live.yaml", live.as_str())], [SourceFile::new("manifest.yaml", manifest.as_str())]);
    let files = DiffFiles { live: &live, desired: &desired, previous: None };
    let report = fieldlens::diff_files(&Schemas::default(), files, &options).unwrap();
    let options = serde_json::json!({ "files": [{ "name": "manifest.yaml", "text": manifest }] });
    (report, serde_json::from_value(options).unwrap())
}

fn edit_options(options: &OutputOptions, edit: impl FnOnce(&mut OutputOptions)) -> OutputOptions {
    let mut edited = options.clone();
    edit(&mut edited);
    edited
}

fn assert_output(directory: &Path, name: &str, output: String) {
    insta::with_settings!({ snapshot_path => directory, prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(name, output);
    });
}

#[test]
fn release_matches_snapshots_in_every_format() {
    let directory = get_directory("release");
    let (report, options) = compute_diff(&directory);
    for (name, format) in FORMATS {
        assert_output(
            &directory,
            name,
            fieldlens::format_diff(&report, &edit_options(&options, |it| it.format = format)),
        );
    }
    let all = edit_options(&options, |it| it.all = true);
    assert_output(&directory, "text-all", fieldlens::format_diff(&report, &all));
    let terminal = edit_options(&options, |it| (it.color, it.width) = (true, Some(80)));
    assert_output(&directory, "text-terminal", fieldlens::format_diff(&report, &terminal).replace('\x1b', "^"));
}

#[test]
fn single_objects_match_text_snapshots() {
    for entry in fs::read_dir(get_directory("fixtures")).unwrap() {
        let directory = entry.unwrap().path();
        let (report, options) = compute_diff(&directory);
        assert_output(&directory, "diff-text", fieldlens::format_diff(&report, &options));
    }
}

#[test]
fn lint_matches_snapshots_in_every_format() {
    let directory = get_directory("fixtures/invalid-manifest");
    let manifest = fs::read_to_string(directory.join("manifest.yaml")).unwrap();
    let report = fieldlens::lint_files(
        &Schemas::default(),
        &[SourceFile::new("manifest.yaml", manifest.as_str())],
        &Default::default(),
    );
    for (name, format) in FORMATS {
        let output = fieldlens::format_lint(&report, &edit_options(&OutputOptions::default(), |it| it.format = format));
        assert_output(&directory, &format!("lint-{name}"), output);
    }
}
