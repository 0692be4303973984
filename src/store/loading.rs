//! Reading the last checkpoint, and the batches that follow it.

use std::sync::Arc;

use super::{
    Manifest, PlainBatch, Result, StagedReader, Store, StoreError,
    checkpoints::manifest,
    journal,
    sql::{Database, Lane, Param, Row, Transaction},
};

/// Holds for the row `r` of a record if it is of the last published checkpoint, even as a mark of deletion.
const IS_PUBLISHED: &str = "stage NOT IN (SELECT id FROM stages) \
                            AND NOT EXISTS (SELECT 1 FROM records newer WHERE newer.key = r.key \
                            AND newer.stage > r.stage AND newer.stage NOT IN (SELECT id FROM stages))";

pub struct StoredRecord<'a> {
    pub key: &'a [u8],
    /// That of the checkpoint which wrote it. A later one has a higher number.
    pub stage: u64,
    /// The sealed bytes, or where that is said, their fingerprint.
    pub bytes: &'a [u8],
}

fn record<'a>(row: &'a dyn Row) -> Result<StoredRecord<'a>> {
    Ok(StoredRecord { key: row.bytes(0)?, stage: row.number(1)?, bytes: row.bytes(2)? })
}

/// What takes the records of a checkpoint, in no order.
pub trait RecordTaker {
    /// False if it could use no fingerprint.
    fn has_cache(&self) -> bool;

    /// True if it has what the fingerprint stands for, and so needs no bytes.
    fn take_fingerprint(&mut self, record: StoredRecord) -> Result<bool>;

    fn take(&mut self, record: StoredRecord) -> Result<()>;
}

/// A published checkpoint and the journal after it, all as of one moment.
pub struct Loader<'a> {
    sql: Box<dyn Transaction + 'a>,
    pub manifest: Manifest,
    /// Taken before `sql` began, so some of them may be in the journal too.
    logged: Vec<Arc<PlainBatch>>,
}

impl Loader<'_> {
    fn visit(
        &mut self,
        column: &str,
        condition: &str,
        params: &[Param],
        mut visit: impl FnMut(StoredRecord) -> Result<()>,
    ) -> Result<u64> {
        let (select, mut count) =
            (format!("SELECT key, stage, {column} FROM records r WHERE {condition} AND {IS_PUBLISHED}"), 0);
        self.sql.query(&select, params, &mut |row| {
            count += 1;
            visit(record(row)?)
        })?;
        Ok(count)
    }

    /// Visits the records whose keys are from `first` on and before `end`.
    pub fn records_between(
        &mut self,
        first: &[u8],
        end: &[u8],
        visit: impl FnMut(StoredRecord) -> Result<()>,
    ) -> Result<()> {
        self.visit("bytes", "key >= $1 AND key < $2 AND bytes IS NOT NULL", &[first.into(), end.into()], visit)
            .map(drop)
    }

    /// Visits the keys that were last written before that stage, without their bytes.
    pub fn keys_before(&mut self, stage: u64, visit: impl FnMut(StoredRecord) -> Result<()>) -> Result<()> {
        self.visit("key", "stage < $1", &[stage.into()], visit).map(drop)
    }

    pub fn records(&mut self, taker: &mut impl RecordTaker) -> Result<()> {
        let (mut count, mut lacking, mut rest) = (0, Vec::new(), "bytes IS NOT NULL");
        if taker.has_cache() {
            rest = "fingerprint IS NULL AND bytes IS NOT NULL";
            count += self.visit("fingerprint", "fingerprint > $1", &[b""[..].into()], |record| {
                let row = (record.stage, record.key.to_vec());
                taker.take_fingerprint(record).map(|is_taken| lacking.extend((!is_taken).then_some(row)))
            })?;
        }
        count += self.visit("bytes", rest, &[], |record| taker.take(record))?;
        lacking.sort_unstable();
        for (stage, key) in lacking {
            let select = "SELECT key, stage, bytes FROM records WHERE key = $1 AND stage = $2";
            count -= 1;
            self.sql.query(select, &[key[..].into(), stage.into()], &mut |row| {
                count += 1;
                taker.take(record(row)?)
            })?;
        }
        let expected = self.manifest.records;
        if count != expected {
            return Err(StoreError::Damaged(format!("the checkpoint, with {count} of its {expected} records,")));
        }
        Ok(())
    }

    pub fn batches(mut self, mut visit: impl journal::VisitBatch) -> Result<()> {
        let mut last =
            journal::each_after(&mut *self.sql, self.manifest.position, &mut visit).map_err(|error| match error {
                StoreError::Diverged(seq) => StoreError::Damaged(format!("batch {seq} of the journal")),
                other => other,
            })?;
        for batch in &self.logged {
            if batch.position.seq > last.seq {
                visit(&batch.following(last), StagedReader(&mut *self.sql))?;
                last = batch.position;
            }
        }
        Ok(())
    }
}

impl Store {
    pub fn loader(&self) -> Result<Loader<'_>> {
        let logged = self.database.logged_batches();
        let mut sql = self.database.begin(Lane::Read)?;
        if self.can_move {
            super::moving::check_not_moved(&mut *sql)?;
        }
        Ok(Loader { manifest: manifest(&mut *sql)?, sql, logged })
    }

    /// The keys of the last checkpoint's records that sort before `end`.
    pub fn record_keys_before(&self, end: &[u8]) -> Result<Vec<Vec<u8>>> {
        let select = format!("SELECT key FROM records r WHERE key < $1 AND bytes IS NOT NULL AND {IS_PUBLISHED}");
        self.database.begin(Lane::Read)?.rows(&select, &[end.into()], |row| row.bytes(0).map(Vec::from))
    }
}
