#![no_main]

use fieldlens::{LintOptions, Outcome, PatchType, WriteOptions};
use fieldlens_fuzz::{NOW, Scenario, mutate};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(Scenario { verb, force, manager, subresource, live, body, schemas }) = Scenario::parse(data) else {
        return;
    };
    let mut options = WriteOptions::new(manager);
    (options.subresource, options.now, options.force) = (Some(subresource.into()), Some(NOW.into()), force);
    let patch = |patch_type| fieldlens::patch(&schemas, live, body, patch_type, &options);
    let outcome = match verb {
        0 | 1 => fieldlens::apply(&schemas, live, body, &options),
        2 => fieldlens::kubectl_apply(&schemas, live, body, &options),
        3 => fieldlens::update(&schemas, live, body, &options),
        4 => patch(PatchType::Merge),
        5 => patch(PatchType::Json),
        6 => patch(PatchType::Strategic),
        _ => {
            let live = live.unwrap_or_default();
            let _ = fieldlens::matches(&schemas, Some(live), body, &options);
            let _ = fieldlens::ownership(&schemas, live);
            let mut lint_options = LintOptions::default();
            lint_options.subresource = options.subresource.clone();
            let _ = fieldlens::lint(&schemas, body, &lint_options);
            let _ = fieldlens::hide_secrets(&[live, body]);
            fieldlens::audit(&schemas, live);
            return;
        }
    };
    if let Ok(Outcome::Stored { object, .. }) = outcome {
        fieldlens::ownership(&schemas, object.to_yaml()).expect("a stored object can be read");
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
