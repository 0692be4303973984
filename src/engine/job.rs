//! A command on its way through the writer, and the calls that send one there.

use std::sync::{Arc, atomic::Ordering::Relaxed};

use tokio::sync::oneshot;

use super::{Engine, EngineError, Result, clock::real_seconds};
use crate::{
    ledger::{
        Effect, Event, Ledger, Timestamp, UserId,
        commands::{AuditChange, Command, Receipt, SignIn},
        format::EncodedEvents,
    },
    store::Staged,
};

/// A prepared event up to this size is written with its batch. A larger one is staged beforehand.
const INLINE_BYTES: usize = 64 << 10;

/// A large event that was encoded, and perhaps stored, off the writer.
pub struct Prepared {
    pub event: Event,
    /// The encoded event, unless it is staged.
    pub inline: EncodedEvents,
    pub staged: Option<Staged>,
    pub encoded_bytes: usize,
}

/// What a job adds to its batch.
#[derive(Default)]
pub struct Writes {
    pub prepared: Option<Arc<Prepared>>,
    pub events: Vec<Event>,
    pub audit: Option<AuditChange>,
}

impl Writes {
    pub fn is_empty(&self) -> bool {
        self.prepared.is_none() && self.events.is_empty()
    }
}

/// A `Command` with its reply type hidden, so that one queue holds all kinds.
pub trait Job: Send {
    fn only_user(&self, ledger: &Ledger, now: Timestamp) -> Option<&UserId>;
    fn decide(&mut self, ledger: &Ledger, now: Timestamp, memory: &Result<()>) -> Writes;
    fn finish(&mut self, effect: Effect, ledger: &Ledger);
    /// `committed` is the outcome of the batch that the decision belongs to.
    fn answer(self: Box<Self>, committed: Result<()>);
}

struct Pending<C: Command> {
    command: C,
    prepared: Option<Arc<Prepared>>,
    reply: Result<C::Reply>,
    caller: oneshot::Sender<Result<C::Reply>>,
}

impl<C: Command> Job for Pending<C> {
    fn only_user(&self, ledger: &Ledger, now: Timestamp) -> Option<&UserId> {
        self.command.only_user(ledger, now)
    }

    fn decide(&mut self, ledger: &Ledger, now: Timestamp, memory: &Result<()>) -> Writes {
        let mut writes = Writes::default();
        self.reply = self.command.decide(ledger, now).map_err(EngineError::from).and_then(|decision| {
            let wanted = Writes { prepared: self.prepared.clone(), events: decision.events, audit: decision.audit };
            if self.command.adds_data() && !wanted.is_empty() {
                memory.clone()?;
            }
            writes = wanted;
            Ok(decision.reply)
        });
        writes
    }

    fn finish(&mut self, effect: Effect, ledger: &Ledger) {
        if let Ok(reply) = &mut self.reply {
            self.command.finish(reply, effect, ledger);
        }
    }

    fn answer(self: Box<Self>, committed: Result<()>) {
        // A caller that has gone needs no answer.
        let _ = self.caller.send(committed.and(self.reply));
    }
}

impl Engine {
    /// Returns once what the command did, or found to be so already, is durable.
    pub async fn execute<C: Command>(&self, command: C) -> Result<C::Reply> {
        match command.prepared_event() {
            None => self.submit(command, None).await,
            // A task of its own, so that a caller who leaves does not leave staged rows behind.
            Some(event) => {
                let task = tokio::spawn(self.clone().execute_prepared(command, event));
                task.await.unwrap_or(Err(EngineError::Panicked))
            }
        }
    }

    async fn execute_prepared<C: Command>(self, command: C, event: Event) -> Result<C::Reply> {
        if command.adds_data() {
            self.check_memory()?;
        }
        let prepare = self.run_blocking(move |engine| {
            let mut encoded = EncodedEvents::default();
            encoded.push(&event);
            let encoded_bytes = encoded.bytes.len();
            let staged =
                (encoded_bytes > INLINE_BYTES).then(|| engine.store.stage(&encoded, &real_seconds)).transpose()?;
            let inline = if staged.is_some() { EncodedEvents::default() } else { encoded };
            Ok(Arc::new(Prepared { event, inline, staged, encoded_bytes }))
        });
        let prepared = prepare.await?;
        let reply = self.submit(command, Some(prepared.clone())).await;
        if reply.is_err() {
            let unstage = self.run_blocking(move |engine| {
                prepared.staged.iter().for_each(|staged| engine.store.unstage(staged));
                Ok(())
            });
            unstage.await?;
        }
        reply
    }

    async fn submit<C: Command>(&self, command: C, prepared: Option<Arc<Prepared>>) -> Result<C::Reply> {
        self.follower.check_reachable()?;
        let (caller, answer) = oneshot::channel();
        self.writes.push(Box::new(Pending { command, prepared, reply: Err(EngineError::Loading), caller }))?;
        answer.await.unwrap_or(Err(EngineError::Panicked))
    }

    /// With an embedded database, everything in memory is durable, so a repeat need not wait for the writer.
    pub async fn sign_in(&self, command: SignIn) -> Result<Receipt> {
        if !self.store.is_shared()
            && !self.in_doubt.load(Relaxed)
            && let Some(receipt) = self.read_local(|ledger, now| command.repeat(ledger, now))?
        {
            return Ok(receipt);
        }
        self.submit(command, None).await
    }
}
