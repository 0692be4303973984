//! Finds the primary among the hosts, and keeps idle connections to it.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use postgres_openssl::MakeTlsConnector;

use super::{
    connection::{Connection, Role},
    error::{READ_ONLY, STANDBY},
    settings::{Settings, Target},
};
use crate::store::{Result, StoreError};

/// Connections that are kept open while idle: the writer's, the follower's, and two for bulk work and the audit trail.
const KEPT_CONNECTIONS: usize = 4;
/// Many workspaces use more. Those are closed once they have been idle for a while.
const MAX_IDLE_CONNECTIONS: usize = 24;
const IDLE_LIFE: Duration = Duration::from_secs(5);
/// While the server cannot be reached, only this many threads wait for it at once.
const MAX_ATTEMPTS: usize = 8;
/// How long reads rely on what a server said of its role. A pooler can change servers without closing a connection.
const ROLE_LIFETIME: Duration = Duration::from_secs(1);
/// A search of the hosts holds reads up, so the next one waits at least this many times as long as the last one took.
const SEARCH_PAUSE_FACTOR: u32 = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Read,
    Write,
}

pub struct Pool {
    targets: Vec<Target>,
    tls: MakeTlsConnector,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Each with the time at which it was given back.
    idle: Vec<(Connection, Instant)>,
    attempts: usize,
    /// Why the last attempt to connect has failed.
    failure: Option<StoreError>,
    /// The index of the host that was last in use. It is tried first, so that a dead host costs only one wait.
    primary: Option<usize>,
    /// Set while that host is read-only: the time at which to look again for one that takes writes.
    next_search: Option<Instant>,
}

impl Pool {
    pub fn new(settings: Settings) -> Result<Pool> {
        Ok(Pool { tls: settings.tls.connector()?, targets: settings.targets, state: Mutex::default() })
    }

    /// An idle connection that is fit for `access`, if there is one. `deadline` bounds the check of its server's role.
    pub fn take_idle(&self, access: Access, deadline: Duration) -> Result<Option<Connection>> {
        let mut connection = {
            let mut state = self.state.lock();
            // A session can stay read-only after its server has recovered, so a write always tries a new one.
            if state.next_search.is_some_and(|due| access == Access::Write || due <= Instant::now()) {
                return Ok(None);
            }
            let Some((connection, _)) = state.idle.pop() else { return Ok(None) };
            connection
        };
        // A write needs no check, since any server but a writable primary refuses it.
        if access == Access::Write || connection.role_checked_at.elapsed() < ROLE_LIFETIME {
            return Ok(Some(connection));
        }
        let (role_before, checked) = (connection.role, connection.check_role(deadline));
        if checked.is_ok() && connection.role == role_before {
            return Ok(Some(connection));
        }
        self.close_idle();
        match checked {
            Err(error) if !connection.is_closed() => Err(error),
            _ => Ok(None),
        }
    }

    pub fn give_back(&self, connection: Connection) {
        let mut state = self.state.lock();
        let current_role = if state.next_search.is_some() { Role::ReadOnlyPrimary } else { Role::Primary };
        // The pool may have moved to another host while the connection was in use.
        let is_current = connection.host_index == state.primary && connection.role == current_role;
        if is_current && state.idle.len() < MAX_IDLE_CONNECTIONS {
            state.idle.push((connection, Instant::now()));
        }
        if state.idle.len() > KEPT_CONNECTIONS && state.idle[0].1.elapsed() > IDLE_LIFE {
            state.idle.remove(0);
        }
    }

    pub fn close_idle(&self) {
        self.state.lock().idle.clear();
    }

    pub fn connect(&self, access: Access) -> Result<Connection> {
        let started = Instant::now();
        let (index, mut connection, mut state) = loop {
            let last_used = self.begin_attempt()?;
            let found = self.find_primary(last_used);
            let mut state = self.state.lock();
            (state.attempts, state.failure) = (state.attempts - 1, found.as_ref().err().cloned());
            let (index, connection) = found?;
            // Another thread may have moved on to a successor meanwhile, and a slow search must not undo that.
            if state.primary == last_used || state.primary == Some(index) {
                break (index, connection, state);
            }
        };
        connection.host_index = Some(index);
        let is_read_only = connection.role == Role::ReadOnlyPrimary;
        let pause = ROLE_LIFETIME.max(started.elapsed() * SEARCH_PAUSE_FACTOR);
        if state.primary != Some(index) || state.next_search.is_some() != is_read_only {
            state.idle.clear();
        }
        (state.primary, state.next_search) = (Some(index), is_read_only.then(|| Instant::now() + pause));
        if is_read_only && access == Access::Write {
            return Err(StoreError::Unavailable(READ_ONLY.into()));
        }
        Ok(connection)
    }

    /// Gives the host that was last in use.
    fn begin_attempt(&self) -> Result<Option<usize>> {
        let mut state = self.state.lock();
        if let Some(failure) = state.failure.clone().filter(|_| state.attempts >= MAX_ATTEMPTS) {
            return Err(failure);
        }
        state.attempts += 1;
        Ok(state.primary)
    }

    /// Connects to the host that takes writes. Failing that, it settles for a read-only primary, but never a standby.
    fn find_primary(&self, last_used: Option<usize>) -> Result<(usize, Connection)> {
        let count = self.targets.len();
        let (mut read_only, mut standbys, mut refusals) = (None, 0, Vec::new());
        for index in (0..count).map(|step| (last_used.unwrap_or(0) + step) % count) {
            let target = &self.targets[index];
            let why = match Connection::connect(target, &self.tls) {
                Ok(connection) if connection.role == Role::Primary => return Ok((index, connection)),
                Ok(connection) if connection.role == Role::ReadOnlyPrimary => {
                    read_only.get_or_insert((index, connection));
                    READ_ONLY.into()
                }
                Ok(_) => {
                    standbys += 1;
                    STANDBY.into()
                }
                Err(error) => error.to_string(),
            };
            refusals.push(if count == 1 { why } else { format!("{}: {why}", target.host) });
        }
        // Any other read-only host may be a former primary that was fenced off, and whose successor is out of reach.
        let is_current = |(index, _): &(usize, Connection)| last_used == Some(*index) || standbys == count - 1;
        read_only.filter(is_current).ok_or_else(|| StoreError::Unavailable(refusals.join("; ")))
    }
}
