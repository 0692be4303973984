//! Webhooks: each follows an activity's feed, and posts its entries to a URL, at least once and in order.
//!
//! `stored.rs` is what the database keeps of one, `delivery.rs` delivers one, and `message.rs` signs and sends.

mod delivery;
mod message;
mod stored;

use std::{
    collections::BTreeMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
pub use stored::{Stopped, Webhook};
use tokio::sync::Notify;
use tokio_util::{sync::CancellationToken, task::TaskTracker};
use tracing::Instrument;

use self::delivery::Delivery;
use crate::{
    engine::{Engine, EngineError, FeedPage, FeedQuery, FeedStart, FeedType, real_seconds},
    ledger::{Code, Name, Refusal, Timestamp},
    limits,
    outgoing::Outgoing,
    store::WebhookRow,
};

type Result<T> = std::result::Result<T, EngineError>;

/// How often a replica looks for webhooks that nobody delivers.
const TICK: Duration = Duration::from_secs(1);
/// Counting how far behind one is stops here.
const MOST_COUNTED: usize = limits::FEED_PAGE;

/// What is still to be delivered.
#[derive(Default)]
pub struct Backlog {
    pub entries: usize,
    pub oldest_at: Option<Timestamp>,
}

/// Those of one workspace.
#[derive(Clone)]
pub struct Webhooks(Arc<Shared>);

pub struct Shared {
    engine: Engine,
    outgoing: Arc<Outgoing>,
    /// Those that this process delivers, each with what ends that.
    running: Mutex<BTreeMap<u64, Running>>,
    tasks: TaskTracker,
    has_any: AtomicBool,
    added: Notify,
}

#[derive(Clone, Default)]
struct Running {
    stop: CancellationToken,
    /// It waits for entries, or for a try that is a long way off.
    is_resting: Arc<AtomicBool>,
}

impl std::ops::Deref for Webhooks {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Webhooks {
    pub fn new(engine: Engine, outgoing: Arc<Outgoing>) -> Webhooks {
        let (running, tasks, has_any, added) = Default::default();
        Webhooks(Arc::new(Shared { engine, outgoing, running, tasks, has_any, added }))
    }

    /// Delivers until the engine stops.
    pub fn start(&self) {
        let all = self.clone();
        let watch = async move {
            while !all.engine.stopping.is_cancelled() {
                // The follower reports a database that does not answer.
                let _ = all.take_up_free_ones().await;
                all.engine.stopping.run_until_cancelled(tokio::time::timeout(TICK, all.added.notified())).await;
            }
        };
        self.tasks.spawn(watch.instrument(self.engine.span.clone()));
    }

    /// Call it once the engine is stopping. Each has then stored its place, and is free for another replica.
    pub async fn ended(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// True if the workspace has one that is not stopped.
    pub fn has_any(&self) -> bool {
        self.has_any.load(Relaxed)
    }

    pub fn are_resting(&self) -> bool {
        self.running.lock().values().all(|one| one.is_resting.load(Relaxed))
    }

    async fn rows(&self) -> Result<Vec<WebhookRow>> {
        self.engine.check_reachable()?;
        self.engine.run_blocking(|engine| Ok(engine.store.webhooks()?)).await
    }

    async fn take_up_free_ones(&self) -> Result<()> {
        let has_feed =
            self.engine.read_local(|ledger, _| Ok(ledger.activities.iter().any(|one| one.settings.feed_days > 0)))?;
        // Those that start during the read may be missing from it.
        let running = self.running.lock().clone();
        let mut rows = if has_feed || !running.is_empty() { self.rows().await? } else { Vec::new() };
        rows.retain(|row| Webhook::read(row).is_ok_and(|webhook| webhook.progress.stopped.is_none()));
        self.has_any.store(!rows.is_empty(), Relaxed);
        running
            .iter()
            .filter(|(id, _)| rows.iter().all(|row| row.id != **id))
            .for_each(|(_, deleted)| deleted.stop.cancel());
        let is_free = |row: &WebhookRow| !self.engine.store.is_shared() || delivery::has_no_owner(row, real_seconds());
        for row in rows.into_iter().filter(|row| is_free(row) && !running.contains_key(&row.id)) {
            let (all, id) = (self.clone(), row.id);
            let running = Running { stop: self.engine.stopping.child_token(), ..Running::default() };
            self.running.lock().insert(id, running.clone());
            let deliver = async move {
                Delivery::run(&all, row, running).await;
                all.running.lock().remove(&id);
            };
            self.tasks.spawn(deliver.instrument(self.engine.span.clone()));
        }
        Ok(())
    }

    async fn page(
        &self,
        activity: &Name,
        start: FeedStart,
        types: &[FeedType],
        limit: usize,
        wait: Duration,
    ) -> Result<FeedPage> {
        let query = FeedQuery { activity: activity.clone(), start, types: types.into(), limit };
        self.engine.feed(query, wait, &self.engine.stopping).await
    }

    /// It gets the entries from now on.
    pub async fn add(&self, activity: Name, url: &str, types: Vec<FeedType>) -> Result<Webhook> {
        let url = self.outgoing.check(&self.engine.workspace, url).await.map_err(|why| why.at("url"))?;
        let end = self.page(&activity, FeedStart::Latest, &types, 0, Duration::ZERO).await?.next;
        let webhook = Webhook::new(activity, url.into(), types, end)?;
        let row = webhook.to_row();
        let count = self
            .engine
            .run_blocking(move |engine| Ok(engine.store.add_webhook(&row, limits::WEBHOOKS, &real_seconds)?));
        check_limit!(too_many_webhooks => "webhooks of one activity", count.await?, limits::WEBHOOKS)?;
        self.added.notify_one();
        Ok(webhook)
    }

    /// From the oldest on.
    pub async fn list(&self, activity: &Name) -> Result<Vec<(Webhook, Backlog)>> {
        self.engine.read(|ledger, _| ledger.activities.get(activity).map(drop)).await?;
        let mut listed = Vec::new();
        for row in self.rows().await?.iter().filter(|row| row.activity == activity.as_str()) {
            let mut webhook = Webhook::read(row)?;
            let start = FeedStart::After(webhook.progress.delivered);
            let backlog = match self.page(activity, start, &webhook.setup.types, MOST_COUNTED, Duration::ZERO).await {
                Ok(page) => {
                    Backlog { entries: page.entries.len(), oldest_at: page.entries.first().map(|entry| entry.at) }
                }
                // It says so at once, even if nobody has tried to deliver it since.
                Err(error) if has_lost_its_place(&error) => {
                    webhook.progress.stop(Stopped::FellBehind);
                    Backlog::default()
                }
                Err(error) => return Err(error),
            };
            listed.push((webhook, backlog));
        }
        Ok(listed)
    }

    /// Another replica that delivers it stops within a second or two.
    pub async fn delete(&self, activity: Name, id: &str) -> Result<()> {
        let unknown = || refusal!(NotFound::unknown_webhook at "id" => "there is no webhook `{id:.80}`", id);
        let number = u64::from_str_radix(id, 16).map_err(|_| unknown())?;
        let deleted = self
            .engine
            .run_blocking(move |engine| Ok(engine.store.delete_webhook(activity.as_str(), number, &real_seconds)?));
        deleted.await?.then_some(()).ok_or_else(unknown)?;
        self.running.lock().get(&number).iter().for_each(|running| running.stop.cancel());
        Ok(())
    }
}

fn has_lost_its_place(error: &EngineError) -> bool {
    matches!(
        error,
        EngineError::Refused(Refusal::Because(Code::CursorExpired | Code::FeedOff | Code::UnknownActivity, _))
    )
}
