//! Sets of users, and the chunks of text ids. Each tile or chunk is converted only as it is written or read.

use super::value::{
    Result, Unreadable, Value, read_bytes, read_numbers, valid, value, write_bytes, write_list, write_numbers,
};
use crate::{
    bits::{Bits, Tile, TileNo},
    ledger::{TextIds, bitmaps::small_page::SmallPage, users::dictionary::TextIdChunk},
};

/// Ascending offsets within the tile.
const OFFSETS: u8 = 0;
/// The portable Roaring format.
const PORTABLE: u8 = 1;

value!(Tile {
    write(tile, out) match tile.thin_offsets() {
        Some(offsets) => write_numbers(&(OFFSETS, offsets), out),
        None => PORTABLE.write(out).and_then(|()| write_bytes(&tile.to_portable(), out)),
    };
    read(input) match u8::read(input)? {
        OFFSETS => valid(Tile::from_offsets(&read_numbers::<Vec<u32>>(input)?)),
        PORTABLE => read_bytes(input, Tile::from_portable),
        _ => Err(Unreadable::UnknownTag),
    };
    blank Tile::from_offsets(&[0]).expect("one offset is a tile");
});

value!(Bits {
    write(bits, out) Vec::<(TileNo, Tile)>::from(bits.clone()).write(out);
    read(input) Vec::<(TileNo, Tile)>::read(input).map(Bits::from);
    blank Bits::default(), if bits.is_empty();
});

value!(SmallPage {
    write(page, out) write_bytes(page.bytes(), out);
    read(input) read_bytes(input, SmallPage::from_stored);
    blank SmallPage::default();
});

const IDS_PER_CHUNK: usize = 4096;
const _: () = assert!(IDS_PER_CHUNK == TextIdChunk::CAPACITY, "a chunk's number decides the numbers of its ids");

// The ids' lengths, their count, and the ids end to end. There are always `IDS_PER_CHUNK` lengths, as in version 1.
value!(TextIdChunk {
    write(chunk, out) {
        let mut lengths: Vec<u8> = chunk.iter().map(|id| id.len() as u8).collect();
        let count = lengths.len() as u32;
        lengths.resize(IDS_PER_CHUNK, 0);
        write_bytes(&lengths, out)?;
        (count, String::from_iter(chunk.iter())).write(out)
    };
    read(input) {
        let lengths = read_bytes(input, |lengths| Some(lengths.to_vec()))?;
        let (count, text): (u32, String) = Value::read(input)?;
        valid(lengths.get(..count as usize).and_then(|lengths| TextIdChunk::from_lengths(lengths, text)))
    };
    blank TextIdChunk::default();
});

value!(TextIds {
    write(ids, out) write_list(ids.chunks(), out);
    read(input) Value::read(input).map(TextIds::from_chunks);
    blank TextIds::default(), if ids.chunks().is_empty();
});
