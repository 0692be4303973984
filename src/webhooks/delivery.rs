//! Delivers one webhook, for as long as this process owns it.
//!
//! It works in rounds, so that many messages cost one write: it reads what is new, stores how far that goes, and then
//! sends it. Each try reads the feed again, which leaves out a user who has been erased meanwhile.

use std::{sync::atomic::Ordering::Relaxed, time::Duration};

use tokio::time::Instant;

use super::{
    Result, Running, Stopped, Webhook, Webhooks, has_lost_its_place,
    message::{self, Failure},
    stored::Progress,
};
use crate::{
    engine::{EngineError, FeedEntry, FeedPlace, FeedStart, real_seconds},
    store::WebhookRow,
};

/// Another replica takes over once the owner has been silent for this long.
const OWNED_SECONDS: u64 = 10;
const RENEWAL_PERIOD: Duration = Duration::from_secs(3);
/// A round starts no sooner than this after the last, and starts no message later than `LONGEST_ROUND`.
const SHORTEST_ROUND: Duration = Duration::from_millis(100);
const LONGEST_ROUND: Duration = Duration::from_secs(1);
const MOST_ROUND_ENTRIES: usize = 50 * message::ENTRIES;
/// The pause after a failure doubles from a second up to this.
const LONGEST_PAUSE_SECONDS: u64 = 3_600;
/// During a longer pause, the workspace may close.
const SHORT_PAUSE_SECONDS: u64 = 60;

/// A time too far ahead is of a clock that was wrong.
pub fn has_no_owner(row: &WebhookRow, now_seconds: u64) -> bool {
    !(now_seconds..now_seconds + 10 * OWNED_SECONDS).contains(&row.owned_until)
}

/// The right to deliver.
#[derive(Clone, Copy)]
struct Claim {
    webhook: u64,
    owner: u64,
}

impl Claim {
    /// It fails if the right is lost.
    async fn save(self, all: &Webhooks, progress: &Progress, until: u64) -> Result<()> {
        let bytes = progress.to_bytes();
        let saved = all
            .engine
            .run_blocking(move |engine| Ok(engine.store.save_webhook(self.webhook, &bytes, self.owner, until)?));
        saved.await?.then_some(()).ok_or(EngineError::Loading)
    }
}

pub struct Delivery<'a> {
    all: &'a Webhooks,
    running: Running,
    claim: Claim,
    webhook: Webhook,
    saved_at: Instant,
    /// As it is stored.
    saved: Progress,
    /// How many entries to read at a time. It stays small for a receiver that is slow or fails.
    round_entries: usize,
}

impl Delivery<'_> {
    /// After a failure of the database it ends, and the webhook is taken up again as it is stored.
    pub(super) async fn run(all: &Webhooks, row: WebhookRow, running: Running) {
        let claim = Claim { webhook: row.id, owner: fastrand::u64(..) };
        let claimed = all.engine.run_blocking(move |engine| {
            let row = engine.store.claim_webhook(&row, claim.owner, real_seconds() + OWNED_SECONDS)?;
            Ok(row.as_ref().map(Webhook::read).transpose()?)
        });
        let Ok(Some(webhook)) = claimed.await else { return };
        let (stop, saved_at, saved) = (running.stop.clone(), Instant::now(), webhook.progress.clone());
        let mut delivery = Delivery { all, running, claim, webhook, saved_at, saved, round_entries: message::ENTRIES };
        let rounds = async {
            while delivery.webhook.progress.stopped.is_none() {
                match delivery.round().await {
                    Err(error) if has_lost_its_place(&error) => delivery.webhook.progress.stop(Stopped::FellBehind),
                    outcome => outcome?,
                }
            }
            let Webhook { id, activity, progress, .. } = &delivery.webhook;
            tracing::warn!(%activity, webhook = format!("{id:016x}"), why = progress.last_error, "a webhook has stopped");
            Ok::<_, EngineError>(())
        };
        stop.run_until_cancelled(rounds).await;
        let _ = claim.save(all, &delivery.webhook.progress, 0).await;
    }

    async fn save(&mut self) -> Result<()> {
        (self.saved_at, self.saved) = (Instant::now(), self.webhook.progress.clone());
        self.claim.save(self.all, &self.webhook.progress, real_seconds() + OWNED_SECONDS).await
    }

    /// Keeps the claim for as long as `work` takes. Gives the time of its last renewal too.
    async fn while_renewing<T>(&self, work: impl Future<Output = T>) -> Result<(T, Instant)> {
        let (mut work, mut saved_at) = (std::pin::pin!(work), self.saved_at);
        loop {
            // With an embedded database nobody could take over.
            if !self.all.engine.store.is_shared() {
                return Ok((work.await, saved_at));
            }
            if saved_at.elapsed() >= RENEWAL_PERIOD {
                saved_at = Instant::now();
                self.claim.save(self.all, &self.webhook.progress, real_seconds() + OWNED_SECONDS).await?;
            }
            if let Ok(outcome) = tokio::time::timeout_at(saved_at + RENEWAL_PERIOD, &mut work).await {
                return Ok((outcome, saved_at));
            }
        }
    }

    async fn round(&mut self) -> Result<()> {
        let (before, is_resting) = (self.webhook.progress.clone(), self.running.is_resting.clone());
        let pause = before.retry_at.saturating_sub(real_seconds()).min(LONGEST_PAUSE_SECONDS);
        if pause > 0 {
            is_resting.store(pause > SHORT_PAUSE_SECONDS, Relaxed);
            self.saved_at = self.while_renewing(tokio::time::sleep(Duration::from_secs(pause))).await?.1;
        }
        let (Webhook { activity, setup, .. }, is_planned) = (&self.webhook, before.planned.is_after(before.delivered));
        let wait = if is_resting.load(Relaxed) && !is_planned { RENEWAL_PERIOD } else { Duration::ZERO };
        let page = self.all.page(activity, FeedStart::After(before.delivered), &setup.types, self.round_entries, wait);
        let (page, saved_at) = self.while_renewing(page).await?;
        let (page, started) = (page?, Instant::now());
        self.saved_at = saved_at;
        is_resting.store(page.entries.is_empty() && page.is_at_end, Relaxed);
        let end = if is_planned && page.next.is_after(before.planned) { before.planned } else { page.next };
        let count = page.places.partition_point(|place| !place.is_after(end));
        if !is_planned && count > 0 {
            self.webhook.progress.planned = end;
            self.save().await?;
        }
        // A page that ends early in what is planned leaves its last entries for the next, to keep the messages as they were.
        let is_cut = self.webhook.progress.planned.is_after(end) && count >= message::ENTRIES;
        let whole = if is_cut { count - count % message::ENTRIES } else { count };
        let sent = self.send_all(&page.entries[..whole], &page.places[..whole], started).await?;
        self.round_entries = (2 * sent).clamp(message::ENTRIES, MOST_ROUND_ENTRIES).next_multiple_of(message::ENTRIES);
        if sent == count {
            self.webhook.progress.delivered = end;
        }
        let is_busy = sent > 0 && sent == count && !page.is_at_end;
        if !is_busy {
            // While entries keep coming, the next round's write has this one's progress too.
            if self.webhook.progress != self.saved && (sent < count || count == 0) {
                self.save().await?;
            }
            tokio::time::sleep_until(started + SHORTEST_ROUND).await;
        }
        Ok(())
    }

    /// Gives how many entries were delivered.
    async fn send_all(&mut self, entries: &[FeedEntry], places: &[FeedPlace], started: Instant) -> Result<usize> {
        let mut sent = 0;
        for (entries, places) in entries.chunks(message::ENTRIES).zip(places.chunks(message::ENTRIES)) {
            let sending =
                message::send((&self.all.outgoing, &self.all.engine.workspace), &self.webhook, entries, places);
            let outcome;
            (outcome, self.saved_at) = self.while_renewing(sending).await?;
            let progress = &mut self.webhook.progress;
            match outcome {
                Ok(()) => {
                    (progress.delivered, progress.failures, progress.last_error) = (places[places.len() - 1], 0, None);
                    sent += entries.len();
                }
                Err(Failure::Gone) => progress.stop(Stopped::Gone),
                Err(Failure::Other(why)) => {
                    metrics::counter!("daybit_webhook_failures_total").increment(1);
                    progress.retry_at =
                        real_seconds() + 2u64.saturating_pow(progress.failures).min(LONGEST_PAUSE_SECONDS);
                    (progress.failures, progress.last_error) = (progress.failures.saturating_add(1), Some(why));
                }
            }
            if progress.last_error.is_some() || started.elapsed() > LONGEST_ROUND {
                break;
            }
        }
        Ok(sent)
    }
}
