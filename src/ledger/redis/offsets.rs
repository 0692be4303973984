//! Which commands take an id for a bit offset, and so cannot run where numeric ids are scattered.

use super::{
    command::{KeyCommand, Read, Write},
    redis_view::KeyContents,
    views::Views,
};
use crate::ledger::{BitmapKey, bitmaps::combination::BitOperation};

impl KeyCommand {
    pub(super) fn needs_ids_as_offsets(&self, views: &Views) -> bool {
        // The offsets of a user's view are days. Those of any other key are users.
        let holds_users =
            |key: &BitmapKey| !views.find(key).is_some_and(|view| matches!(view.contents, KeyContents::User(..)));
        match self {
            KeyCommand::Read(_, Read::BitCount(None) | Read::Type | Read::TimeToLive(_) | Read::ExpiryTime(_))
            | KeyCommand::Write(_, Write::Expire(..) | Write::Persist) => false,
            // A view looks the one user up.
            KeyCommand::GetBit(key, _) | KeyCommand::Write(key, Write::Bit(..)) => views.find(key).is_none(),
            KeyCommand::Get(key)
            | KeyCommand::GetAnd(key, _)
            | KeyCommand::Read(key, _)
            | KeyCommand::Write(key, _) => holds_users(key),
            KeyCommand::Copy([source, _], _) => !holds_users(source),
            KeyCommand::GetEach(keys) | KeyCommand::SetEach { keys, .. } => keys.iter().any(holds_users),
            KeyCommand::BitOp { operation, sources, .. } => {
                matches!(operation, BitOperation::Not) || !sources.iter().all(holds_users)
            }
            KeyCommand::CountExisting(_)
            | KeyCommand::Delete(_)
            | KeyCommand::Keys(_)
            | KeyCommand::Scan { .. }
            | KeyCommand::CountAll
            | KeyCommand::Flush => false,
        }
    }
}
