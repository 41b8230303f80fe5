//! Serializes reports as JSON.

use std::io::{self, Write};

/// Holds the report on one small object.
const INITIAL_CAPACITY: usize = 8 << 10;

pub fn to_json(report: &impl serde::Serialize) -> String {
    let mut buffer = Buffer(Vec::with_capacity(INITIAL_CAPACITY));
    serde_json::to_writer(&mut buffer, report).expect("reports have only string keys");
    String::from_utf8(buffer.0).expect("serde_json writes valid UTF-8")
}

/// Most of serde_json's writes are one byte, for which `memory.copy` costs more than a store.
struct Buffer(Vec<u8>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match *bytes {
            [byte] => self.0.push(byte),
            _ => self.0.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
