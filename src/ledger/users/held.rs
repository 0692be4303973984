//! What the ledger holds about one user, for showing it: all that erasing them would take.

use std::collections::BTreeSet;

use chrono::{NaiveDateTime, NaiveTime};
use serde::Serialize;
use utoipa::ToSchema;

use super::{erased::Erasure, erasure::ErasureBasis, holders::Holders, holdings::Holdings};
use crate::{
    bits::Bits,
    ledger::{
        Background, BitmapKey, Day, History, Name, Timestamp, UserId, access::terminal::Serial,
        rewards::order::OrderKind,
    },
};

pub struct Held {
    pub erasure: Erasure,
    pub merged_ids: Vec<UserId>,
    pub activities: Vec<Name>,
    pub bitmaps: Vec<BitmapKey>,
    pub sent_lines: Vec<SentLine>,
}

/// What is kept to know a line again.
#[derive(Serialize, ToSchema)]
pub struct SentLine {
    terminal: Serial,
    /// On the terminal's clock. Null if it could not be read.
    #[schema(value_type = Option<String>, example = "2025-01-15T08:58:00")]
    time: Option<NaiveDateTime>,
}

/// Only a digest of its id is kept.
#[derive(Serialize, ToSchema)]
pub struct KeptOrder {
    /// `freezes` or `make_up`. Later releases may add others.
    #[schema(value_type = String, example = "freezes")]
    kind: &'static str,
    /// The day that was made up, or on which the freezes were ordered.
    day: Day,
    /// The freezes that it added, or the make-ups of the quota that it used.
    amount: Option<i32>,
    #[schema(value_type = Option<String>, format = DateTime)]
    expires_at: Option<Timestamp>,
}

impl Held {
    pub fn about(id: &UserId, number: Option<u64>, background: &Background) -> Held {
        let (ledger, erasure) = (background.ledger, ErasureBasis::new(std::slice::from_ref(id), background).erasure);
        let Holders { activities, bitmaps } = Holders::find(ledger, &Bits::from_iter(number));
        let former = number.into_iter().flat_map(|user| ledger.former_ids.of(user));
        let mut sent_lines = Vec::new();
        for (key, page) in &ledger.access.seen.0 {
            for (slot, _) in page.read().lines().filter(|(_, user)| erasure.takes_seen(key, *user)) {
                let time = key.day.zip(NaiveTime::from_num_seconds_from_midnight_opt(slot, 0));
                let time = time.map(|(day, time)| day.date().and_time(time));
                sent_lines.push(SentLine { terminal: key.serial.clone(), time });
            }
        }
        Held {
            merged_ids: former.map(|user| ledger.text_ids.id(user)).collect(),
            erasure,
            activities,
            bitmaps,
            sent_lines,
        }
    }
}

impl History<'_> {
    /// The days on which anything is recorded of the user.
    pub fn recorded_days(&self) -> BTreeSet<Day> {
        Holdings::of(self.activity, self.number).days()
    }

    pub fn kept_orders(&self) -> Vec<KeptOrder> {
        let orders = self.number.into_iter().flat_map(|user| self.activity.orders.of_user(user));
        Vec::from_iter(orders.map(|order| KeptOrder {
            kind: match order.kind {
                OrderKind::Freezes => "freezes",
                OrderKind::MakeUp => "make_up",
            },
            day: order.day,
            amount: order.amount,
            expires_at: Timestamp::from_timestamp_millis(order.expires_at_millis),
        }))
    }
}
