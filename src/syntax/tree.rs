//! Builds a value, and the spans beside it, from a parser's events.

use super::limits::MAX_VALUES;
use crate::source::Span;
use crate::value::{Arena, Json, Map, MapEntry, Value};
use crate::value::{Cell, compare_keys, sort_rows, strings_equal};
use itertools::Itertools;

/// Capacity for the open children of most objects.
const INITIAL_CAPACITY: usize = 64;
/// As many as most structs have, which a server writes in their own order.
const MAX_KEYS_FOR_COMPARISON_SORT: usize = 16;

/// The spans of a value in its source. Children are in the order of the value's own entries or items.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Spans<'a> {
    /// Empty for a list item and for a document.
    pub key: Span,
    pub value: Span,
    pub children: &'a [Spans<'a>],
    /// The entry replaced an earlier one with the same key.
    pub is_repeated: bool,
}

impl<'a> Spans<'a> {
    /// From the key, if there is one, to the end of the value.
    pub fn whole(&self) -> Span {
        let start = if self.key.is_empty() { self.value.start } else { self.key.start };
        Span { start, end: self.value.end.max(self.key.end) }
    }
}

/// A value with its spans, if the parser recorded them.
#[derive(Clone, Copy, Default)]
pub struct SpannedValue<'a> {
    pub value: Value<'a>,
    pub spans: Option<&'a Spans<'a>>,
}

impl<'a> From<Value<'a>> for SpannedValue<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { value, spans: None }
    }
}

impl<'a> SpannedValue<'a> {
    /// The entry or item at an index.
    pub fn child(self, index: usize) -> Option<Self> {
        let value = match self.value {
            Json::List(items) => *items.get(index)?,
            other => other.entries().get(index)?.1,
        };
        Some(Self { value, spans: self.spans.and_then(|spans| spans.children.get(index)) })
    }

    /// The entries or items, in order.
    pub fn children(self) -> impl Iterator<Item = Self> {
        (0..).map_while(move |index| self.child(index))
    }

    pub fn get(self, key: &str) -> Option<Self> {
        self.child(Map::from_sorted(self.value.entries()).position(key)?)
    }

    pub fn span(self) -> Option<Span> {
        self.spans.map(Spans::whole)
    }
}

/// A key that a later one of the same name replaced.
pub struct RepeatedKey<'a> {
    pub name: &'a str,
    pub lost: Spans<'a>,
    pub kept: Spans<'a>,
}

/// The children of every container that is still open, on one stack.
pub struct TreeBuilder<'a> {
    pub arena: &'a Arena,
    pub with_spans: bool,
    /// Found only along with spans.
    pub repeated_keys: Vec<RepeatedKey<'a>>,
    entries: Vec<MapEntry<'a>>,
    spans: Vec<Spans<'a>>,
    /// The values that have left the stack.
    closed: usize,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(arena: &'a Arena, with_spans: bool) -> Self {
        let (entries, spans) =
            (Vec::with_capacity(INITIAL_CAPACITY), Vec::with_capacity(if with_spans { INITIAL_CAPACITY } else { 0 }));
        Self { arena, with_spans, repeated_keys: Vec::new(), entries, spans, closed: 0 }
    }

    /// Whether more values have been read than one text may hold.
    #[inline]
    pub fn is_full(&self) -> bool {
        self.closed + self.entries.len() > MAX_VALUES
    }

    /// A value that no container holds.
    pub fn document(&mut self, value: Value<'a>, spans: Spans<'a>) -> SpannedValue<'a> {
        self.closed += 1;
        SpannedValue { value, spans: self.with_spans.then(|| &*self.arena.alloc(spans)) }
    }

    /// How much has been built, for a second attempt to start from.
    pub fn mark(&self) -> [usize; 3] {
        [self.entries.len(), self.closed, self.repeated_keys.len()]
    }

    pub fn rewind(&mut self, [open, closed, repeated_keys]: [usize; 3]) {
        self.entries.truncate(open);
        self.spans.truncate(open);
        self.repeated_keys.truncate(repeated_keys);
        self.closed = closed;
    }

    /// Opens a container; the mark closes it.
    #[inline]
    pub fn open(&self) -> usize {
        self.entries.len()
    }

    /// Adds a child to the open container, with its spans if those are recorded. The key of a list item is "".
    #[inline(always)]
    pub fn push_spanned(&mut self, key: &'a str, value: Value<'a>, spans: Spans<'a>) {
        self.entries.push((key, value));
        if self.with_spans {
            self.spans.push(spans);
        }
    }

    pub fn close_list(&mut self, mark: usize) -> (Value<'a>, &'a [Spans<'a>]) {
        let items = self.arena.alloc_slice_fill_iter(self.entries[mark..].iter().map(|entry| entry.1));
        (Json::from_items(self.arena, items), self.pop(mark))
    }

    /// Of several entries with one key, the last wins.
    pub fn close_map(&mut self, mark: usize) -> (Value<'a>, &'a [Spans<'a>]) {
        let mut unchecked = &self.entries[mark..];
        // Half of managedFields is `{}`.
        if unchecked.is_empty() {
            return (Json::EMPTY_MAP, &[]);
        }
        while let [a, b, ..] = unchecked
            && compare_keys(a.0, b.0).is_lt()
        {
            unchecked = &unchecked[1..];
        }
        if unchecked.len() > 1 {
            if self.with_spans { self.sort_with_spans(mark) } else { self.sort(mark) }
        }
        let entries = self.arena.alloc_slice_copy(&self.entries[mark..]);
        (Json::from_entries(self.arena, entries), self.pop(mark))
    }

    fn pop(&mut self, mark: usize) -> &'a [Spans<'a>] {
        self.closed += self.entries.len() - mark;
        self.entries.truncate(mark);
        if !self.with_spans {
            return &[];
        }
        let spans = self.arena.alloc_slice_copy(&self.spans[mark..]);
        self.spans.truncate(mark);
        spans
    }

    fn sort(&mut self, mark: usize) {
        let entries = &mut self.entries[mark..];
        if entries.len() <= MAX_KEYS_FOR_COMPARISON_SORT {
            entries.sort_by(|a, b| compare_keys(a.0, b.0));
        } else {
            let unsorted = entries.to_vec();
            entries.iter_mut().zip(sort_key_indexes(&unsorted)).for_each(|(entry, at)| *entry = unsorted[at]);
        }
        let mut last = 0;
        for index in 1..entries.len() {
            last += usize::from(!strings_equal(entries[last].0, entries[index].0));
            entries[last] = entries[index];
        }
        self.entries.truncate(mark + last + 1);
    }

    /// The sorted entries go on top of the stacks, and then replace the unsorted ones.
    fn sort_with_spans(&mut self, mark: usize) {
        let (order, end) = (sort_key_indexes(&self.entries[mark..]), self.entries.len());
        let mut rest = &order[..];
        while let [first, ..] = rest {
            let name = self.entries[mark + first].0;
            let copies = rest.iter().take_while(|&at| strings_equal(self.entries[mark + at].0, name)).count();
            let kept = mark + rest[copies - 1];
            for lost in &rest[..copies - 1] {
                self.repeated_keys.push(RepeatedKey { name, lost: self.spans[mark + lost], kept: self.spans[kept] });
            }
            self.push_spanned(name, self.entries[kept].1, Spans { is_repeated: copies > 1, ..self.spans[kept] });
            rest = &rest[copies..];
        }
        self.entries.drain(mark..end);
        self.spans.drain(mark..end);
    }
}

/// The indexes of `entries`, sorted stably, and in linear time where they are many.
fn sort_key_indexes(entries: &[MapEntry<'_>]) -> Vec<usize> {
    if entries.len() <= INITIAL_CAPACITY {
        return (0..entries.len()).sorted_by(|&a, &b| compare_keys(entries[a].0, entries[b].0)).collect();
    }
    let keys = entries.iter().map(|entry| Cell::Text(entry.0)).collect::<Vec<_>>();
    sort_rows(&keys, 1).iter().map(|ranked| ranked.1).collect()
}
