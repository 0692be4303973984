//! Reading a feed from a cursor on.

use std::time::Duration;

use chrono::DateTime;
use compact_str::CompactString;
use hashbrown::HashMap;
use serde::Serialize;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::{Engine, EngineCore, Result, codec, feed_waiting::FeedType};
use crate::{
    ledger::{
        Day, Name, TextIds, Timestamp, UserId, WorkspaceName,
        rewards::{
            feed::{FeedFact, FeedRow},
            feed_sets::FeedSet,
            grants::grant_id,
            reward::Payload,
        },
    },
    store::{FeedPlace, FeedReader, StoreError, StoredFeedRow},
};

/// A page ends after passing over this many entries of other types, and its `next` goes on from there.
const MOST_PASSED_OVER: usize = 200_000;
/// About what an entry takes in memory. The entries of one row share its payloads.
const ENTRY_BYTES: usize = 512;

#[derive(Debug, Serialize, ToSchema)]
pub struct FeedEntry {
    /// `signed`, `granted`, `changed`, `bulk_changed`, `freeze_spent`, `freeze_returned` or `streak_lost`. Later releases may add others.
    #[schema(value_type = String, example = "granted")]
    r#type: FeedType,
    #[schema(value_type = String, format = DateTime, example = "2025-01-15T09:30:00Z")]
    pub at: Timestamp,
    /// Null for `bulk_changed`.
    user: Option<UserId>,
    day: Day,
    grant: Option<FeedGrant>,
    /// For `bulk_changed`, the last of the days.
    to: Option<Day>,
    /// For `streak_lost`, the streak that ended.
    streak: Option<u32>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct FeedGrant {
    #[schema(example = "5f0c1e0b7a3d4c6e9b8a7f6e5d4c3b2a")]
    id: String,
    #[schema(value_type = String, example = "week")]
    name: CompactString,
    /// As it was when the reward was granted.
    #[schema(value_type = Option<Value>)]
    payload: Option<Payload>,
}

#[derive(Clone, Copy)]
pub enum FeedStart {
    Oldest,
    Latest,
    After(FeedPlace),
}

#[derive(Clone)]
pub struct FeedQuery {
    pub activity: Name,
    pub start: FeedStart,
    pub types: Vec<FeedType>,
    pub limit: usize,
}

pub struct FeedPage {
    pub entries: Vec<FeedEntry>,
    /// The place after each.
    pub places: Vec<FeedPlace>,
    pub next: FeedPlace,
    /// Nothing more was there to read.
    pub is_at_end: bool,
}

pub(super) fn decode_row(row: &StoredFeedRow) -> std::result::Result<FeedRow, StoreError> {
    codec::decode(&row.entries, || format!("the feed's row of batch {}", row.batch.seq))
}

/// `erased` has the batch that erased each user. An entry of a later batch is of a new user with the same number.
pub(super) fn is_of_erased_user(user: Option<u64>, batch: u64, erased: &HashMap<u64, u64>) -> bool {
    user.and_then(|user| erased.get(&user)).is_some_and(|erasure| batch <= *erasure)
}

pub(super) fn entry(
    fact: FeedFact,
    row: &FeedRow,
    workspace: &WorkspaceName,
    activity: &Name,
    text_ids: &TextIds,
) -> Option<FeedEntry> {
    let user = fact.user().map(|number| text_ids.id(number));
    let r#type = FeedType::of_fact(&fact)?;
    let (day, to) = match fact {
        FeedFact::Signed { day, .. } | FeedFact::Granted { day, .. } | FeedFact::Changed { day, .. } => (day, None),
        FeedFact::BulkChanged { day, to } => (day, Some(to)),
        FeedFact::Erased => return None,
    };
    let grant = match (fact, &user) {
        (FeedFact::Granted { reward, reuse, .. }, Some(user)) => {
            row.rewards.get(usize::from(reward)).cloned().map(|(name, payload)| FeedGrant {
                id: grant_id(workspace, activity, user, day, row.key_of(reward.into()), reuse),
                name,
                payload,
            })
        }
        _ => None,
    };
    Some(FeedEntry { r#type, at: time_of(row), user, day, grant, to, streak: None })
}

pub(super) fn entry_of_set(set: &FeedSet, user: u64, row: &FeedRow, text_ids: &TextIds) -> FeedEntry {
    let (r#type, at, streak) = (FeedType::of(set), time_of(row), set.streak_of(user));
    FeedEntry { r#type, at, user: Some(text_ids.id(user)), day: set.day, grant: None, to: None, streak }
}

fn time_of(row: &FeedRow) -> Timestamp {
    DateTime::from_timestamp_millis(row.at_millis).unwrap_or_default()
}

/// The place to read from. A cursor has to name a row that is kept, or the very end of what was dropped.
fn first_place(reader: &mut FeedReader, start: FeedStart, last_batch: u64) -> Result<FeedPlace> {
    let kept_from = reader.start()?;
    match start {
        FeedStart::Oldest => Ok(kept_from),
        FeedStart::Latest => match reader.last_row(kept_from.batch.seq + 1, last_batch)? {
            Some(row) => Ok(FeedPlace { batch: row.batch, place: decode_row(&row)?.end() }),
            None => Ok(kept_from),
        },
        FeedStart::After(cursor) if cursor == kept_from => Ok(cursor),
        FeedStart::After(cursor) => {
            let row = reader.last_row(cursor.batch.seq.max(kept_from.batch.seq + 1), cursor.batch.seq)?;
            if row.is_some_and(|row| row.batch == cursor.batch) {
                Ok(cursor)
            } else {
                refuse!(CursorExpired::cursor_expired at "after" =>
                    "the feed no longer continues from this cursor: its entries were dropped, or the data was restored")
            }
        }
    }
}

impl EngineCore {
    fn feed_page(&self, FeedQuery { activity, start, types, limit }: &FeedQuery) -> Result<FeedPage> {
        let (text_ids, last_batch) = {
            let loaded = self.loaded()?;
            refuse_if!(loaded.ledger.activities.get(activity)?.settings.feed_days == 0, FeedOff::feed_off =>
                "`{activity}` keeps no feed: set `feed_days`", activity);
            (loaded.ledger.dictionary.text_ids().clone(), loaded.position.seq)
        };
        let _reservation = self.reserve((limit * ENTRY_BYTES) as u64)?;
        let mut reader = self.store.read_feed(activity.as_str())?;
        let erased: HashMap<u64, u64> = reader.erasures()?.into_iter().collect();
        let next = first_place(&mut reader, *start, last_batch)?;
        let (mut page, mut first_batch, mut passed_over) =
            (FeedPage { entries: Vec::new(), places: Vec::new(), next, is_at_end: false }, next.batch.seq, 0);
        loop {
            let rows = reader.rows(first_batch, last_batch)?;
            let Some(last) = rows.last() else { return Ok(FeedPage { is_at_end: true, ..page }) };
            first_batch = last.batch.seq + 1;
            for stored in &rows {
                let (row, read) = (decode_row(stored)?, if stored.batch == next.batch { next.place } else { 0 });
                for (place, fact) in (1..).zip(&row.entries).skip(read as usize) {
                    if page.entries.len() == *limit || passed_over == MOST_PASSED_OVER {
                        return Ok(page);
                    }
                    let is_erased = is_of_erased_user(fact.user(), stored.batch.seq, &erased);
                    let entry = entry(*fact, &row, &self.workspace, activity, &text_ids)
                        .filter(|entry| !is_erased && types.contains(&entry.r#type));
                    passed_over += usize::from(entry.is_none());
                    page.next = FeedPlace { batch: stored.batch, place };
                    page.places.extend(entry.as_ref().map(|_| page.next));
                    page.entries.extend(entry);
                }
                for (index, set) in row.sets.iter().enumerate().filter(|(index, _)| read < row.place_of_set(index + 1))
                {
                    let start = row.place_of_set(index);
                    if types.contains(&FeedType::of(set)) {
                        // One more than can fit tells whether the page ends inside the set.
                        let most = limit - page.entries.len() + erased.len() + 1;
                        let users = set.users_from(read.saturating_sub(start), most).into_iter();
                        for user in users.filter(|user| !is_of_erased_user(Some(*user), stored.batch.seq, &erased)) {
                            if page.entries.len() == *limit {
                                return Ok(page);
                            }
                            page.entries.push(entry_of_set(set, user, &row, &text_ids));
                            page.next = FeedPlace { batch: stored.batch, place: start + user + 1 };
                            page.places.push(page.next);
                        }
                    }
                    page.next = FeedPlace { batch: stored.batch, place: row.place_of_set(index + 1) };
                }
            }
        }
    }
}

impl Engine {
    /// Holds an empty page for up to `wait`, until there is an entry or the service shuts down.
    pub async fn feed(&self, mut query: FeedQuery, wait: Duration, stop: &CancellationToken) -> Result<FeedPage> {
        let deadline = Instant::now() + wait;
        if matches!(query.start, FeedStart::Latest) || query.types.iter().any(|one| !FeedType::USUAL.contains(one)) {
            self.wait_until_current().await?;
            // Reading goes on while writes fail. The daily job tries again, and logs why.
            _ = Box::pin(self.tell_feed(&query.activity)).await;
        }
        loop {
            // This comes before the read, so that no entry can fall between the two.
            let news = (!wait.is_zero()).then(|| self.feed_waiters.news(&query.activity, &query.types));
            self.wait_until_current().await?;
            let asked = query.clone();
            let page = self.read_page(move |engine| engine.feed_page(&asked)).await?;
            let is_over = Instant::now() >= deadline || stop.is_cancelled();
            let Some(news) = news.filter(|_| page.entries.is_empty() && query.limit > 0 && !is_over) else {
                return Ok(page);
            };
            query.start = FeedStart::After(page.next);
            if page.is_at_end {
                tokio::select! {
                    () = news => {}
                    () = tokio::time::sleep_until(deadline) => return Ok(page),
                    () = stop.cancelled() => return Ok(page),
                }
            }
        }
    }
}
