//! The audit trail: a table that is written in each batch's own transaction.

use super::{
    Result, Store, seal,
    sql::{Database, Lane, Param, Transaction},
    unseal,
};
use crate::ledger::format;

#[derive(Clone, Debug, PartialEq)]
pub struct AuditRow {
    /// The batch that wrote it.
    pub seq: u64,
    pub activity: String,
    pub user: Option<u64>,
    pub note: Vec<u8>,
}

pub enum AuditWrite {
    Add { activity: String, user: Option<u64>, note: Vec<u8> },
    ForgetActivity(String),
    ForgetUser(u64),
}

impl AuditRow {
    pub(super) fn insert(&self, sql: &mut dyn Transaction) -> Result<()> {
        let note = seal(&self.seq.to_le_bytes(), format::version_of(&self.note), &self.note);
        let row = [self.seq.into(), Param::Text(&self.activity), self.user.into(), note[..].into()];
        sql.execute("INSERT INTO audit (seq, activity, user_number, note) VALUES ($1, $2, $3, $4)", &row)
    }
}

impl AuditWrite {
    pub(super) fn write(&self, sql: &mut dyn Transaction, seq: u64) -> Result<()> {
        match self {
            AuditWrite::Add { activity, user, note } => {
                AuditRow { seq, activity: activity.clone(), user: *user, note: note.clone() }.insert(sql)
            }
            AuditWrite::ForgetActivity(name) => {
                sql.execute("DELETE FROM audit WHERE activity = $1", &[Param::Text(name)])
            }
            AuditWrite::ForgetUser(user) => sql.execute("DELETE FROM audit WHERE user_number = $1", &[(*user).into()]),
        }
    }
}

impl Store {
    /// Up to `limit` entries from batch `through` back, newest first: of one activity and one of its users, if given.
    pub fn audit(&self, of: Option<(&str, Option<u64>)>, through: u64, limit: usize) -> Result<Vec<AuditRow>> {
        let (filter, values) = match of {
            None => ("", vec![]),
            Some((activity, None)) => ("AND activity = $3", vec![Param::Text(activity)]),
            Some((activity, user)) => {
                ("AND activity = $3 AND user_number = $4", vec![Param::Text(activity), user.into()])
            }
        };
        let select = format!(
            "SELECT seq, activity, user_number, note FROM audit WHERE seq <= $1 {filter} ORDER BY seq DESC LIMIT $2"
        );
        let params = [vec![through.into(), (limit as u64).into()], values].concat();
        self.database.begin(Lane::SingleRead)?.rows(&select, &params, |row| {
            let seq = row.number(0)?;
            let note = unseal(&seq.to_le_bytes(), row.bytes(3)?, || format!("the audit entry of batch {seq}"))?;
            Ok(AuditRow { seq, activity: row.text(1)?.into(), user: row.optional_number(2)?, note: note.into() })
        })
    }
}
