//! Runs the scripts of the Redis port, each part where its cost allows: under the read lock, on the writer, or off both.

use std::sync::Arc;

use tokio::sync::oneshot;

use super::{
    Actor, Engine, EngineError, Result,
    job::{Deciding, Job, Sharing, Writes},
};
use crate::ledger::{
    Effect, Ledger, Refusal, Timestamp,
    redis::{Answer, Draft, KeyCommand, KeyError, LargeBitOp, LargeScript, Script, views::Views},
};

struct PendingScript {
    script: Arc<Script>,
    first: usize,
    actor: Actor,
    answers: Result<Vec<Answer>>,
    caller: oneshot::Sender<Result<Vec<Answer>>>,
}

impl Job for PendingScript {
    fn sharing(&self, _: &Ledger, _: Timestamp) -> Sharing {
        Sharing::Draft
    }

    fn decide(&mut self, deciding: &mut Deciding) -> Writes {
        let (memory, views) = (deciding.memory, &deciding.ledger.views);
        let lacks_memory = |command: &KeyCommand| {
            command.adds_data() && memory.is_short() && memory.check(command.priority(views)).is_err()
        };
        if self.script.is_atomic && self.script.commands.iter().any(lacks_memory) {
            self.answers = Err(EngineError::MemoryFull);
            return Writes::default();
        }
        let draft = deciding.draft.get_or_insert_with(|| Draft::under_lock(deciding.ledger, deciding.now));
        self.answers = Ok(self.script.run_while_cheap(self.first, draft, lacks_memory));
        deciding.spent = deciding.spent + std::mem::take(&mut draft.spent);
        // The events stay in the draft, for the scripts after this one.
        Writes { audit: self.actor.put_into(draft.take_audit()), ..Writes::default() }
    }

    fn finish(&mut self, _: Effect, _: &Ledger) {}

    fn answer(self: Box<Self>, committed: Result<()>) {
        // A caller that has gone needs no answer.
        let _ = self.caller.send(committed.and(self.answers));
    }
}

impl Engine {
    /// Runs commands from `first` on, in order, and gives their answers: at least one, and all of a transaction. What
    /// they wrote is durable. After an error, any of the commands from `first` on may have run.
    pub async fn run_script(&self, script: &Arc<Script>, first: usize) -> Result<Vec<Answer>> {
        let answers = if script.commands[first..].iter().any(KeyCommand::writes) {
            self.check_numeric_ids_are_fixed()?;
            if !self.key_claims.is_empty() {
                self.key_claims.wait(&script.commands[first..], &self.views()?).await;
            }
            self.follower.check_reachable()?;
            let (caller, answers) = oneshot::channel();
            self.writes.push(Box::new(PendingScript {
                script: script.clone(),
                first,
                actor: Actor::current(),
                answers: Err(EngineError::Loading),
                caller,
            }))?;
            answers.await.map_err(EngineError::of_lost_job)??
        } else {
            self.read(|ledger, now| Ok(script.run_while_cheap(first, &mut Draft::under_lock(ledger, now), |_| false)))
                .await?
        };
        if !answers.is_empty() {
            return Ok(answers);
        }
        match self.run_costly_part(script.clone(), first).await {
            // These are sure to have changed nothing, so the rest of a pipeline can go on.
            Err(EngineError::MemoryFull) if !script.is_atomic => Ok(vec![Answer::Error(KeyError::MemoryFull)]),
            Err(EngineError::Refused(Refusal::Outdated)) if !script.is_atomic => {
                Ok(vec![Answer::Error(KeyError::Busy)])
            }
            Err(EngineError::Refused(why)) if !script.is_atomic => {
                Ok(vec![Answer::Error(KeyError::Invalid(why.to_string()))])
            }
            outcome => outcome,
        }
    }

    async fn run_costly_part(&self, script: Arc<Script>, index: usize) -> Result<Vec<Answer>> {
        if !script.part_at(index).iter().any(KeyCommand::writes) {
            let run = self.report(move |context| {
                context.in_background(|background| script.run_costly(index, &mut Draft::in_background(background)))
            });
            return run.await;
        }
        match self.read_local(|ledger, now| Ok(LargeBitOp::new(&script, index, ledger, now)))? {
            Some(bit_op) => self.execute_large(bit_op).await,
            None => {
                let _claim = self.key_claims.claim(script.part_at(index), &self.views()?);
                self.execute_large(LargeScript { script, index }).await
            }
        }
    }

    pub fn views(&self) -> Result<Views> {
        self.read_local(|ledger, _| Ok(ledger.views.clone()))
    }
}
