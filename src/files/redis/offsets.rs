//! The set bits of a Redis string that is read piece by piece.

/// Their offsets. Offset 0 is the highest bit of byte 0.
pub fn offsets(start_byte: u64, bytes: &[u8]) -> impl Iterator<Item = u64> {
    let set = |(index, &byte): (u64, &u8)| {
        (0..8).filter(move |bit| byte & (0x80 >> bit) != 0).map(move |bit| 8 * index + bit)
    };
    (start_byte..).zip(bytes).flat_map(set)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_from_the_highest_bit() {
        assert_eq!(Vec::from_iter(offsets(2, &[0x81, 0, 0x40])), [16, 23, 33]);
    }
}
