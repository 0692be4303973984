//! Named bitmaps and their bit fields. HTTP and the Redis port share these rules.

pub mod bit_commands;
pub mod bitmap_key;
pub mod combination;
pub mod commands;
pub mod fields;
pub mod named_bitmaps;
pub mod precomputed_bits;
pub mod rules;
mod small;
pub mod small_page;
#[cfg(test)]
mod tests;
