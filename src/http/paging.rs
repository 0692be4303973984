//! Pages of lists. A cursor names the place to go on from, so writes in between neither drop nor repeat anyone.

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    engine::ReadContext,
    ledger::{Refusal, SetExpr, UserId},
    limits,
};

/// Above every user's number and every batch's, and low enough to count on from.
const PLACES: u64 = 1 << 47;

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct Page {
    /// The most entries to answer: 1,000 if left out, and 100,000 at most. 0 gives the count alone.
    pub limit: Option<usize>,
    /// The `next` of the page before.
    pub after: Option<String>,
}

pub fn limit(given: Option<usize>, default: usize) -> Result<usize, Refusal> {
    let limit = given.unwrap_or(default);
    Refusal::unless_within(limit, limits::ROWS, "as `limit`").map(|()| limit)
}

impl Page {
    pub fn limit(&self) -> Result<usize, Refusal> {
        limit(self.limit, 1_000)
    }

    /// The numbers in the cursor. The first is the place.
    fn cursor(&self) -> Result<Vec<u64>, Refusal> {
        let parts = self.after.iter().filter(|cursor| !cursor.is_empty()).flat_map(|cursor| cursor.split('-'));
        let numbers: Option<Vec<u64>> = parts.map(|part| u64::from_str_radix(part, 16).ok()).collect();
        let numbers = numbers.filter(|numbers| numbers.first().is_none_or(|place| *place < PLACES));
        numbers.ok_or_else(|| Refusal::Invalid("`after` is not the `next` of an earlier page".into()))
    }

    pub fn place(&self) -> Result<Option<u64>, Refusal> {
        Ok(self.cursor()?.first().copied())
    }

    /// Cuts `entries` to the page. If one is left over, its place is the cursor.
    pub fn cut<T>(&self, entries: &mut Vec<T>, place: impl Fn(&T) -> u64) -> Result<Option<String>, Refusal> {
        let limit = self.limit()?;
        let next = entries.get(limit).filter(|_| limit > 0).map(|entry| format!("{:x}", place(entry)));
        entries.truncate(limit);
        Ok(next)
    }

    /// `place` is where the set stands in the request, for errors.
    pub fn of_users(&self, set: &SetExpr, place: &str, context: &ReadContext) -> Result<UserList, Refusal> {
        let ReadContext { ledger: state, now, stop, position } = context;
        let (plan, limit, cursor) = (set.plan(state, *now, place)?, self.limit()?, self.cursor()?);
        // The cursor carries the count, which holds for as long as the question, the data and the day are the same.
        let basis = || {
            let todays: Vec<_> = state.activities.iter().map(|activity| activity.settings.today(*now, None)).collect();
            xxhash_rust::xxh3::xxh3_64_with_seed(format!("{set:?}{todays:?}").as_bytes(), position.hash)
        };
        let count = match cursor[..] {
            [_, count, counted_on] if counted_on == basis() => count,
            _ => plan.count(stop),
        };
        let wanted = if limit == 0 { 0 } else { count.min(limit as u64 + 1) as usize };
        let mut numbers = plan.page(cursor.first().copied().unwrap_or(0), wanted, stop);
        let next = self.cut(&mut numbers, |number| *number)?.map(|next| format!("{next}-{count:x}-{:x}", basis()));
        Ok(UserList { count, users: numbers.into_iter().map(|number| state.text_ids.id(number)).collect(), next })
    }
}

/// Numeric ids come first, ascending, and then the others in a stable order.
#[derive(Serialize, ToSchema)]
pub struct UserList {
    /// The size of the whole set.
    count: u64,
    users: Vec<UserId>,
    /// Pass it as `after` for the next page. Null on the last.
    next: Option<String>,
}
