//! What each record of a checkpoint or a backup is stored under.

use crate::{
    bits::{Bits, TileNo},
    ledger::{
        BitmapKey, Day, Name, SetKey,
        access::{seen_lines::SeenKey, stored_key::KeyId, terminal::Serial},
        punches::pages::PageNo,
    },
};

pub(super) const MEMBERS_PER_PAGE: u64 = 1_024;

/// Orders are stored in pages of this many users.
pub(super) const USERS_PER_ORDER_PAGE: u64 = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum RecordKey {
    TextIds(u32),
    Activity(Name),
    Members(Name, u64),
    ActivityTile(Name, SetKey, TileNo),
    Carried(Name),
    Zones(Name),
    ChangeNumbers(Name),
    Orders(Name, u64),
    Facts(Name, Day, PageNo),
    Bitmap(BitmapKey),
    BitmapTile(BitmapKey, TileNo),
    /// A page of them, by the key that it starts at.
    SmallBitmaps(BitmapKey),
    StoredKey(KeyId),
    Issuer(Name),
    Terminal(Serial),
    RejectedLines(Serial, u64),
    SeenLines(SeenKey),
    ScatteredIds,
    FormerIds(u64),
    /// Users who were erased by this batch, and whom the days' tiles of earlier checkpoints still have. It is no part of
    /// the ledger, and so of no backup.
    Mask {
        batch: u64,
        made_at_seconds: i64,
    },
}

impl RecordKey {
    /// True if it is of a day's tile that could hold any of the users.
    pub fn is_masked_by(&self, users: &Bits) -> bool {
        matches!(self, RecordKey::ActivityTile(_, SetKey::Day(..), tile) if users.tile(*tile).is_some())
    }

    /// The number of the tile, or of the page of facts, if the key is of one.
    pub(in crate::ledger) fn tile_mut(&mut self) -> Option<&mut TileNo> {
        match self {
            RecordKey::ActivityTile(_, _, tile) | RecordKey::BitmapTile(_, tile) | RecordKey::Facts(_, _, tile) => {
                Some(tile)
            }
            _ => None,
        }
    }

    /// The key of another tile of the same set, or of another page of the same facts.
    pub(in crate::ledger) fn with_tile(&self, number: TileNo) -> RecordKey {
        let mut key = self.clone();
        key.tile_mut().into_iter().for_each(|tile| *tile = number);
        key
    }

    pub(in crate::ledger) fn members(activity: &Name, user: u64) -> RecordKey {
        RecordKey::Members(activity.clone(), user / MEMBERS_PER_PAGE)
    }

    pub(in crate::ledger) fn orders(activity: &Name, user: u64) -> RecordKey {
        RecordKey::Orders(activity.clone(), user / USERS_PER_ORDER_PAGE)
    }
}

impl std::fmt::Display for RecordKey {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            RecordKey::TextIds(chunk) => write!(f, "chunk {chunk} of the user ids"),
            RecordKey::Activity(name) => write!(f, "the settings of activity `{name}`"),
            RecordKey::Members(name, page) => write!(f, "page {page} of the roster of activity `{name}`"),
            RecordKey::ActivityTile(name, SetKey::Day(day, mark), tile) => {
                write!(f, "tile {tile} of {day} ({mark:?}) in activity `{name}`")
            }
            RecordKey::ActivityTile(name, SetKey::Lasting(set), tile) => {
                write!(f, "tile {tile} of {set:?} in activity `{name}`")
            }
            RecordKey::ActivityTile(name, SetKey::Carried { total, bit }, tile) => {
                write!(f, "tile {tile} of bit {bit} of the carried {total:?} in activity `{name}`")
            }
            RecordKey::Zones(name) => write!(f, "the zones of activity `{name}`"),
            RecordKey::ChangeNumbers(name) => write!(f, "the numbers of the changes of activity `{name}`"),
            RecordKey::Orders(name, page) => write!(f, "page {page} of the orders of activity `{name}`"),
            RecordKey::Facts(name, day, page) => write!(f, "page {page} of the facts of {day} in activity `{name}`"),
            RecordKey::Carried(name) => write!(f, "the last dropped day of activity `{name}`"),
            RecordKey::ScatteredIds => write!(f, "the mark of scattered numeric ids"),
            RecordKey::FormerIds(page) => write!(f, "page {page} of the ids that were merged"),
            RecordKey::Issuer(name) => write!(f, "the token issuer `{name}`"),
            RecordKey::StoredKey(id) => write!(f, "key {id}"),
            RecordKey::Terminal(serial) => write!(f, "terminal `{serial}`"),
            RecordKey::RejectedLines(serial, page) => {
                write!(f, "page {page} of the rejected lines of terminal `{serial}`")
            }
            RecordKey::SeenLines(key) => write!(f, "a page of the lines that terminal `{}` has sent", key.serial),
            RecordKey::Mask { batch, .. } => write!(f, "the users who were erased by batch {batch}"),
            RecordKey::SmallBitmaps(first) => write!(f, "the small bitmaps from `{first}` on"),
            RecordKey::Bitmap(name) => write!(f, "bitmap `{name}`"),
            RecordKey::BitmapTile(name, tile) => write!(f, "tile {tile} of bitmap `{name}`"),
        }
    }
}
