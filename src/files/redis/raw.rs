//! A set of numeric ids as a whole: a Redis string, or a portable roaring bitmap.

use std::io::{self, Read, Write};

use serde::Deserialize;
use utoipa::ToSchema;

use crate::{
    bits::{Bits, RedisDecoder},
    ledger::{FIRST_TEXT_NUMBER, Refusal},
};

/// The length of a Redis string that holds the offsets up to 2^32-1.
const REDIS_BYTES: u64 = 1 << 29;
/// The first bytes of a portable roaring file: of one without run containers, and of one with them.
const ROARING_STARTS: [&[u8]; 2] = [&12_346u16.to_le_bytes(), &12_347u16.to_le_bytes()];

/// `redis` is the string that Redis's `GET` returns, and `roaring` the portable format of the Roaring libraries.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum RawFormat {
    #[default]
    Redis,
    Roaring,
}

fn invalid(why: &str) -> io::Error {
    io::Error::other(Refusal::Invalid(why.into()))
}

/// Bytes that are not of the format give an error that holds a `Refusal`.
pub fn read(format: RawFormat, mut input: impl Read) -> io::Result<Bits> {
    match format {
        RawFormat::Redis => {
            let mut decoder = RedisDecoder::default();
            io::copy(&mut input.by_ref().take(REDIS_BYTES), &mut decoder)?;
            let mut rest = vec![0; 1 << 16];
            loop {
                match input.read(&mut rest)? {
                    0 => return Ok(decoder.finish()),
                    read if rest[..read].iter().any(|byte| *byte != 0) => {
                        return Err(invalid("the string has a bit set past offset 2^32-1"));
                    }
                    _ => {}
                }
            }
        }
        RawFormat::Roaring => {
            let mut bytes = Vec::new();
            input.read_to_end(&mut bytes)?;
            Bits::from_roaring(&bytes).ok_or_else(|| invalid("the body is not one valid portable roaring bitmap"))
        }
    }
}

/// Reads a Redis string whose sender named no format. A whole, valid roaring file is refused, since it is far more
/// likely that the format was forgotten than that a string has just those bits.
pub fn read_unnamed(mut input: impl Read) -> io::Result<Bits> {
    let mut bytes = Vec::new();
    input.by_ref().take(2).read_to_end(&mut bytes)?;
    if !ROARING_STARTS.contains(&bytes.as_slice()) {
        return read(RawFormat::Redis, bytes.as_slice().chain(input));
    }
    input.read_to_end(&mut bytes)?;
    if Bits::from_roaring(&bytes).is_some() {
        return Err(invalid(
            "the body is a roaring bitmap: add `format=roaring`, or `format=redis` if it is a Redis string",
        ));
    }
    read(RawFormat::Redis, bytes.as_slice())
}

/// A set that holds only numeric ids, since neither format can express any other.
pub struct RawSet(Bits);

impl RawSet {
    pub fn new(bits: &Bits) -> Result<RawSet, Refusal> {
        let (numeric, others) = bits.split_at(FIRST_TEXT_NUMBER);
        if others.is_empty() { Ok(RawSet(numeric)) } else { Err(Refusal::NotNumeric) }
    }

    pub fn write(&self, format: RawFormat, out: &mut dyn Write) -> io::Result<()> {
        match format {
            RawFormat::Redis => self.0.write_redis(out),
            RawFormat::Roaring => out.write_all(&self.0.to_roaring()),
        }
    }
}
