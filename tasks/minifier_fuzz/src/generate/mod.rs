//! Programs made from a seed.
