//! The main database's list of workspaces: where each is, and which copies are being made or have to be deleted.

use super::{
    Result, Store, StoreError,
    sql::{Database, Lane, Param, Row, Transaction},
};
use crate::ledger::WorkspaceName;

/// A new workspace is opened after this long, even if nobody calls. One that was restored may have work of its own.
const FIRST_REST_SECONDS: u64 = 86_400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CopyState {
    /// It is being made, for a new workspace or by a move.
    New = 0,
    Live = 1,
    Garbage = 2,
}

/// One copy of a workspace's data.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// Random, so that no later copy has the same place, in this deployment or in another.
    pub id: u64,
    pub name: WorkspaceName,
    pub host: String,
    pub state: CopyState,
    pub max_memory_bytes: Option<u64>,
    /// In seconds since 1970: when a live one is opened even if nobody calls, or a new one is given up.
    pub due_at: u64,
}

impl Placement {
    pub fn new(name: WorkspaceName, host: String, due_at: u64) -> Placement {
        Placement { id: fastrand::u64(..1 << 48), name, host, state: CopyState::New, max_memory_bytes: None, due_at }
    }

    /// The name of its schema or its file. PostgreSQL allows 63 bytes.
    pub fn place(&self) -> String {
        format!("daybit_{}_{:012x}", self.name, self.id)
    }

    fn read(row: &dyn Row) -> Result<Placement> {
        let damaged = || StoreError::Damaged("the table `workspaces`".into());
        let states = [CopyState::New, CopyState::Live, CopyState::Garbage];
        Ok(Placement {
            id: row.number(0)?,
            name: row.text(1)?.parse().map_err(|_| damaged())?,
            host: row.text(2)?.into(),
            state: *states.get(row.number(3)? as usize).ok_or_else(damaged)?,
            max_memory_bytes: row.optional_number(4)?,
            due_at: row.number(5)?,
        })
    }
}

fn placements(sql: &mut dyn Transaction, condition: &str, params: &[Param]) -> Result<Vec<Placement>> {
    let select =
        format!("SELECT id, name, host, state, max_memory, due_at FROM workspaces WHERE {condition} ORDER BY id");
    sql.rows(&select, params, Placement::read)
}

fn live(sql: &mut dyn Transaction, name: &WorkspaceName) -> Result<Option<Placement>> {
    Ok(placements(sql, "state = 1 AND name = $1", &[Param::Text(name.as_str())])?.pop())
}

impl Store {
    fn change_registry<T>(&self, change: impl FnOnce(&mut dyn Transaction) -> Result<T>) -> Result<T> {
        let mut sql = self.database.begin(Lane::Bulk)?;
        let outcome = change(&mut *sql)?;
        sql.commit().map(|()| outcome)
    }

    pub fn workspace(&self, name: &WorkspaceName) -> Result<Option<Placement>> {
        live(&mut *self.database.begin(Lane::SingleRead)?, name)
    }

    pub fn workspaces(&self) -> Result<Vec<Placement>> {
        placements(&mut *self.database.begin(Lane::SingleRead)?, "state = 1", &[])
    }

    pub fn count_workspaces(&self) -> Result<u64> {
        let count = "SELECT count(*) FROM workspaces WHERE state = 1";
        Ok(self.database.begin(Lane::SingleRead)?.numbers(count, &[])?.into_iter().sum())
    }

    /// The copies that are not live or are due, and those with these ids.
    pub fn placements_to_look_after(&self, ids: &[u64], now_seconds: u64) -> Result<Vec<Placement>> {
        let listed = String::from_iter(ids.iter().map(|id| format!(", {id}")));
        let condition = format!("state <> 1 OR due_at <= $1 OR id IN (-1{listed})");
        placements(&mut *self.database.begin(Lane::SingleRead)?, &condition, &[now_seconds.into()])
    }

    /// It comes before the copy is made, so that one which is left half-made can be found.
    pub fn add_placement(&self, new: &Placement) -> Result<()> {
        let insert =
            "INSERT INTO workspaces (id, name, host, state, max_memory, due_at) VALUES ($1, $2, $3, 0, $4, $5)";
        let (name, host) = (Param::Text(new.name.as_str()), Param::Text(&new.host));
        let row = [new.id.into(), name, host, new.max_memory_bytes.into(), new.due_at.into()];
        self.change_registry(|sql| sql.execute(insert, &row))
    }

    /// Makes a new copy the workspace, if that is still `old`. Gives the workspace as it is afterwards.
    pub fn switch_workspace(&self, name: &WorkspaceName, old: Option<u64>, new: u64) -> Result<Option<Placement>> {
        self.change_registry(|sql| {
            let current = live(sql, name)?;
            let is_still_old = current.as_ref().map(|current| current.id) == old;
            let Some(copy) = placements(sql, "id = $1 AND state = 0", &[new.into()])?.pop().filter(|_| is_still_old)
            else {
                return Ok(current);
            };
            if let Some(old) = &current {
                sql.execute("UPDATE workspaces SET state = 2 WHERE id = $1", &[old.id.into()])?;
            }
            let (memory, due_at) = current.map(|old| (old.max_memory_bytes, old.due_at)).unzip();
            let update = "UPDATE workspaces SET state = 1, max_memory = $2, due_at = $3 WHERE id = $1";
            let memory = memory.unwrap_or(copy.max_memory_bytes);
            sql.execute(
                update,
                &[new.into(), memory.into(), due_at.unwrap_or(copy.due_at + FIRST_REST_SECONDS).into()],
            )?;
            live(sql, name)
        })
    }

    /// For a copy that has taken over from `old`. Its row is added again if a failover has lost it.
    pub fn complete_move(&self, old: u64, new: &Placement) -> Result<Option<Placement>> {
        let switch = || self.switch_workspace(&new.name, Some(old), new.id);
        match switch()? {
            Some(live) if live.id == old => self.add_placement(new).and_then(|()| switch()),
            live => Ok(live),
        }
    }

    pub fn set_workspace_memory(&self, name: &WorkspaceName, bytes: Option<u64>) -> Result<()> {
        let update = "UPDATE workspaces SET max_memory = $2 WHERE name = $1 AND state = 1";
        self.change_registry(|sql| sql.execute(update, &[Param::Text(name.as_str()), bytes.into()]))
    }

    /// Each is a workspace as it was read, and its next `due_at`. Gives the ids of those that nobody else has set since.
    pub fn set_workspaces_due(&self, due: &[(Placement, u64)]) -> Result<Vec<u64>> {
        let update = "UPDATE workspaces SET due_at = $3 WHERE id = $1 AND due_at = $2 RETURNING id";
        self.change_registry(|sql| {
            let set = |(read, at): &(Placement, u64)| sql.numbers(update, &[read.id, read.due_at, *at].map(Into::into));
            Ok(due.iter().map(set).collect::<Result<Vec<_>>>()?.concat())
        })
    }

    pub fn let_workspace_rest(&self, id: u64, due_at: u64) -> Result<()> {
        let update = "UPDATE workspaces SET due_at = $2 WHERE id = $1 AND state = 1";
        self.change_registry(|sql| sql.execute(update, &[id, due_at].map(Into::into)))
    }

    /// Marks all its copies as garbage, and gives them.
    pub fn delete_workspace(&self, name: &WorkspaceName) -> Result<Vec<Placement>> {
        self.change_registry(|sql| {
            let name = [Param::Text(name.as_str())];
            sql.execute("UPDATE workspaces SET state = 2 WHERE name = $1", &name)?;
            sql.execute("DELETE FROM terminal_workspaces WHERE workspace = $1", &name)?;
            placements(sql, "name = $1", &name)
        })
    }

    /// False if the copy has become the workspace.
    pub fn give_up_placement(&self, id: u64) -> Result<bool> {
        self.change_registry(|sql| {
            sql.execute("UPDATE workspaces SET state = 2 WHERE id = $1 AND state = 0", &[id.into()])?;
            Ok(placements(sql, "id = $1 AND state = 1", &[id.into()])?.is_empty())
        })
    }

    /// Call it once the data is gone.
    pub fn forget_placement(&self, id: u64) -> Result<()> {
        self.change_registry(|sql| sql.execute("DELETE FROM workspaces WHERE id = $1 AND state = 2", &[id.into()]))
    }

    pub fn workspace_of_terminal(&self, serial: &str) -> Result<Option<WorkspaceName>> {
        let select = "SELECT workspace FROM terminal_workspaces WHERE serial = $1";
        let mut sql = self.database.begin(Lane::SingleRead)?;
        Ok(sql.rows(select, &[Param::Text(serial)], |row| Ok(row.text(0)?.parse().ok()))?.pop().flatten())
    }

    pub fn set_workspace_of_terminal(&self, serial: &str, workspace: &WorkspaceName) -> Result<()> {
        let upsert = "INSERT INTO terminal_workspaces (serial, workspace) VALUES ($1, $2) \
                      ON CONFLICT (serial) DO UPDATE SET workspace = $2";
        self.change_registry(|sql| sql.execute(upsert, &[Param::Text(serial), Param::Text(workspace.as_str())]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_completed_even_if_its_row_was_lost_and_only_then_is_the_old_copy_given_up() {
        let folder = tempfile::tempdir().unwrap();
        let (registry, _) = Store::open(folder.path().join("main.db").to_str().unwrap()).unwrap();
        let [old, new] = ["main", "east"].map(|host| Placement::new("chess".parse().unwrap(), host.into(), 0));
        registry.add_placement(&old).unwrap();
        registry.switch_workspace(&old.name, None, old.id).unwrap();
        assert!(!registry.give_up_placement(old.id).unwrap());
        assert_eq!(registry.complete_move(old.id, &new).unwrap().unwrap().id, new.id);
        assert_eq!([old.id, new.id].map(|id| registry.give_up_placement(id).unwrap()), [true, false]);
    }
}
