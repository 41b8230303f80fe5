#![no_main]

use fieldlens::{Outcome, WriteOptions};
use fieldlens_fuzz::{Scenario, mutate};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(Scenario { subresource, live, body, schemas, .. }) = Scenario::parse(data) else { return };
    let write = |live: Option<&str>, body: &str, subresource: &str| {
        let mut options = WriteOptions::default();
        options.subresource = Some(subresource.into());
        let outcome = fieldlens::update(&schemas, live, body, &options);
        if let Ok(Outcome::Refused { causes, .. }) = &outcome {
            assert!(causes.iter().all(|cause| !cause.message.is_empty()), "every cause has a message");
        }
        outcome
    };
    // Updates run over a valid object too, which a mutated live object seldom is.
    let created = write(None, live.unwrap_or(body), "");
    if let Ok(Outcome::Stored { object, .. }) = &created {
        let object = object.as_json();
        write(Some(object), object, "").expect("a stored object can be written again");
        _ = write(Some(object), body, subresource);
    }
    _ = write(live, body, subresource);
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed)
});
