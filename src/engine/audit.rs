//! Reading the audit trail.

use chrono::DateTime;
use serde::Serialize;
use utoipa::ToSchema;

use super::{Engine, Result, codec};
use crate::{
    ledger::{Day, Name, Timestamp, UserId, commands::AuditNote},
    store::AuditKey,
};

#[derive(Debug, Serialize, ToSchema)]
pub struct AuditEntry {
    #[serde(skip)]
    pub key: AuditKey,
    #[schema(value_type = String, format = DateTime, example = "2025-01-15T09:30:00Z")]
    pub at: Timestamp,
    /// `make_up`, `sign`, `excuse`, `clear`, `import`, `settings`, `earned`, or `drop`, whose `day` is the last that `keep_days` dropped.
    /// Later releases may add others.
    #[schema(example = "excuse")]
    pub action: String,
    pub user: Option<UserId>,
    pub day: Option<Day>,
    #[schema(example = "doctor's note")]
    pub reason: Option<String>,
}

impl Engine {
    /// Up to `limit` entries from `through` back, or from the latest, newest first.
    pub async fn audit(
        &self,
        name: Name,
        user: Option<UserId>,
        through: Option<AuditKey>,
        limit: usize,
    ) -> Result<Vec<AuditEntry>> {
        self.wait_until_current().await?;
        self.run_blocking(move |engine| {
            let (text_ids, seq, number) = {
                let loaded = engine.loaded()?;
                loaded.ledger.activities.get(&name)?;
                let dictionary = &loaded.ledger.dictionary;
                (dictionary.text_ids().clone(), loaded.position.seq, user.map(|user| dictionary.number(&user)))
            };
            if number == Some(None) {
                return Ok(Vec::new());
            }
            let through = through.filter(|through| through.seq <= seq).unwrap_or(AuditKey::end_of(seq));
            let rows = engine.store.audit(Some((name.as_str(), number.flatten())), through, limit)?;
            let entries = rows.into_iter().map(|row| {
                let note: AuditNote = codec::decode(&row.note, || format!("the audit entry of batch {}", row.key.seq))?;
                let at = DateTime::from_timestamp_millis(note.at_millis).unwrap_or_default();
                let user = row.user.map(|number| text_ids.id(number));
                Ok(AuditEntry { key: row.key, at, action: note.action, user, day: note.day, reason: note.reason })
            });
            entries.collect()
        })
        .await
    }
}
