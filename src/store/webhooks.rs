//! The webhooks. They are beside the journal, as the feeds are, so that delivering adds no batch and no backup has them.

use super::{
    Result, Store, seal,
    sql::{Database, Lane, Param, Transaction},
    unseal,
};

pub struct WebhookRow {
    pub id: u64,
    pub activity: String,
    pub setup: Vec<u8>,
    pub progress: Vec<u8>,
    /// In seconds since 1970.
    pub owned_until: u64,
}

fn sealed(id: u64, bytes: &[u8]) -> Vec<u8> {
    seal(&id.to_le_bytes(), bytes)
}

fn rows(sql: &mut dyn Transaction, condition: &str, params: &[Param]) -> Result<Vec<WebhookRow>> {
    let select = format!("SELECT id, activity, setup, progress, owned_until FROM webhooks {condition} ORDER BY id");
    sql.rows(&select, params, |row| {
        let id = row.number(0)?;
        let bytes =
            |column| unseal(&id.to_le_bytes(), row.bytes(column)?, || format!("the webhook {id:016x}")).map(Vec::from);
        Ok(WebhookRow {
            id,
            activity: row.text(1)?.into(),
            setup: bytes(2)?,
            progress: bytes(3)?,
            owned_until: row.number(4)?,
        })
    })
}

/// In the transaction of the batch that deletes the activity.
pub(super) fn delete_all_of(sql: &mut dyn Transaction, activity: &str) -> Result<()> {
    sql.execute("DELETE FROM webhooks WHERE activity = $1", &[Param::Text(activity)])
}

impl Store {
    /// From the oldest on.
    pub fn webhooks(&self) -> Result<Vec<WebhookRow>> {
        rows(&mut *self.database.begin(Lane::SingleRead)?, "", &[])
    }

    /// It takes the journal's lock, which a move takes too. Gives how many the activity has with it, and adds none past `most`.
    pub fn add_webhook(&self, new: &WebhookRow, most: usize, now_seconds: &dyn Fn() -> u64) -> Result<usize> {
        let mut sql = self.lock_journal(now_seconds)?;
        let count =
            sql.numbers("SELECT id FROM webhooks WHERE activity = $1", &[Param::Text(&new.activity)])?.len() + 1;
        if count <= most {
            let (setup, progress) = (sealed(new.id, &new.setup), sealed(new.id, &new.progress));
            let insert = "INSERT INTO webhooks (id, activity, setup, progress, owner, owned_until) VALUES ($1, $2, $3, $4, 0, 0)";
            sql.execute(insert, &[new.id.into(), Param::Text(&new.activity), setup[..].into(), progress[..].into()])?;
        }
        sql.commit().map(|()| count)
    }

    /// False if the activity has no such webhook.
    pub fn delete_webhook(&self, activity: &str, id: u64, now_seconds: &dyn Fn() -> u64) -> Result<bool> {
        let mut sql = self.lock_journal(now_seconds)?;
        let deleted = sql.numbers(
            "DELETE FROM webhooks WHERE id = $1 AND activity = $2 RETURNING id",
            &[id.into(), Param::Text(activity)],
        )?;
        sql.commit().map(|()| !deleted.is_empty())
    }

    /// Takes over a webhook whose `owned_until` is still as it was read, and gives it as it is now.
    pub fn claim_webhook(&self, read: &WebhookRow, owner: u64, until: u64) -> Result<Option<WebhookRow>> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        let update = "UPDATE webhooks SET owner = $2, owned_until = $3 WHERE id = $1 AND owned_until = $4";
        sql.execute(update, &[read.id, owner, until, read.owned_until].map(Into::into))?;
        let claimed = rows(&mut *sql, "WHERE id = $1 AND owner = $2", &[read.id.into(), owner.into()])?.pop();
        sql.commit().map(|()| claimed)
    }

    /// False if it has been deleted, or another has taken it over.
    pub fn save_webhook(&self, id: u64, progress: &[u8], owner: u64, until: u64) -> Result<bool> {
        let (mut sql, progress) = (self.database.begin(Lane::Bulk)?, sealed(id, progress));
        let update = "UPDATE webhooks SET progress = $2, owned_until = $4 WHERE id = $1 AND owner = $3 RETURNING id";
        let saved = sql.numbers(update, &[id.into(), progress[..].into(), owner.into(), until.into()])?;
        sql.commit().map(|()| !saved.is_empty())
    }
}
