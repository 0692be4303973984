//! Pages of lists. A cursor names the entry at which the next page starts, so writes in between neither drop nor
//! repeat anyone.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::large_reply::LazyList;
use crate::{
    engine::ReadContext,
    ledger::{Refusal, UserId, sets::expression::SetExpr},
    limits,
};

/// A page cannot start at or above this. It is higher than any user's or batch's number, and leaves room to add to one.
const START_LIMIT: u64 = 1 << 47;

/// The most that one entry of a list takes in memory, if it is an id or a name with a few numbers.
pub const ENTRY_BYTES: usize = 64 + limits::USER_ID_BYTES;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PageQuery {
    /// The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone.
    pub limit: Option<usize>,
    /// The `next` of the page before.
    pub after: Option<String>,
}

/// The `limit` that was given, or else `default`, unless it is above the largest page.
pub fn limit(given: Option<usize>, default: usize) -> Result<usize, Refusal> {
    let limit = given.unwrap_or(default);
    check_limit!(page_too_large at "limit" => "as `limit`", limit, limits::ROWS).map(|()| limit)
}

pub fn not_a_cursor(after: Option<&str>) -> Refusal {
    refusal!(bad_cursor at "after" => "`after` is not the `next` of an earlier page"; value = after)
}

impl PageQuery {
    pub fn limit(&self) -> Result<usize, Refusal> {
        limit(self.limit, 1_000)
    }

    /// The hexadecimal numbers of the cursor. The first is where the page starts, and a list may add more.
    pub fn cursor(&self) -> Result<Vec<u64>, Refusal> {
        let parts = self.after.iter().filter(|cursor| !cursor.is_empty()).flat_map(|cursor| cursor.split('-'));
        let numbers: Option<Vec<u64>> = parts.map(|part| u64::from_str_radix(part, 16).ok()).collect();
        let numbers = numbers.filter(|numbers| numbers.first().is_none_or(|start| *start < START_LIMIT));
        numbers.ok_or_else(|| not_a_cursor(self.after.as_deref()))
    }

    /// The number of the page's first entry, or `None` for the first page.
    pub fn start(&self) -> Result<Option<u64>, Refusal> {
        Ok(self.cursor()?.first().copied())
    }

    /// Cuts `entries` down to the page. If any is left over, returns the next page's cursor, which is its `number`.
    pub fn truncate<T>(&self, entries: &mut Vec<T>, number: impl Fn(&T) -> u64) -> Result<Option<String>, Refusal> {
        let limit = self.limit()?;
        let next = entries.get(limit).filter(|_| limit > 0).map(|entry| format!("{:x}", number(entry)));
        entries.truncate(limit);
        Ok(next)
    }

    /// This page of the users in `set`. `json_path` says where the set is in the request, for errors.
    pub fn list_users(&self, set: &SetExpr, json_path: &str, context: &ReadContext) -> Result<UserList, Refusal> {
        let ReadContext { ledger, now, stop, position, .. } = context;
        let (plan, limit, cursor) = (set.plan(ledger, *now, json_path)?, self.limit()?, self.cursor()?);
        // Counting the whole set is costly, so the cursor carries the count to the next page. It is trusted only while
        // this fingerprint of the set, the data and the day in each zone stays the same.
        let fingerprint = || {
            let mut todays = Vec::new();
            for activity in ledger.activities.iter() {
                todays.extend(activity.zones_in_use().iter().map(|entry| activity.settings.today(*now, entry.zone)));
                todays.extend(activity.settings.running_from_yesterday(*now).map(|(_, shift)| shift.day));
            }
            let time = set.depends_on_the_time().then_some(now);
            xxhash_rust::xxh3::xxh3_64_with_seed(format!("{set:?}{todays:?}{time:?}").as_bytes(), position.hash)
        };
        let count = match cursor[..] {
            [_, count, counted_for] if counted_for == fingerprint() => count,
            _ => plan.count(stop),
        };
        let wanted = if limit == 0 { 0 } else { count.min(limit as u64 + 1) as usize };
        let mut numbers = plan.page(cursor.first().copied().unwrap_or(0), wanted, stop);
        let next =
            self.truncate(&mut numbers, |number| *number)?.map(|next| format!("{next}-{count:x}-{:x}", fingerprint()));
        let text_ids = ledger.text_ids.clone();
        Ok(UserList { count, users: LazyList::new(numbers, move |number| text_ids.id(number)), next })
    }
}

/// Numeric ids come first, ascending, and then the others in a stable order. Scattered ones count among the others.
#[derive(Serialize, ToSchema)]
pub struct UserList {
    /// The size of the whole set.
    count: u64,
    #[schema(value_type = Vec<UserId>)]
    users: LazyList<UserId>,
    /// Pass it as `after` for the next page. Null on the last.
    next: Option<String>,
}
