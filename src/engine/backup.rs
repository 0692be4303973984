//! A backup: the audit trail and every record as of one batch, in sealed frames.
//!
//! The file is `MAGIC` and then frames, each a four-byte length and a value sealed with its index.

use std::io::{self, Read, Write};

use super::{Engine, ReadContext, clock::real_seconds, codec};
use crate::{
    ledger::{
        NumericIds, Record, RecordKey,
        format::{self, BackupAuditRow, BackupFrame},
        users::renumbering::{Renumbered, renumber},
    },
    store::{AuditKey, AuditRow, Manifest, Position, RecordRow, Store, StoreError, seal, unseal},
};

pub const MAGIC: &[u8] = b"daybit backup\n";
const AUDIT_ROWS_PER_FRAME: usize = 256;

#[derive(Debug, thiserror::Error)]
pub enum BackupError {
    #[error("it is not a daybit backup")]
    NotABackup,
    #[error("it is cut short")]
    Cut,
    #[error(transparent)]
    Refused(#[from] StoreError),
    #[error(transparent)]
    Unreadable(io::Error),
}

impl From<io::Error> for BackupError {
    fn from(error: io::Error) -> BackupError {
        if error.kind() == io::ErrorKind::UnexpectedEof { BackupError::Cut } else { BackupError::Unreadable(error) }
    }
}

impl Engine {
    /// Blocks. Writes go on meanwhile, and are not in the backup.
    pub fn write_backup(&self, context: &ReadContext, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(MAGIC)?;
        let mut index = 0u64..;
        let mut write = |frame: BackupFrame| {
            let sealed = seal(&index.next().unwrap_or_default().to_le_bytes(), &format::encode(&frame));
            out.write_all(&(sealed.len() as u32).to_le_bytes()).and_then(|()| out.write_all(&sealed))
        };
        let mut through = AuditKey::end_of(context.position.seq);
        loop {
            let rows = self.store.audit(None, through, AUDIT_ROWS_PER_FRAME).map_err(io::Error::other)?;
            let Some(oldest) = rows.last() else { break };
            through = oldest.key.previous();
            let stored = |row: AuditRow| {
                let entry = codec::decode_audit(&row).map_err(io::Error::other)?;
                Ok(BackupAuditRow { seq: row.key.seq, activity: row.activity, user: row.user, entry })
            };
            write(BackupFrame::Audit(rows.into_iter().map(stored).collect::<io::Result<_>>()?))?;
        }
        // A backup is copied to places that should not open the service, and restoring one must not revive a deleted key.
        for key in
            context.ledger.record_keys().filter(|key| !matches!(key, RecordKey::StoredKey(_) | RecordKey::Issuer(_)))
        {
            context.ledger.record(&key).map_or(Ok(()), |record| write(BackupFrame::Record(key, record)))?;
        }
        write(BackupFrame::End { seq: context.position.seq, hash: context.position.hash })
    }
}

/// A backup that is being read. It gives its records one by one, and only `finish` tells that those were all.
pub struct Backup<R> {
    input: R,
    frames_read: u64,
    audit: Vec<AuditRow>,
    end: Option<Result<Position, BackupError>>,
}

impl<R: Read> Backup<R> {
    /// Fails unless the input starts as a backup does.
    pub fn open(mut input: R) -> Result<Backup<R>, BackupError> {
        let mut start = Vec::new();
        input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut start)?;
        if start != MAGIC {
            return Err(BackupError::NotABackup);
        }
        Ok(Backup { input, frames_read: 0, audit: Vec::new(), end: None })
    }

    /// Succeeds if the input is a whole and undamaged backup.
    pub fn check(input: R) -> Result<(), BackupError> {
        let mut backup = Backup::open(input)?;
        while !matches!(backup.read_frame()?, BackupFrame::End { .. }) {}
        Ok(())
    }

    fn read_frame(&mut self) -> Result<BackupFrame, BackupError> {
        let (mut length, mut bytes, index) = ([0; 4], Vec::new(), self.frames_read);
        self.input.read_exact(&mut length)?;
        let length = u64::from(u32::from_le_bytes(length));
        if (self.input.by_ref().take(length).read_to_end(&mut bytes)? as u64) < length {
            return Err(BackupError::Cut);
        }
        self.frames_read += 1;
        let name = || format!("its frame {index}");
        match codec::decode(unseal(&index.to_le_bytes(), &bytes, name)?, name)? {
            BackupFrame::End { .. } if self.input.read(&mut [0])? > 0 => {
                Err(StoreError::Damaged("its end".into()).into())
            }
            BackupFrame::Record(key, record) if !record.is_valid_under(&key) => Err(StoreError::Damaged(name()).into()),
            frame => Ok(frame),
        }
    }

    /// The batch that it is of, and its audit trail.
    pub fn finish(self) -> Result<(Position, Vec<AuditRow>), BackupError> {
        let Backup { mut audit, end, .. } = self;
        // A backup lists the entries newest first, and only their order tells their places in a batch.
        audit.reverse();
        for batch in audit.chunk_by_mut(|one, other| one.key.seq == other.key.seq) {
            batch.iter_mut().zip(0..).for_each(|(row, place)| row.key.place = place);
        }
        Ok((end.unwrap_or(Err(BackupError::Cut))?, audit))
    }

    /// All or nothing. False if the database has been written to. Only a change of `numeric_ids` needs all the data in
    /// memory.
    pub fn restore(mut self, store: &Store, numeric_ids: Option<NumericIds>) -> Result<bool, StoreError> {
        // The mark of scattered ids comes right after the text ids.
        let mut first = Vec::new();
        while first.last().is_none_or(|(key, _)| matches!(key, RecordKey::TextIds(_)))
            && let Some(record) = self.next()
        {
            first.push(record);
        }
        let is_scattered = first.last().is_some_and(|(key, _)| *key == RecordKey::ScatteredIds);
        let Some(numeric_ids) = numeric_ids.filter(|wanted| (*wanted == NumericIds::Scattered) != is_scattered) else {
            return store.restore(Rows::new(first.into_iter(), self), Rows::finish, &real_seconds);
        };
        first.extend(&mut self);
        let audited_users = self.audit.iter().filter_map(|row| row.user).collect();
        let Renumbered { ledger, numbers } = renumber(first, audited_users, numeric_ids)
            .ok_or_else(|| StoreError::Damaged("one of the backup's records".into()))?;
        self.audit.iter_mut().for_each(|row| row.user = row.user.map(|old| numbers[&old]));
        let records = ledger.record_keys().filter_map(|key| Some((key.clone(), ledger.record(&key)?)));
        store.restore(Rows::new(records, self), Rows::finish, &real_seconds)
    }
}

impl<R: Read> Iterator for Backup<R> {
    type Item = (RecordKey, Record);

    fn next(&mut self) -> Option<(RecordKey, Record)> {
        while self.end.is_none() {
            match self.read_frame() {
                Ok(BackupFrame::Record(key, record)) => return Some((key, record)),
                Ok(BackupFrame::Audit(rows)) => {
                    self.audit.extend(rows.into_iter().map(|BackupAuditRow { seq, activity, user, entry }| AuditRow {
                        key: AuditKey { seq, place: 0 },
                        activity,
                        user,
                        note: format::encode(&entry),
                    }));
                }
                Ok(BackupFrame::End { seq, hash }) => self.end = Some(Ok(Position { seq, hash })),
                Err(error) => self.end = Some(Err(error)),
            }
        }
        None
    }
}

/// The rows of the records that were read from a backup, and then of those that it still has.
struct Rows<I, R> {
    read: I,
    backup: Backup<R>,
    count: u64,
}

impl<I, R: Read> Rows<I, R> {
    fn new(read: I, backup: Backup<R>) -> Rows<I, R> {
        Rows { read, backup, count: 0 }
    }

    fn finish(self) -> Result<(Manifest, Vec<AuditRow>), StoreError> {
        let unusable = |why| StoreError::Unavailable(format!("the backup is unusable: {why}"));
        let (position, audit) = self.backup.finish().map_err(unusable)?;
        Ok((Manifest { position, records: self.count, taken_at: real_seconds() }, audit))
    }
}

impl<I: Iterator<Item = (RecordKey, Record)>, R: Read> Iterator for Rows<I, R> {
    type Item = RecordRow;

    fn next(&mut self) -> Option<RecordRow> {
        let (key, record) = self.read.next().or_else(|| self.backup.next())?;
        self.count += 1;
        Some(codec::encode_record(&key, Some(&record)))
    }
}
