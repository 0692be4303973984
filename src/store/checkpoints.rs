//! Writing checkpoints, and deleting the records that they replace.

use super::{
    Position, Result, Store, StoreError, seal,
    sql::{Database, Lane, Param, Transaction},
    stages::{ROW_BYTES, STEP_BYTES, Stage},
};

/// About how much memory the records take that are sorted together before they are written.
const SORTED_BYTES: usize = 4 << 20;

/// How many replaced records are listed at a time, to be deleted.
const LISTED_ROWS: u64 = 8_192;

/// The last published checkpoint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Manifest {
    pub position: Position,
    /// How many records the state has, so that a lost row is noticed.
    pub records: u64,
    /// In seconds since 1970.
    pub taken_at: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct RecordRow {
    pub key: Vec<u8>,
    /// `None` if the record was deleted.
    pub bytes: Option<Vec<u8>>,
    /// Of a record that a start may find in its cache.
    pub fingerprint: Option<[u8; 16]>,
}

impl RecordRow {
    pub fn new(key: Vec<u8>, bytes: Option<Vec<u8>>) -> RecordRow {
        RecordRow { key, bytes, fingerprint: None }
    }

    fn size(&self) -> usize {
        self.bytes.as_ref().map_or(0, Vec::len)
    }
}

pub(super) fn manifest(sql: &mut dyn Transaction) -> Result<Manifest> {
    let rows = sql.rows("SELECT seq, hash, records, taken_at FROM manifest", &[], |row| {
        let position = Position { seq: row.number(0)?, hash: row.number(1)? };
        Ok(Manifest { position, records: row.number(2)?, taken_at: row.number(3)? })
    })?;
    rows.first().copied().ok_or_else(|| StoreError::Damaged("the manifest".into()))
}

pub(super) fn publish(sql: &mut dyn Transaction, stage: Stage, next: Manifest) -> Result<()> {
    stage.publish(sql)?;
    let row = [next.position.seq.into(), next.position.hash.into(), next.records.into(), next.taken_at.into()];
    sql.execute("UPDATE manifest SET seq = $1, hash = $2, records = $3, taken_at = $4", &row)
}

impl Store {
    pub fn manifest(&self) -> Result<Manifest> {
        manifest(&mut *self.database.begin(Lane::SingleRead)?)
    }

    /// Publishes `next` as the `changes` since `last`. False if another checkpoint came first.
    pub fn checkpoint(
        &self,
        last: Manifest,
        next: Manifest,
        changes: impl Iterator<Item = RecordRow>,
        now_seconds: &dyn Fn() -> u64,
    ) -> Result<bool> {
        // The stage is opened while `last` is the last, so stages are published in the order of their ids.
        let still_last = |sql: &mut dyn Transaction| {
            let row = [next.position.seq.into(), next.position.hash.into()];
            let in_journal = !sql.numbers("SELECT seq FROM journal WHERE seq = $1 AND hash = $2", &row)?.is_empty();
            (in_journal && manifest(sql)? == last).then_some(()).ok_or(StoreError::Diverged(next.position.seq))
        };
        let published = self.open_stage(now_seconds(), still_last).and_then(|stage| {
            let published = self.write_records(stage, changes, now_seconds).and_then(|()| {
                let mut sql = self.database.begin(Lane::Bulk)?;
                still_last(&mut *sql)?;
                publish(&mut *sql, stage, next)?;
                sql.commit()
            });
            published.inspect_err(|_| self.abandon(stage))
        });
        match published {
            Err(StoreError::Diverged(_)) => Ok(false),
            other => other.map(|()| true),
        }
    }

    pub(super) fn write_records(
        &self,
        stage: Stage,
        changes: impl Iterator<Item = RecordRow>,
        now_seconds: &dyn Fn() -> u64,
    ) -> Result<()> {
        in_steps(in_sorted_runs(changes).map(|row| (row.size(), row)), |rows| {
            let sealed = Vec::from_iter(rows.iter().map(|row| row.bytes.as_ref().map(|bytes| seal(&row.key, bytes))));
            self.write_step(stage, now_seconds(), |sql| {
                rows.iter().zip(&sealed).try_for_each(|(RecordRow { key, fingerprint, .. }, bytes)| {
                    let fingerprint = Param::Bytes(fingerprint.as_ref().map(|bytes| &bytes[..]));
                    let row = [key[..].into(), stage.id.into(), Param::Bytes(bytes.as_deref()), fingerprint];
                    sql.execute("INSERT INTO records (key, stage, bytes, fingerprint) VALUES ($1, $2, $3, $4)", &row)
                })
            })
        })
    }

    /// Deletes the records that published ones have replaced, and then the marks of deletion.
    pub fn drop_replaced_records(&self) -> Result<()> {
        // Each key's oldest first, so that a mark of deletion never goes before what it hides.
        let select = "SELECT key, stage, CAST(coalesce(length(bytes), 0) AS BIGINT) FROM records r \
                      WHERE key >= $1 AND stage NOT IN (SELECT id FROM stages) AND (bytes IS NULL OR EXISTS (SELECT 1 \
                      FROM records newer WHERE newer.key = r.key AND newer.stage > r.stage \
                      AND newer.stage NOT IN (SELECT id FROM stages))) ORDER BY key, stage LIMIT $2";
        let mut next_key = Some(Vec::new());
        while let Some(first) = next_key {
            let replaced =
                self.database.begin(Lane::Read)?.rows(select, &[first[..].into(), LISTED_ROWS.into()], |row| {
                    Ok((row.number(2)? as usize, (row.bytes(0)?.to_vec(), row.number(1)?)))
                })?;
            next_key = replaced.get(LISTED_ROWS as usize - 1).map(|(_, (key, _))| key.clone());
            in_steps(replaced.into_iter(), |rows| {
                let mut sql = self.database.begin(Lane::Bulk)?;
                for (key, stage) in rows {
                    sql.execute(
                        "DELETE FROM records WHERE key = $1 AND stage = $2",
                        &[key[..].into(), (*stage).into()],
                    )?;
                }
                sql.commit()
            })?;
        }
        Ok(())
    }
}

/// Sorts the changes by key, `SORTED_BYTES` at a time.
///
/// Keys hold numbers with their low bytes first, so records that follow each other in memory lie far apart in the
/// table's indexes. A step of many small ones would write a page for each, and hold up sign-ins for that long.
fn in_sorted_runs(changes: impl Iterator<Item = RecordRow>) -> impl Iterator<Item = RecordRow> {
    let mut changes = changes.fuse();
    let next_run = move || {
        let (mut run, mut bytes) = (Vec::new(), 0);
        while bytes < SORTED_BYTES
            && let Some(row) = changes.next()
        {
            bytes += size_of::<RecordRow>() + row.key.len() + row.size();
            run.push(row);
        }
        run.sort_unstable_by(|one, other| one.key.cmp(&other.key));
        (!run.is_empty()).then_some(run)
    };
    std::iter::from_fn(next_run).flatten()
}

/// Groups items, each given with its size, into steps of about `STEP_BYTES`.
fn in_steps<T>(items: impl Iterator<Item = (usize, T)>, mut step: impl FnMut(&[T]) -> Result<()>) -> Result<()> {
    let (mut group, mut bytes) = (Vec::new(), 0);
    for (size, item) in items {
        group.push(item);
        bytes += size + ROW_BYTES;
        if bytes >= STEP_BYTES {
            step(&std::mem::take(&mut group))?;
            bytes = 0;
        }
    }
    if group.is_empty() { Ok(()) } else { step(&group) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(number: u32) -> RecordRow {
        RecordRow::new(number.to_le_bytes().into(), (!number.is_multiple_of(7)).then(|| vec![number as u8; 100]))
    }

    #[test]
    fn small_records_come_out_whole_and_nearly_in_the_order_of_their_keys() {
        let mut given: Vec<RecordRow> = (0..100_000).map(change).collect();
        let mut written: Vec<RecordRow> = in_sorted_runs(given.iter().cloned()).collect();
        let steps_back = |changes: &[RecordRow]| changes.windows(2).filter(|pair| pair[0].key > pair[1].key).count();
        assert!(steps_back(&given) > 300 && steps_back(&written) < 5, "{} steps back", steps_back(&written));
        given.sort();
        written.sort();
        assert!(given == written);
    }

    #[test]
    fn sorting_does_not_read_all_records_at_once() {
        let mut read = 0;
        assert!(in_sorted_runs((0..1_000_000).map(change).inspect(|_| read += 1)).next().is_some());
        assert!(read < 100_000, "{read} were read");
    }
}
