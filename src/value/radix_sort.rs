//! Sorting many rows of texts and numbers without comparing them.

/// One column of a row. Numbers sort before texts.
#[derive(Clone, Copy)]
pub enum Cell<'t> {
    Number(u32),
    Text(&'t str),
}

/// A number that equal rows share and that adjacent rows seldom do, and the row's index.
pub type Ranked = (u64, usize);

/// The indexes of the rows, sorted stably and in linear time: a radix sort of seven bytes at a time.
pub fn sort_rows(cells: &[Cell<'_>], width: usize) -> Vec<Ranked> {
    let count = cells.len() / width;
    let mut ranked = (0..count).map(|row| (rank(cells[row * width], 0), row)).collect::<Vec<_>>();
    let (mut unsorted, mut scratch, mut counts) = (vec![(0..count, (0, 0))], Vec::new(), [0; 256]);
    while let Some((range, (column, depth))) = unsorted.pop() {
        let part = &mut ranked[range.clone()];
        let Some(&(first, _)) = part.first() else { continue };
        let differing = part.iter().fold(0, |bits, (rank, _)| bits | rank ^ first);
        if differing == 0 {
            let (column, depth) =
                if first & HAS_MORE_BYTES == HAS_MORE_BYTES { (column, depth + 7) } else { (column + 1, 0) };
            if column < width {
                part.iter_mut().for_each(|it| it.0 = rank(cells[it.1 * width + column], depth));
                unsorted.push((range, (column, depth)));
            }
            continue;
        }
        // The highest bits that differ, and no more of them than there are rows to tell apart.
        let buckets = part.len().next_power_of_two().min(256);
        let shift = (differing.ilog2() + 1).saturating_sub(buckets.ilog2());
        let bucket = |rank: u64| (rank >> shift) as usize & (buckets - 1);
        let starts = &mut counts[..buckets];
        starts.fill(0);
        part.iter().for_each(|it| starts[bucket(it.0)] += 1);
        let mut end = 0;
        for start in starts.iter_mut() {
            let size = std::mem::replace(start, end);
            if size > 1 {
                unsorted.push((range.start + end..range.start + end + size, (column, depth)));
            }
            end += size;
        }
        scratch.clear();
        scratch.extend_from_slice(part);
        for &it in &scratch {
            part[starts[bucket(it.0)]] = it;
            starts[bucket(it.0)] += 1;
        }
    }
    ranked
}

const HAS_MORE_BYTES: u64 = 0xff;

/// For a text, seven bytes from `depth` on, and then how many are left, or [`HAS_MORE_BYTES`] for more.
fn rank(cell: Cell<'_>, depth: usize) -> u64 {
    let rest = match cell {
        Cell::Number(number) => return u64::from(number) << 8,
        Cell::Text(text) => &text.as_bytes()[depth..],
    };
    let rank = match rest.first_chunk() {
        Some(&bytes) => u64::from_be_bytes(bytes) | HAS_MORE_BYTES,
        None => rest.iter().rfold(0, |rank, &byte| rank >> 8 | u64::from(byte) << 56) | rest.len() as u64,
    };
    // Above every number. No byte of UTF-8 is 0xff, so this cannot overflow.
    rank + (1 << 56)
}
