//! Commands that one connection sends together, and how they run on a draft within a budget.

use std::ops::Range;

use super::{
    command::{AfterGet, Answer, KeyCommand, KeyError, Write},
    draft::{Draft, Failure, Outcome},
    views::{MatchedKey, ViewKey, Views},
};
use crate::ledger::{BitmapKey, Cost, NumericIds, Refusal, access::stored_key::Restrictions};

#[derive(Debug)]
pub struct Script {
    pub commands: Vec<KeyCommand>,
    /// A transaction, which runs whole or not at all.
    pub is_atomic: bool,
    /// The caller has an admin key, or none is needed.
    pub is_admin: bool,
    pub restrictions: Restrictions,
    /// For each of the first commands, which of `views` the key that it writes matches.
    keys: Vec<Option<MatchedKey>>,
    views: Views,
}

/// Matching the keys of more commands, as of a long transaction, would hold up the thread that serves requests.
const MATCHED_AHEAD: usize = 1_024;

impl KeyCommand {
    fn written_key_under(&self, views: &Views) -> Option<MatchedKey> {
        let (KeyCommand::Write(key, _) | KeyCommand::GetAnd(key, _)) = self else { return None };
        views.match_key(key.as_ref())
    }
}

impl Script {
    /// It matches the keys against the views at once, which spares the writer that work unless those change meanwhile.
    pub fn new(
        commands: Vec<KeyCommand>,
        is_atomic: bool,
        is_admin: bool,
        restrictions: Restrictions,
        views: Views,
    ) -> Script {
        let keys = commands.iter().take(MATCHED_AHEAD).map(|command| command.written_key_under(&views)).collect();
        Script { commands, is_atomic, is_admin, restrictions, keys, views }
    }

    /// The key that the command at `index` writes, if it has just one and that is a view.
    fn written_view<'a>(&self, index: usize, views: &'a Views) -> Option<ViewKey<'a>> {
        let known = self.keys.get(index).filter(|_| self.views.is_same_as(views)).cloned();
        known.unwrap_or_else(|| self.commands[index].written_key_under(views)).map(|key| views.key_of(key))
    }

    /// Runs the commands from `first` on that fit the budgets of the writer, and gives their answers. There are none if
    /// the first of them is too costly, or a part of a transaction is. That has to run off the writer, and so does one that
    /// waits for a day to be closed.
    pub fn run_while_cheap(
        &self,
        first: usize,
        draft: &mut Draft,
        lacks_memory: impl Fn(&KeyCommand) -> bool,
    ) -> Vec<Answer> {
        let (start, all_budget) = (draft.progress(), draft.spent + Cost::ONE_BATCH);
        let views = draft.base.views.clone();
        let mut answers = Vec::with_capacity(self.commands.len() - first);
        for (index, command) in self.commands.iter().enumerate().skip(first) {
            let before = draft.progress();
            draft.budget = all_budget.min(draft.spent + Cost::ONE_COMMAND);
            let outcome =
                if lacks_memory(command) { Err(KeyError::MemoryFull.into()) } else { draft.run(self, index, &views) };
            match outcome {
                Ok(answer) => answers.push(answer),
                Err(Failure::Refused(error)) => answers.push(Answer::Error(error)),
                Err(_) if self.is_atomic => {
                    draft.go_back_to(start);
                    return Vec::new();
                }
                Err(Failure::TooCostly | Failure::DayNotClosed(_)) => {
                    draft.go_back_to(before);
                    break;
                }
            }
        }
        answers
    }

    /// What runs in one go off the writer: the whole of a transaction, or else the command at `index`.
    pub fn part_at(&self, index: usize) -> &[KeyCommand] {
        &self.commands[self.indices_at(index)]
    }

    fn indices_at(&self, index: usize) -> Range<usize> {
        if self.is_atomic { 0..self.commands.len() } else { index..index + 1 }
    }

    /// Runs `part_at(index)`, whatever it costs. The answers are incomplete if the draft was stopped.
    pub fn run_costly(&self, index: usize, draft: &mut Draft) -> Result<Vec<Answer>, Refusal> {
        let views = draft.base.views.clone();
        let answer = |index| match draft.run(self, index, &views) {
            Ok(answer) => Some(Ok(answer)),
            Err(Failure::Refused(error)) => Some(Ok(Answer::Error(error))),
            Err(Failure::DayNotClosed(activity)) => Some(Err(Refusal::DayNotClosed(activity))),
            Err(Failure::TooCostly) => None,
        };
        self.indices_at(index).map_while(answer).collect()
    }
}

impl Draft<'_> {
    /// A command that is refused has recorded nothing.
    fn run(&mut self, script: &Script, index: usize, views: &Views) -> Outcome<Answer> {
        let before = self.progress();
        // One key, such as a view with a locked day, can refuse a command that has written others.
        self.try_to_run(script, index, views).inspect_err(|_| self.go_back_to(before))
    }

    fn try_to_run(&mut self, script: &Script, index: usize, views: &Views) -> Outcome<Answer> {
        self.spend(Cost::SMALL)?;
        let (command, is_admin, restrictions) = (&script.commands[index], script.is_admin, &script.restrictions);
        // The session has asked this too, but a key may have become a view since.
        if !restrictions.reaches_keys_of(command, views) {
            return Err(KeyError::OutOfReach.into());
        }
        if self.base.numeric_ids == NumericIds::Scattered && command.needs_ids_as_offsets(views) {
            return Err(Refusal::needs_offsets("this command").into());
        }
        match command {
            KeyCommand::GetBit(key, offset) => Ok(self.read_bit(key, *offset).into()),
            KeyCommand::Get(key) => self.whole_string(key),
            KeyCommand::Read(key, read) => self.read(key, read),
            KeyCommand::Write(key, write) => self.write(key, script.written_view(index, views), write, is_admin),
            KeyCommand::GetAnd(key, then) => {
                let old = self.whole_string(key)?;
                match then {
                    _ if matches!(old, Answer::Nil) => {}
                    AfterGet::Delete => _ = self.delete(std::slice::from_ref(key), is_admin)?,
                    AfterGet::Write(write) => {
                        _ = self.write(key, script.written_view(index, views), write, is_admin)?
                    }
                    AfterGet::Refuse(why) => return Err(KeyError::Invalid(why.clone()).into()),
                }
                Ok(old)
            }
            KeyCommand::SetEach { keys, values, only_if_missing } => self.set_each(keys, values, *only_if_missing),
            KeyCommand::Copy(both, how) => self.copy(both, *how),
            KeyCommand::GetEach(keys) => {
                keys.iter().map(|key| self.whole_string(key)).collect::<Outcome<_>>().map(Answer::List)
            }
            KeyCommand::CountExisting(keys) => {
                let existing = keys.iter().map(|key| Ok(u64::from(self.contents(key)?.is_some())));
                existing.sum::<Outcome<u64>>().map(Answer::from)
            }
            KeyCommand::Delete(keys) => self.delete(keys, is_admin),
            KeyCommand::BitOp { operation, target, sources } => self.bit_op(*operation, target, sources),
            KeyCommand::Keys(filter) => self.keys(filter, 0..u64::MAX, restrictions).map(Answer::List),
            KeyCommand::Scan { cursor, count, filter } => self.scan(*cursor, *count, filter, restrictions),
            KeyCommand::CountAll => self.count_keys(restrictions).map(Answer::from),
            KeyCommand::Flush if !is_admin => Err(KeyError::NeedsAdmin("flushing needs an admin key").into()),
            KeyCommand::Flush => self.flush(),
        }
    }

    fn write(&mut self, key: &BitmapKey, view: Option<ViewKey>, write: &Write, is_admin: bool) -> Outcome<Answer> {
        match (view, write) {
            // A view has no expiry for the condition to compare with.
            (Some(_), Write::Expire(expiry, condition)) if expiry.is_over(self.now) && condition.holds(None, 0) => {
                self.delete(std::slice::from_ref(key), is_admin)
            }
            (Some(view), _) => self.write_view(&view, write, is_admin),
            (None, _) => self.write_plain(key, write),
        }
    }

    fn delete(&mut self, keys: &[BitmapKey], is_admin: bool) -> Outcome<Answer> {
        let views = self.base.views.clone();
        if !is_admin && keys.iter().any(|key| views.find(key).is_some()) {
            return Err(KeyError::NeedsAdmin("deleting a view of an activity needs an admin key").into());
        }
        let deleted = keys.iter().map(|key| match views.find(key) {
            Some(view) => self.delete_view(&view).map(u64::from),
            None => self.delete_plain(key).map(u64::from),
        });
        deleted.sum::<Outcome<u64>>().map(Answer::from)
    }
}
