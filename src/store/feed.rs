//! The feeds: a table with a row for each batch and activity, which is written in the batch's own transaction.

use super::{
    Position, Result, Store,
    erasure_lists::{self, FEEDS, FEW_USERS},
    seal,
    sql::{Database, Lane, Param, Transaction, damaged_row},
    unseal,
};

/// Rows that one statement reads, rewrites or deletes.
const STEP_ROWS: u64 = 128;

/// A place in a feed: after the first `place` entries of a batch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FeedPlace {
    pub batch: Position,
    pub place: u64,
}

impl FeedPlace {
    /// `None` unless the text is what `to_string` gives.
    pub fn read(cursor: &str) -> Option<FeedPlace> {
        let parts = cursor.split('-').map(|part| u64::from_str_radix(part, 16).ok()).collect::<Option<Vec<_>>>()?;
        let [seq, place, hash] = parts.try_into().ok()?;
        i64::try_from(seq).is_ok().then_some(FeedPlace { batch: Position { seq, hash }, place })
    }

    /// For two places in one feed.
    pub fn is_after(self, other: FeedPlace) -> bool {
        (self.batch.seq, self.place) > (other.batch.seq, other.place)
    }
}

impl std::fmt::Display for FeedPlace {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{:x}-{:x}-{:x}", self.batch.seq, self.place, self.batch.hash)
    }
}

pub struct StoredFeedRow {
    pub batch: Position,
    pub entries: Vec<u8>,
}

/// What a batch does to the feeds.
#[derive(Default)]
pub struct FeedWrites {
    pub rows: Vec<(String, Vec<u8>)>,
    pub ended: Vec<String>,
    pub erased_users: Vec<u64>,
}

fn sealed(seq: u64, entries: &[u8]) -> Vec<u8> {
    seal(&seq.to_le_bytes(), entries)
}

/// A start only ever moves on, whichever replica moves it.
fn move_start(sql: &mut dyn Transaction, activity: &str, FeedPlace { batch, place }: FeedPlace) -> Result<()> {
    let upsert = "INSERT INTO feed_starts (activity, seq, place, hash) VALUES ($1, $2, $3, $4) ON CONFLICT (activity) \
                  DO UPDATE SET seq = $2, place = $3, hash = $4 WHERE feed_starts.seq < $2";
    sql.execute(upsert, &[Param::Text(activity), batch.seq.into(), place.into(), batch.hash.into()])
}

impl FeedWrites {
    pub(super) fn is_empty(&self) -> bool {
        let FeedWrites { rows, ended, erased_users } = self;
        rows.is_empty() && ended.is_empty() && erased_users.is_empty()
    }

    pub(super) fn write(&self, sql: &mut dyn Transaction, batch: Position) -> Result<()> {
        for (activity, entries) in &self.rows {
            let entries = sealed(batch.seq, entries);
            let row = [Param::Text(activity), batch.seq.into(), batch.hash.into(), entries[..].into()];
            sql.execute("INSERT INTO feed (activity, seq, hash, entries) VALUES ($1, $2, $3, $4)", &row)?;
        }
        for activity in &self.ended {
            move_start(sql, activity, FeedPlace { batch, place: 0 })?;
        }
        if self.erased_users.len() > FEW_USERS {
            return erasure_lists::insert(sql, FEEDS, batch.seq, &self.erased_users);
        }
        let erase = "INSERT INTO feed_erasures (seq, user_number) VALUES ($1, $2)";
        self.erased_users.iter().try_for_each(|user| sql.execute(erase, &[batch.seq.into(), (*user).into()]))
    }
}

/// Reads a feed as it is at one moment.
pub struct FeedReader<'a> {
    sql: Box<dyn Transaction + 'a>,
    activity: &'a str,
}

impl FeedReader<'_> {
    /// Where the kept part starts.
    pub fn start(&mut self) -> Result<FeedPlace> {
        let select = "SELECT seq, place, hash FROM feed_starts WHERE activity IN ($1, '') ORDER BY seq DESC LIMIT 1";
        let starts = self.sql.rows(select, &[Param::Text(self.activity)], |row| {
            Ok(FeedPlace { batch: Position { seq: row.number(0)?, hash: row.number(2)? }, place: row.number(1)? })
        })?;
        starts.first().copied().ok_or_else(damaged_row)
    }

    /// Some of the rows of the batches from `first` to `last`, from the oldest on. There are none only if it has none.
    pub fn rows(&mut self, first: u64, last: u64) -> Result<Vec<StoredFeedRow>> {
        self.select("ASC", first, last, STEP_ROWS)
    }

    pub fn last_row(&mut self, first: u64, last: u64) -> Result<Option<StoredFeedRow>> {
        Ok(self.select("DESC", first, last, 1)?.pop())
    }

    fn select(&mut self, order: &str, first: u64, last: u64, limit: u64) -> Result<Vec<StoredFeedRow>> {
        let select = format!(
            "SELECT seq, hash, entries FROM feed WHERE activity = $1 AND seq BETWEEN $2 AND $3 ORDER BY seq {order} LIMIT $4"
        );
        self.sql.rows(&select, &[Param::Text(self.activity), first.into(), last.into(), limit.into()], |row| {
            let batch = Position { seq: row.number(0)?, hash: row.number(1)? };
            let entries =
                unseal(&batch.seq.to_le_bytes(), row.bytes(2)?, || format!("the feed's row of batch {}", batch.seq))?;
            Ok(StoredFeedRow { batch, entries: entries.into() })
        })
    }

    /// The erased users whose entries may still be stored, each with the batch that erased them, from the oldest on.
    pub fn erasures(&mut self) -> Result<Vec<(u64, u64)>> {
        let select = "SELECT user_number, seq FROM feed_erasures";
        let mut erasures = self.sql.rows(select, &[], |row| Ok((row.number(0)?, row.number(1)?)))?;
        erasures.extend(erasure_lists::users(&mut *self.sql, FEEDS)?);
        erasures.sort_by_key(|(_, batch)| *batch);
        Ok(erasures)
    }
}

impl Store {
    pub fn read_feed<'a>(&'a self, activity: &'a str) -> Result<FeedReader<'a>> {
        Ok(FeedReader { sql: self.database.begin(Lane::Read)?, activity })
    }

    /// Drops the entries before that place. `delete_some_dropped_feed_rows` then deletes them.
    pub fn start_feed_at(&self, activity: &str, start: FeedPlace) -> Result<()> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        move_start(&mut *sql, activity, start)?;
        sql.commit()
    }

    /// Takes one step. False if there were none.
    pub fn delete_some_dropped_feed_rows(&self) -> Result<bool> {
        let select = "SELECT activity, seq FROM feed_starts s WHERE (SELECT min(f.seq) FROM feed f WHERE f.activity = s.activity) <= s.seq LIMIT 1";
        let found = self
            .database
            .begin(Lane::SingleRead)?
            .rows(select, &[], |row| Ok((row.text(0)?.to_string(), row.number(1)?)))?;
        let Some((activity, through)) = found.first() else { return Ok(false) };
        let mut sql = self.database.begin(Lane::Bulk)?;
        let delete = "DELETE FROM feed WHERE activity = $1 AND seq IN (SELECT seq FROM feed WHERE activity = $1 AND seq <= $2 ORDER BY seq LIMIT $3)";
        sql.execute(delete, &[Param::Text(activity), (*through).into(), STEP_ROWS.into()])?;
        sql.commit().map(|()| true)
    }

    /// `change` is given the row as it is stored then, since another replica may have rewritten it too.
    pub fn rewrite_feed_row(
        &self,
        activity: &str,
        seq: u64,
        change: impl FnOnce(&StoredFeedRow) -> Result<Vec<u8>>,
    ) -> Result<()> {
        let mut reader = FeedReader { sql: self.database.begin(Lane::Bulk)?, activity };
        let Some(row) = reader.last_row(seq, seq)? else { return Ok(()) };
        let entries = sealed(seq, &change(&row)?);
        reader.sql.execute(
            "UPDATE feed SET entries = $3 WHERE activity = $1 AND seq = $2",
            &[Param::Text(activity), seq.into(), entries[..].into()],
        )?;
        reader.sql.commit()
    }

    /// Says that no feed has an entry left of the users who were erased through that batch.
    pub fn finish_feed_erasures(&self, through: u64) -> Result<()> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        sql.execute("DELETE FROM feed_erasures WHERE seq <= $1", &[through.into()])?;
        sql.execute(
            "DELETE FROM erasure_lists WHERE target = $1 AND seq <= $2",
            &[Param::Text(FEEDS), through.into()],
        )?;
        sql.commit()
    }
}
