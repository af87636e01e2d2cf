//! Recent results, by the hash of what was asked.

use std::hash::Hash;

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::Xxh3Default;

/// The newer half is full at this many bytes. One reduction of a generated program fits.
const HALF_BYTES: usize = 1 << 20;
/// What an entry costs besides its text.
const ENTRY_BYTES: usize = 200;

/// Long enough that two questions never share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u128);

impl Key {
    pub fn of(question: impl Hash) -> Self {
        let mut hasher = Xxh3Default::new();
        question.hash(&mut hasher);
        Self(hasher.digest128())
    }
}

pub struct Memory<T> {
    newer: FxHashMap<Key, T>,
    older: FxHashMap<Key, T>,
    newer_bytes: usize,
}

impl<T> Default for Memory<T> {
    fn default() -> Self {
        Self { newer: FxHashMap::default(), older: FxHashMap::default(), newer_bytes: 0 }
    }
}

impl<T> Memory<T> {
    pub fn get(&self, key: Key) -> Option<&T> {
        self.newer.get(&key).or_else(|| self.older.get(&key))
    }

    pub fn insert(&mut self, key: Key, result: T, bytes: usize) {
        // A few results stay whatever their size, as the largest cost most to make again.
        if self.newer_bytes > HALF_BYTES && self.newer.len() > 2 {
            std::mem::swap(&mut self.newer, &mut self.older);
            self.newer.clear();
            self.newer_bytes = 0;
        }
        self.newer_bytes += bytes + ENTRY_BYTES;
        self.newer.insert(key, result);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_results_are_forgotten() {
        let mut memory = Memory::default();
        (0..10_000).for_each(|number| memory.insert(Key::of(number), number, 1000));
        assert_eq!([0, 9500].map(|number| memory.get(Key::of(number))), [None, Some(&9500)]);
    }
}
