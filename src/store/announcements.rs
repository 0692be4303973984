//! Lets a replica tell the others of a large event before it appends it, and wait while they prepare.
//!
//! Nothing depends on it but speed: a replica that has not prepared reads the event when it is in the journal.

use super::{
    Result, Staged, Store,
    sql::{Database, Lane},
};

impl Store {
    pub fn announce(&self, staged: &Staged, author: u64) -> Result<()> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        sql.execute(
            "INSERT INTO announcements (stage, author) VALUES ($1, $2)",
            &[staged.stage.id.into(), author.into()],
        )?;
        sql.commit()
    }

    /// Deletes the announcements of stages that have been appended or given up, those of dead replicas too.
    pub fn clear_ended_announcements(&self) -> Result<()> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        sql.execute("DELETE FROM announcements WHERE stage NOT IN (SELECT id FROM stages)", &[])?;
        sql.execute("DELETE FROM preparations WHERE stage NOT IN (SELECT id FROM stages)", &[])?;
        sql.commit()
    }

    /// The stages that other replicas have announced, and have neither appended nor abandoned yet.
    pub fn announced_to(&self, replica: u64) -> Result<Vec<u64>> {
        let select = "SELECT stage FROM announcements JOIN stages ON id = stage WHERE abandoned = 0 AND author <> $1";
        self.database.begin(Lane::SingleRead)?.numbers(select, &[replica.into()])
    }

    pub fn set_preparing(&self, stage: u64, replica: u64, is_preparing: bool) -> Result<()> {
        let statement = match is_preparing {
            true => "INSERT INTO preparations (stage, replica) VALUES ($1, $2) ON CONFLICT DO NOTHING",
            false => "DELETE FROM preparations WHERE stage = $1 AND replica = $2",
        };
        let mut sql = self.database.begin(Lane::Bulk)?;
        sql.execute(statement, &[stage.into(), replica.into()])?;
        sql.commit()
    }

    pub fn is_anyone_preparing(&self, staged: &Staged) -> Result<bool> {
        let select = "SELECT replica FROM preparations WHERE stage = $1 LIMIT 1";
        Ok(!self.database.begin(Lane::SingleRead)?.numbers(select, &[staged.stage.id.into()])?.is_empty())
    }
}
