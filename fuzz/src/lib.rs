//! The input of the `write`, `validate` and `diff` targets, and its mutator.

use fastrand::Rng;
use fieldlens::Schemas;
use serde_json::{Value, json};

const SEPARATOR: &str = "§";
pub const NOW: &str = "2030-01-01T00:00:00Z";

pub struct Scenario<'a> {
    pub verb: u8,
    pub force: bool,
    pub manager: &'static str,
    pub subresource: &'static str,
    pub live: Option<&'a str>,
    pub body: &'a str,
    pub schemas: Schemas,
}

impl<'a> Scenario<'a> {
    pub fn parse(data: &'a [u8]) -> Option<Self> {
        let (&[verb_byte, target_byte], rest) = data.split_first_chunk()?;
        let mut texts = std::str::from_utf8(rest).ok()?.split(SEPARATOR);
        let subresources = [
            "",
            "",
            "",
            "status",
            "scale",
            "resize",
            "ephemeralcontainers",
            "approval",
            "binding",
            "eviction",
            "token",
            "finalize",
        ];
        Some(Self {
            verb: verb_byte % 8,
            force: verb_byte & 8 != 0,
            manager: ["a", "b", "kubectl", "helm"][usize::from(target_byte % 4)],
            subresource: subresources[usize::from(target_byte / 4) % subresources.len()],
            live: texts.next().filter(|live| !live.is_empty()),
            body: texts.next()?,
            schemas: texts.next().map_or(Ok(Schemas::default()), |crd| Schemas::load(&[crd])).ok()?,
        })
    }
}

pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut random = Rng::with_seed(seed.into());
    match random.bool().then(|| mutate_structure(data.get(2..size)?, &mut random)).flatten() {
        Some(text) if 2 + text.len() <= max_size => {
            data[2..2 + text.len()].copy_from_slice(text.as_bytes());
            if random.u8(..4) == 0 {
                data[random.usize(..2)] = random.u8(..);
            }
            2 + text.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

/// Changes one value of one of the texts, often to a value taken from another.
fn mutate_structure(data: &[u8], random: &mut Rng) -> Option<String> {
    let mut texts: Vec<String> = std::str::from_utf8(data).ok()?.split(SEPARATOR).map(String::from).collect();
    let (source_index, target_index) = (random.usize(..texts.len()), random.usize(..texts.len()));
    let mut source: Value = serde_json::from_str(&texts[source_index]).ok()?;
    let mut target: Value = serde_json::from_str(&texts[target_index]).ok()?;
    let edge_values =
        json!([null, {}, [], [null], [{}], "", "é", "1e99", "-0.5Ei", 0, -1, 0.5, i64::MAX, i64::MIN, 1e300, true]);
    let new =
        if random.bool() { pick_value(&mut source, random).take() } else { edge_values[random.usize(..16)].clone() };
    match (pick_value(&mut target, random), random.u8(..4)) {
        (Value::Array(items), 0) => items.extend(items.first().cloned()),
        (Value::Array(items), 1) => items.push(new),
        (Value::Object(entries), 0) => entries.retain(|_, _| random.u8(..3) > 0),
        (Value::Object(entries), 1) => entries.extend(new.as_object().cloned().unwrap_or_default()),
        (value, _) => *value = new,
    }
    texts[target_index] =
        if random.u8(..16) == 0 { fieldlens::to_yaml(&target.to_string()).ok()? } else { target.to_string() };
    Some(texts.join(SEPARATOR))
}

fn pick_value<'v>(value: &'v mut Value, random: &mut Rng) -> &'v mut Value {
    let count = value.as_array().map_or(0, Vec::len) + value.as_object().map_or(0, |entries| entries.len());
    if count == 0 || random.u8(..7) == 0 {
        return value;
    }
    let index = random.usize(..count);
    match value {
        Value::Array(items) => pick_value(&mut items[index], random),
        Value::Object(entries) => pick_value(entries.values_mut().nth(index).unwrap(), random),
        scalar => scalar,
    }
}
