//! What a connection has queued since MULTI.

use super::{commands::SessionCommand, reply::Reply};
use crate::{ledger::redis::KeyCommand, limits};

/// A place in a transaction.
pub enum Queued {
    /// The next of the transaction's commands on keys.
    OnKeys,
    OnSession(SessionCommand),
}

#[derive(Default)]
pub struct Transaction {
    pub queued: Vec<Queued>,
    pub commands: Vec<KeyCommand>,
    pub bytes: u64,
    /// A command was refused, so EXEC will run none.
    pub is_aborted: bool,
}

impl Transaction {
    pub fn queue(&mut self, queued: Queued, bytes: u64) -> Reply {
        self.queued.push(queued);
        self.bytes += bytes;
        let is_too_large = self.queued.len() > limits::MULTI_COMMANDS || self.bytes > limits::MULTI_BYTES;
        if is_too_large || self.is_aborted {
            self.abort();
        }
        if is_too_large {
            let (commands, mebibytes) = (limits::MULTI_COMMANDS, limits::MULTI_BYTES >> 20);
            return Reply::error(format!("a transaction holds at most {commands} commands and {mebibytes} MiB"));
        }
        Reply::status("QUEUED")
    }

    /// What was queued will never run, so it is not kept.
    pub fn abort(&mut self) {
        *self = Transaction { is_aborted: true, ..Transaction::default() };
    }
}
