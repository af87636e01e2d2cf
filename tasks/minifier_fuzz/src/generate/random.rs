//! Random choices that come out the same on every platform.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub struct Random(Pcg64Mcg);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number in `0..bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (((self.bits() >> 32) * bound as u64) >> 32) as usize
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        rand::seq::SliceRandom::shuffle(items, &mut self.0);
    }

    /// One of the items, each as likely as the weight before it.
    pub fn weighted<T: Copy>(&mut self, items: &[(usize, T)]) -> T {
        let mut draw = self.below(items.iter().map(|(weight, _)| weight).sum());
        for &(weight, item) in items {
            match draw.checked_sub(weight) {
                Some(rest) => draw = rest,
                None => return item,
            }
        }
        unreachable!("the draw is below the total weight")
    }
}
