#![no_main]

use fieldlens::DiffOptions;
use fieldlens_fuzz::{NOW, Scenario, mutate};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(Scenario { force, manager, subresource, live, body, schemas, .. }) = Scenario::parse(data) else { return };
    let mut options = DiffOptions::default();
    (options.manager, options.subresource) = (Some(manager.into()), Some(subresource.into()));
    (options.now, options.force) = (Some(NOW.into()), Some(force));
    let _ = fieldlens::diff(&schemas, live, body, &options);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
