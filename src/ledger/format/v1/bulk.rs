//! The large values of version 1: sets of users, chunks of text ids, and the punches of an upload. They are frozen too.
//!
//! Converting one of them whole would hold it in memory twice. So `Tile`, `Bits` and `TextIdChunk` only wrap the domain's
//! value, and serde converts each to its stored layout at the moment that it is written or read.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Day;
use crate::{
    bits,
    ledger::{
        self as domain,
        format::{Layout, all_into_domain, all_stored, stored},
    },
};

/// 2^20 positions of a set.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "TileLayout", try_from = "TileLayout")]
pub struct Tile(bits::Tile);

#[derive(Serialize, Deserialize)]
enum TileLayout {
    /// Ascending offsets within the tile.
    Offsets(Vec<u32>),
    /// The portable Roaring format.
    Portable(#[serde(with = "serde_bytes")] Vec<u8>),
}

impl From<Tile> for TileLayout {
    fn from(Tile(tile): Tile) -> TileLayout {
        tile.thin_offsets().map_or_else(|| TileLayout::Portable(tile.to_portable()), TileLayout::Offsets)
    }
}

impl TryFrom<TileLayout> for Tile {
    type Error = &'static str;

    fn try_from(layout: TileLayout) -> Result<Tile, Self::Error> {
        let tile = match layout {
            TileLayout::Offsets(offsets) => bits::Tile::from_offsets(&offsets),
            TileLayout::Portable(bytes) => bits::Tile::from_portable(&bytes),
        };
        tile.map(Tile).ok_or("not a tile")
    }
}

/// A set, stored as its tiles, each after its number.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Vec<(u32, Tile)>", from = "Vec<(u32, Tile)>")]
pub struct Bits(bits::Bits);

impl From<Bits> for Vec<(u32, Tile)> {
    fn from(Bits(bits): Bits) -> Self {
        Vec::from(bits).into_iter().map(|(number, tile)| (number, Tile(tile))).collect()
    }
}

impl From<Vec<(u32, Tile)>> for Bits {
    fn from(tiles: Vec<(u32, Tile)>) -> Bits {
        Bits(tiles.into_iter().map(|(number, Tile(tile))| (number, tile)).collect::<Vec<_>>().into())
    }
}

const IDS_PER_CHUNK: usize = 4096;
const _: () =
    assert!(IDS_PER_CHUNK == domain::TextIdChunk::CAPACITY, "a chunk's number decides the numbers of its ids");

#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "ChunkLayout", try_from = "ChunkLayout")]
pub struct TextIdChunk(Arc<domain::TextIdChunk>);

/// `lengths` always has `IDS_PER_CHUNK` entries. That puts the text past the part of a row that SQLite keeps in a b-tree
/// page, where rebalancing can leave stale copies, and into overflow pages, which it zeroes when they are freed.
#[derive(Serialize, Deserialize)]
struct ChunkLayout {
    #[serde(with = "serde_bytes")]
    lengths: Vec<u8>,
    count: usize,
    /// The ids, end to end.
    text: String,
}

impl From<TextIdChunk> for ChunkLayout {
    fn from(TextIdChunk(chunk): TextIdChunk) -> ChunkLayout {
        let mut lengths: Vec<u8> = chunk.iter().map(|id| id.len() as u8).collect();
        let count = lengths.len();
        lengths.resize(IDS_PER_CHUNK, 0);
        ChunkLayout { lengths, count, text: chunk.iter().collect() }
    }
}

impl TryFrom<ChunkLayout> for TextIdChunk {
    type Error = &'static str;

    fn try_from(ChunkLayout { lengths, count, text }: ChunkLayout) -> Result<TextIdChunk, Self::Error> {
        let chunk = lengths.get(..count).and_then(|lengths| domain::TextIdChunk::from_lengths(lengths, text));
        chunk.map(|chunk| TextIdChunk(Arc::new(chunk))).ok_or("the lengths do not fit the text")
    }
}

macro_rules! wrappers {
    ($($wrapper:ident: $wrapped:ty),*) => {$(
        impl Layout<$wrapped> for $wrapper {
            fn from_domain(value: &$wrapped) -> Option<$wrapper> {
                Some($wrapper(value.clone()))
            }

            fn into_domain(self) -> Option<$wrapped> {
                Some(self.0)
            }
        }
    )*};
}

wrappers!(Tile: bits::Tile, Bits: bits::Bits, TextIdChunk: Arc<domain::TextIdChunk>);

#[derive(Serialize, Deserialize)]
pub struct Punches {
    text_ids: Vec<TextIdChunk>,
    days: Vec<(Day, DayPunches)>,
}

#[derive(Serialize, Deserialize)]
struct DayPunches {
    signed: Bits,
    on_time: Bits,
    late: Bits,
    made_up: Bits,
    excused: Bits,
}

impl Punches {
    /// All but the times, which version 2 stores beside this.
    pub fn part_of(punches: &domain::Punches) -> Option<Punches> {
        let days = punches.days().iter().map(|(day, rows)| Some((stored(day)?, stored(rows)?)));
        Some(Punches { text_ids: all_stored(punches.text_ids.chunks())?, days: days.collect::<Option<_>>()? })
    }
}

impl Layout<domain::Punches> for Punches {
    fn from_domain(punches: &domain::Punches) -> Option<Punches> {
        punches.days().values().all(|rows| rows.times.is_empty()).then(|| Punches::part_of(punches))?
    }

    fn into_domain(self) -> Option<domain::Punches> {
        let text_ids = domain::TextIds::from_chunks(all_into_domain(self.text_ids)?);
        Some(domain::Punches::new(text_ids, all_into_domain(self.days)?))
    }
}

impl Layout<domain::DayPunches> for DayPunches {
    fn from_domain(rows: &domain::DayPunches) -> Option<DayPunches> {
        let domain::DayPunches { signed, on_time, late, made_up, excused, times: _ } = rows.clone();
        let [signed, on_time, late, made_up, excused] = [signed, on_time, late, made_up, excused].map(Bits);
        Some(DayPunches { signed, on_time, late, made_up, excused })
    }

    fn into_domain(self) -> Option<domain::DayPunches> {
        let DayPunches { signed, on_time, late, made_up, excused } = self;
        let [signed, on_time, late, made_up, excused] = [signed, on_time, late, made_up, excused].map(|bits| bits.0);
        Some(domain::DayPunches { signed, on_time, late, made_up, excused, times: Default::default() })
    }
}
