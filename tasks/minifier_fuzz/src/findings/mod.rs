//! Grouping, storing and reporting failures.

mod signature;
