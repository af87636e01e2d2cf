//! Shrinking text while a predicate holds.
