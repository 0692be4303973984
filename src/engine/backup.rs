//! A backup: the audit trail and every record as of one batch, in sealed frames.
//!
//! The file is `MAGIC` and then frames, each a four-byte length and a value sealed with its index.

use std::io::{self, Read, Write};

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Engine, ReadContext, clock::real_seconds, codec};
use crate::{
    ledger::{Record, RecordKey},
    store::{AuditRow, Manifest, Position, Store, StoreError, seal, unseal},
};

pub const MAGIC: &[u8] = b"daybit backup\n";
const AUDIT_ROWS_PER_FRAME: usize = 4_096;

/// Variants and fields are stored by position: add at the end, and never reorder or remove.
#[derive(Serialize, Deserialize)]
enum Frame {
    Audit(Vec<AuditRow>),
    Record {
        key: ByteBuf,
        bytes: ByteBuf,
    },
    /// Without it, the backup was cut short.
    End {
        seq: u64,
        hash: u64,
    },
}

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
        let mut write = |frame: Frame| {
            let sealed = seal(&index.next().unwrap_or_default().to_le_bytes(), &codec::encode(&frame));
            out.write_all(&(sealed.len() as u32).to_le_bytes()).and_then(|()| out.write_all(&sealed))
        };
        let mut through = context.position.seq;
        loop {
            let rows = self.store.audit(None, through, AUDIT_ROWS_PER_FRAME).map_err(io::Error::other)?;
            let Some(oldest) = rows.last() else { break };
            through = oldest.seq - 1;
            write(Frame::Audit(rows))?;
        }
        for key in context.ledger.record_keys() {
            let (key, bytes) = codec::change(&context.ledger, &key);
            write(Frame::Record { key: key.into(), bytes: bytes.unwrap_or_default().into() })?;
        }
        write(Frame::End { seq: context.position.seq, hash: context.position.hash })
    }
}

/// Checks a whole backup, and hands each frame to `keep`.
fn read_frames(mut input: impl Read, mut keep: impl FnMut(Frame)) -> Result<Position, BackupError> {
    let mut bytes = Vec::new();
    input.by_ref().take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes != MAGIC {
        return Err(BackupError::NotABackup);
    }
    for index in 0u64.. {
        let mut length = [0; 4];
        input.read_exact(&mut length)?;
        let length = u64::from(u32::from_le_bytes(length));
        bytes.clear();
        if (input.by_ref().take(length).read_to_end(&mut bytes)? as u64) < length {
            return Err(BackupError::Cut);
        }
        let name = || format!("its frame {index}");
        match codec::decode(unseal(&index.to_le_bytes(), &bytes, name)?, name)? {
            Frame::End { seq, hash } if input.read(&mut [0])? == 0 => return Ok(Position { seq, hash }),
            Frame::End { .. } => return Err(StoreError::Damaged("its end".into()).into()),
            frame => {
                if let Frame::Record { key, bytes } = &frame {
                    let (key, record): (RecordKey, Record) = (codec::decode(key, name)?, codec::decode(bytes, name)?);
                    if !record.fits(&key) {
                        return Err(StoreError::Damaged(name()).into());
                    }
                }
                keep(frame);
            }
        }
    }
    Err(BackupError::Cut)
}

/// A backup that is whole and undamaged. It takes about the memory that serving it does.
#[derive(Default)]
pub struct Backup {
    position: Position,
    pub records: Vec<(Vec<u8>, Option<Vec<u8>>)>,
    audit: Vec<AuditRow>,
}

impl Backup {
    /// As `read`, without keeping anything.
    pub fn check(input: impl Read) -> Result<(), BackupError> {
        read_frames(input, drop).map(drop)
    }

    pub fn read(input: impl Read) -> Result<Backup, BackupError> {
        let mut backup = Backup::default();
        backup.position = read_frames(input, |frame| match frame {
            Frame::Audit(rows) => backup.audit.extend(rows),
            Frame::Record { key, bytes } => backup.records.push((key.into_vec(), Some(bytes.into_vec()))),
            Frame::End { .. } => {}
        })?;
        Ok(backup)
    }

    /// All or nothing. False if the database has been written to.
    pub fn restore(self, store: &Store) -> Result<bool, StoreError> {
        let whole = Manifest { position: self.position, records: self.records.len() as u64, taken_at: real_seconds() };
        store.restore(whole, self.records.into_iter(), &self.audit, &real_seconds)
    }
}
