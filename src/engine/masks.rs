//! The users who are erased, and whom stored tiles still have. A start takes them out, and within a month checkpoints do.

use chrono::TimeDelta;
use hashbrown::HashMap;

use super::codec;
use crate::{
    bits::{Bits, Tile, TileNo},
    ledger::{Record, RecordKey, SetKey, Timestamp, format},
    store::{Loader, StoreError},
};

/// How long the oldest mask waits for others to share its pass. That leaves nine of the promised 30 days for the pass.
const WAIT: TimeDelta = TimeDelta::days(21);
/// How many tiles one checkpoint rewrites, so that the journal's trimming need not wait for all history.
const TILES_PER_CHECKPOINT: usize = 2_048;

struct Mask {
    key: RecordKey,
    /// It concerns the tiles of earlier stages.
    stage: u64,
    made_at_seconds: i64,
    users: Bits,
}

/// Those of the last checkpoint, from the oldest on.
pub struct Masks {
    all: Vec<Mask>,
    /// For a tile's number, the users of all masks from one place on.
    united: HashMap<(TileNo, usize), Option<Tile>>,
}

/// What a checkpoint does towards being rid of masks.
#[derive(Default)]
pub struct Unmasking {
    pub rewritten: Vec<RecordKey>,
    pub deleted_masks: Vec<RecordKey>,
}

/// A clock that was far ahead must not keep a mask until then.
pub fn is_due(made_at_seconds: i64, now: Timestamp) -> bool {
    now.timestamp().abs_diff(made_at_seconds) >= WAIT.num_seconds() as u64
}

impl Masks {
    pub fn read(loader: &mut Loader) -> Result<Masks, StoreError> {
        // The keys of all masks start with the same two bytes: the format's marker, and their kind.
        let sample = format::encode(&RecordKey::Mask { batch: 1, made_at_seconds: 1 });
        let mut all = Vec::new();
        loader.records_between(&sample[..2], &[sample[0], sample[1] + 1], |row| {
            let (key @ RecordKey::Mask { made_at_seconds, .. }, Record::Mask(users)) =
                codec::decode_record(row.key, row.bytes)?
            else {
                return Err(StoreError::Damaged("a mask of erased users".into()));
            };
            all.push(Mask { key, stage: row.stage, made_at_seconds, users });
            Ok(())
        })?;
        all.sort_by_key(|mask| mask.stage);
        Ok(Masks { all, united: HashMap::new() })
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn has_one_of(&self, stage: u64) -> bool {
        self.all.binary_search_by_key(&stage, |mask| mask.stage).is_ok()
    }

    pub fn oldest_made_at_seconds(&self) -> Option<i64> {
        self.all.first().map(|mask| mask.made_at_seconds)
    }

    /// The users who have to be taken out of a record that was written in that stage.
    pub fn users_in(&mut self, key: &RecordKey, stage: u64) -> Option<&Tile> {
        let RecordKey::ActivityTile(_, SetKey::Day(..), tile) = key else { return None };
        let first = self.all.partition_point(|mask| mask.stage <= stage);
        let later = Some(&self.all[first..]).filter(|later| !later.is_empty())?;
        let unite = || {
            let (mut users, only) = (Bits::default(), [*tile].into());
            later.iter().for_each(|mask| users.add_all(&mask.users.only_tiles(&only)));
            users.tile(*tile).cloned()
        };
        self.united.entry((*tile, first)).or_insert_with(unite).as_ref()
    }

    /// The next step of the pass, if one is due. It is for the masks that were made while the oldest waited.
    pub fn unmasking(mut self, loader: &mut Loader, now: Timestamp) -> Result<Unmasking, StoreError> {
        let Some(oldest) = self.oldest_made_at_seconds().filter(|oldest| is_due(*oldest, now)) else {
            return Ok(Unmasking::default());
        };
        let waited = self.all.iter().take_while(|mask| mask.made_at_seconds <= oldest + WAIT.num_seconds()).count();
        self.all.truncate(waited);
        let (mut rewritten, mut has_more) = (Vec::new(), false);
        loader.keys_before(self.all[waited - 1].stage, |row| {
            if !has_more
                && let key = codec::decode(row.key, || "the key of a record".into())?
                && self.users_in(&key, row.stage).is_some()
            {
                has_more = rewritten.len() == TILES_PER_CHECKPOINT;
                rewritten.push(key);
            }
            Ok(())
        })?;
        let deleted_masks = self.all.into_iter().filter(|_| !has_more).map(|mask| mask.key).collect();
        Ok(Unmasking { rewritten, deleted_masks })
    }
}
