//! A webhook as its row holds it. The names of these fields are part of the stored format.

use base64::{Engine as _, engine::general_purpose::STANDARD};
use serde::{Deserialize, Serialize};

use crate::{
    engine::{Clock, EngineError, FeedPlace, FeedType},
    ledger::Name,
    store::{StoreError, WebhookRow},
};

const SECRET_BYTES: usize = 32;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Setup {
    pub url: String,
    pub types: Vec<FeedType>,
    pub secret: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stopped {
    /// The receiver has answered 410.
    Gone,
    FellBehind,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Progress {
    #[serde(with = "cursor")]
    pub delivered: FeedPlace,
    /// The entries up to here are cut into messages, and may have been sent. So they are cut the same way again.
    #[serde(with = "cursor")]
    pub planned: FeedPlace,
    /// Of the message that is next, and when it is tried again, in seconds since 1970.
    pub failures: u32,
    pub retry_at: u64,
    pub last_error: Option<String>,
    pub stopped: Option<Stopped>,
}

mod cursor {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    use super::FeedPlace;

    pub fn serialize<S: Serializer>(place: &FeedPlace, output: S) -> Result<S::Ok, S::Error> {
        output.collect_str(place)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<FeedPlace, D::Error> {
        FeedPlace::read(&String::deserialize(input)?).ok_or_else(|| Error::custom("not a cursor"))
    }
}

impl Progress {
    /// The first reason stays.
    pub fn stop(&mut self, why: Stopped) {
        self.last_error = Some(match self.stopped.get_or_insert(why) {
            Stopped::Gone => "it answered 410 Gone, which switches the webhook off".into(),
            Stopped::FellBehind => {
                "the feed has dropped entries that were not delivered, so the webhook has stopped".into()
            }
        });
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("it has no map")
    }
}

pub struct Webhook {
    pub id: u64,
    pub activity: Name,
    pub setup: Setup,
    pub progress: Progress,
}

impl Webhook {
    pub(super) fn new(
        activity: Name,
        url: String,
        types: Vec<FeedType>,
        start: FeedPlace,
    ) -> Result<Webhook, EngineError> {
        let mut secret = [0; SECRET_BYTES];
        getrandom::fill(&mut secret)?;
        Ok(Webhook {
            // Later ones have higher ids.
            id: (Clock::Real.now().timestamp_millis() as u64) << 20 | fastrand::u64(..1 << 20),
            activity,
            setup: Setup { url, types, secret: format!("whsec_{}", STANDARD.encode(secret)) },
            progress: Progress {
                delivered: start,
                planned: start,
                failures: 0,
                retry_at: 0,
                last_error: None,
                stopped: None,
            },
        })
    }

    pub(super) fn read(row: &WebhookRow) -> Result<Webhook, StoreError> {
        let read = || {
            let (setup, progress) =
                (serde_json::from_slice(&row.setup).ok()?, serde_json::from_slice(&row.progress).ok()?);
            Some(Webhook { id: row.id, activity: row.activity.parse().ok()?, setup, progress })
        };
        // Its checksums are right, so it is not damaged.
        read().ok_or_else(|| StoreError::UnknownTag(format!("the webhook {:016x}", row.id)))
    }

    pub(super) fn to_row(&self) -> WebhookRow {
        let (setup, progress) = (serde_json::to_vec(&self.setup).expect("it has no map"), self.progress.to_bytes());
        WebhookRow { id: self.id, activity: self.activity.to_string(), setup, progress, owned_until: 0 }
    }
}
