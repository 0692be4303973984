//! A command on its way through the writer, and the calls that send one there.

use std::sync::atomic::Ordering::{Acquire, Relaxed};

use tokio::sync::oneshot;

use super::{Actor, Engine, EngineError, Result, reservations::MemoryForData};
use crate::{
    ledger::{
        AuditChange, Command, Cost, Effect, Event, LargeEvents, Ledger, Name, Refusal, Timestamp, UserId,
        redis::Draft,
        signing::{receipt::Receipt, sign_in::SignIn},
    },
    store::Staged,
};

/// The events that were prepared off the writer, and where they are stored if they are too large for a row of the journal.
pub struct PreparedEvents {
    pub events: LargeEvents,
    pub staged: Option<Staged>,
}

/// What a job adds to its batch.
#[derive(Default)]
pub struct Writes {
    pub prepared: Option<Box<PreparedEvents>>,
    pub events: Vec<Event>,
    pub audit: Vec<AuditChange>,
}

impl Writes {
    pub fn is_empty(&self) -> bool {
        self.prepared.is_none() && self.events.is_empty()
    }
}

/// Which other jobs may write in the same batch.
pub enum Sharing {
    /// Those for other single users. All of them are decided against the ledger as it is.
    User(UserId),
    /// Other scripts of the Redis port. Each is decided against a draft that holds the writes of those before it.
    Draft,
    None,
}

/// What the jobs of one batch are decided against.
pub struct Deciding<'a> {
    pub ledger: &'a Ledger,
    pub now: Timestamp,
    pub memory: MemoryForData<'a>,
    /// Made by the first job that needs it.
    pub draft: Option<Draft<'a>>,
    /// Each job adds its cost.
    pub spent: Cost,
}

/// A `Command` with its reply type hidden, so that one queue holds all kinds.
pub trait Job: Send {
    fn sharing(&self, ledger: &Ledger, now: Timestamp) -> Sharing;
    fn decide(&mut self, deciding: &mut Deciding) -> Writes;
    fn finish(&mut self, effect: Effect, ledger: &Ledger);
    /// `committed` is the outcome of the batch that the decision belongs to.
    fn answer(self: Box<Self>, committed: Result<()>);
}

struct Pending<C: Command> {
    command: C,
    actor: Actor,
    prepared: Option<Box<PreparedEvents>>,
    reply: Result<C::Reply>,
    caller: oneshot::Sender<Answered<C>>,
}

enum Answered<C: Command> {
    Reply(Result<C::Reply>),
    /// The command comes back, to be sent again once a day of that activity is closed.
    TooEarly(String, Box<(C, Option<Box<PreparedEvents>>)>),
}

impl<C: Command> Job for Pending<C> {
    fn sharing(&self, ledger: &Ledger, now: Timestamp) -> Sharing {
        self.command.only_user(ledger, now).cloned().map_or(Sharing::None, Sharing::User)
    }

    fn decide(&mut self, deciding: &mut Deciding) -> Writes {
        deciding.spent = deciding.spent + self.command.cost();
        let mut writes = Writes::default();
        self.reply =
            self.command.decide(deciding.ledger, deciding.now).map_err(EngineError::from).and_then(|decision| {
                if self.command.adds_data() && (self.prepared.is_some() || !decision.events.is_empty()) {
                    deciding.memory.check(self.command.priority())?;
                }
                writes = Writes {
                    prepared: self.prepared.take(),
                    events: decision.events,
                    audit: self.actor.put_into(decision.audit),
                };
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
        let Pending { command, actor: _, prepared, reply, caller } = *self;
        let reply = committed.and(reply);
        if let Err(EngineError::Refused(Refusal::DayNotClosed(activity))) = reply {
            return drop(caller.send(Answered::TooEarly(activity, Box::new((command, prepared)))));
        }
        // A large command's caller frees it off the async threads, for which it must hold the last reference.
        drop(command);
        if let Some(refused) = prepared {
            super::threads::spawn(move || drop(refused));
        }
        // A caller that has gone needs no answer.
        let _ = caller.send(Answered::Reply(reply));
    }
}

impl EngineError {
    /// Jobs are dropped when the engine stops, and when the writer unwinds, after which the data is loaded anew.
    pub(super) fn of_lost_job(_: oneshot::error::RecvError) -> EngineError {
        EngineError::Loading
    }
}

/// A job that the writer gives itself.
pub(super) fn unanswered<C: Command>(command: C) -> Box<dyn Job> {
    let (caller, reply) = (oneshot::channel().0, Err(EngineError::Loading));
    Box::new(Pending { command, actor: Actor::default(), prepared: None, reply, caller })
}

impl Engine {
    /// Returns once what the command did, or found to be so already, is durable.
    pub async fn execute<C: Command>(&self, command: C) -> Result<C::Reply> {
        self.submit(command, None).await
    }

    pub(super) async fn submit<C: Command>(
        &self,
        command: C,
        prepared: Option<Box<PreparedEvents>>,
    ) -> Result<C::Reply> {
        self.check_numeric_ids_are_fixed()?;
        self.queue(command, prepared).await
    }

    /// A write that came before `FixNumericIds` would make a new database dense for good.
    pub(super) fn check_numeric_ids_are_fixed(&self) -> Result<()> {
        if self.is_fixing_numeric_ids.load(Acquire) { Err(EngineError::Loading) } else { Ok(()) }
    }

    pub(super) async fn queue<C: Command>(
        &self,
        mut command: C,
        mut prepared: Option<Box<PreparedEvents>>,
    ) -> Result<C::Reply> {
        debug_assert!(command.cost() <= Cost::ONE_COMMAND, "a command this costly has to be a `LargeCommand`");
        loop {
            self.follower.check_reachable()?;
            let (caller, answer) = oneshot::channel();
            self.writes.push(Box::new(Pending {
                command,
                actor: Actor::current(),
                prepared,
                reply: Err(EngineError::Loading),
                caller,
            }))?;
            match answer.await.map_err(EngineError::of_lost_job)? {
                Answered::Reply(reply) => return reply,
                Answered::TooEarly(activity, returned) => {
                    (command, prepared) = *returned;
                    Box::pin(self.close_ended_days(&activity.parse()?)).await?;
                }
            }
        }
    }

    /// As `execute` for each in turn, but those of different users share a commit. An error that is no refusal is the
    /// outcome of all, since it is safe to repeat them.
    pub async fn sign_in_all(
        &self,
        activity: &Name,
        commands: Vec<SignIn>,
    ) -> Result<Vec<std::result::Result<Receipt, Refusal>>> {
        self.check_numeric_ids_are_fixed()?;
        self.follower.check_reachable()?;
        if self.read_local(|ledger, now| Ok(ledger.activities.get(activity)?.check_closed(now).is_err()))? {
            self.close_ended_days(activity).await?;
        }
        for command in commands.iter().filter(|_| self.cold.cache.bytes() > 0) {
            self.read_ahead(activity, &command.user).await?;
        }
        let pending = |command| {
            let (caller, answer) = oneshot::channel();
            let job =
                Pending { command, actor: Actor::current(), prepared: None, reply: Err(EngineError::Loading), caller };
            (Box::new(job) as Box<dyn Job>, answer)
        };
        let (jobs, answers): (Vec<_>, Vec<_>) = commands.into_iter().map(pending).unzip();
        self.writes.push_all(jobs.into_iter())?;
        let mut outcomes = Vec::with_capacity(answers.len());
        for answer in answers {
            let outcome = match answer.await.map_err(EngineError::of_lost_job)? {
                Answered::Reply(reply) => reply,
                Answered::TooEarly(_, returned) => self.queue(returned.0, None).await,
            };
            outcomes.push(match outcome {
                Err(EngineError::Refused(why)) => Err(why),
                outcome => Ok(outcome?),
            });
        }
        Ok(outcomes)
    }

    /// With an embedded database, everything in memory is durable, so a repeat need not wait for the writer.
    /// After a failed commit it does wait, since a crash could bring that commit back and undo what the reply says.
    pub async fn sign_in(&self, command: SignIn) -> Result<Receipt> {
        if self.cold.cache.bytes() > 0 {
            Box::pin(self.read_ahead(&command.activity, &command.user)).await?;
        }
        if !self.store.is_shared()
            && !self.in_doubt.load(Relaxed)
            && self.store.matches_disk()
            && let Some(receipt) = self.read_local(|ledger, now| Ok(command.repeat(ledger, now)))?
        {
            return Ok(receipt);
        }
        self.submit(command, None).await
    }
}
