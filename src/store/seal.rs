//! The envelope around every stored value: a format version, the bytes, and a checksum of both.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Result, StoreError};

const FORMAT_VERSION: u8 = 1;

/// The checksum also covers `place`, so that a value cannot pass for another.
pub fn seal(place: &[u8], bytes: &[u8]) -> Vec<u8> {
    let mut sealed = Vec::with_capacity(bytes.len() + 9);
    sealed.push(FORMAT_VERSION);
    sealed.extend_from_slice(bytes);
    sealed.extend(xxh3_64_with_seed(&sealed, xxh3_64(place)).to_le_bytes());
    sealed
}

/// `name` says what the value is, for the error.
pub fn unseal<'a>(place: &[u8], sealed: &'a [u8], name: impl FnOnce() -> String) -> Result<&'a [u8]> {
    let intact = |(covered, checksum): &(&[u8], &[u8; 8])| {
        xxh3_64_with_seed(covered, xxh3_64(place)) == u64::from_le_bytes(**checksum)
    };
    match sealed.split_last_chunk().filter(intact) {
        Some(([FORMAT_VERSION, bytes @ ..], _)) => Ok(bytes),
        Some(([version, ..], _)) => Err(StoreError::TooNew(name(), *version)),
        _ => Err(StoreError::Damaged(name())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_flipped_byte_and_any_other_place_is_damage() {
        let sealed = seal(b"here", b"some bytes");
        let damaged = Err(StoreError::Damaged("it".into()));
        assert_eq!(unseal(b"here", &sealed, || "it".into()), Ok(&b"some bytes"[..]));
        assert_eq!(unseal(b"there", &sealed, || "it".into()), damaged);
        for index in 0..sealed.len() {
            let mut flipped = sealed.clone();
            flipped[index] ^= 2;
            assert_eq!(unseal(b"here", &flipped, || "it".into()), damaged);
        }
    }

    #[test]
    fn an_intact_value_of_a_later_version_is_too_new() {
        let mut sealed = vec![FORMAT_VERSION + 1, 7];
        sealed.extend(xxh3_64_with_seed(&sealed, xxh3_64(b"")).to_le_bytes());
        assert_eq!(unseal(b"", &sealed, || "it".into()), Err(StoreError::TooNew("it".into(), FORMAT_VERSION + 1)));
    }
}
