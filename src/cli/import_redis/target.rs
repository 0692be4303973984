//! Writes what was read to the service, and checks what the service holds afterwards.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ureq::http::Method;

use crate::{
    bits::Bits,
    cli::client::{Client, ServiceProblem},
    files::redis::raw::{self, RawFormat},
    ledger::{Day, DayRange, Name, UserId},
    limits,
};

/// This many rows fit in a JSON body even if every id is as long as allowed, and each of its bytes needs an escape.
const BATCH_ROWS: usize = limits::JSON_BODY_BYTES as usize / (2 * limits::USER_ID_BYTES + 64);

/// What became of the bits that were sent: newly added, already there, kept as an administrator corrected them, or
/// passed over because their day is locked.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Outcome {
    pub added: u64,
    pub already: u64,
    pub kept: u64,
    /// An older service does not send it.
    #[serde(default)]
    pub locked: u64,
}

#[derive(Serialize)]
struct SignIn {
    user: UserId,
    day: Day,
}

#[derive(Serialize)]
struct Batch {
    sign_ins: Vec<SignIn>,
}

/// The routes of one set of users, which is a day or a named bitmap.
struct SetRoutes {
    raw_path: String,
    list_path: String,
    list_query: Vec<(&'static str, String)>,
}

pub struct Target<'a> {
    client: &'a Client,
    activity_path: String,
    dry_run: bool,
    batch: Batch,
    pub outcome: Outcome,
}

impl<'a> Target<'a> {
    pub fn new(client: &'a Client, activity: &Name, dry_run: bool) -> Target<'a> {
        let (activity_path, batch) = (format!("/v1/activities/{activity}"), Batch { sign_ins: Vec::new() });
        Target { client, activity_path, dry_run, batch, outcome: Outcome::default() }
    }

    /// The days that the activity accepts: from the first that it keeps to its today.
    pub fn accepted_days(&self) -> Result<DayRange> {
        let settings: Value = self.client.get(&self.activity_path, &[])?.read_json()?;
        let mut stats: Value = self.client.get(&format!("{}/stats", self.activity_path), &[])?.read_json()?;
        let today: Day = serde_json::from_value(stats["day"].take()).context("the service did not say its day")?;
        let keep_days = settings["keep_days"].as_i64().and_then(|days| i32::try_from(days).ok());
        Ok(keep_days.map_or(Day::FIRST, |days| today - (days - 1)).through(today))
    }

    /// Adds a sign-in to the batch, which is sent when it is full or when `flush` is called.
    pub fn add_sign_in(&mut self, user: UserId, day: Day) -> Result<()> {
        self.batch.sign_ins.push(SignIn { user, day });
        if self.batch.sign_ins.len() < BATCH_ROWS { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        if !self.dry_run && !self.batch.sign_ins.is_empty() {
            let (path, body) = (format!("{}/sign-ins", self.activity_path), serde_json::to_vec(&self.batch)?);
            let Outcome { added, already, kept, locked } =
                self.client.send(Method::POST, &path, &[], body)?.read_json()?;
            self.outcome.added += added;
            self.outcome.already += already;
            self.outcome.kept += kept;
            self.outcome.locked += locked;
        }
        self.batch.sign_ins.clear();
        Ok(())
    }

    pub fn add_day(&mut self, day: Day, users: &Bits) -> Result<()> {
        let set = SetRoutes {
            raw_path: format!("{}/days/{day}/raw", self.activity_path),
            list_path: format!("{}/users", self.activity_path),
            list_query: vec![("from", day.to_string()), ("to", day.to_string())],
        };
        // A raw upload does not say whom it left alone because of a correction. So the users who are still missing are
        // sent again in a batch, whose reply counts them.
        self.add_set(&set, users)?.iter().try_for_each(|user| self.add_sign_in(UserId::Numeric(user as u32), day))
    }

    pub fn add_bitmap(&mut self, name: &Name, users: &Bits) -> Result<()> {
        let [raw_path, list_path] = ["raw", "users"].map(|route| format!("/v1/bitmaps/{name}/{route}"));
        self.add_set(&SetRoutes { raw_path, list_path, list_query: Vec::new() }, users).map(drop)
    }

    /// Uploads the users that the set lacks, reads it back, and gives those that it still lacks.
    fn add_set(&mut self, set: &SetRoutes, users: &Bits) -> Result<Bits> {
        if self.dry_run {
            return Ok(Bits::default());
        }
        let new = users.minus(&self.numeric_users(set)?);
        self.outcome.already += users.len() - new.len();
        // An empty set is uploaded too, so that a key of zeros becomes a bitmap that exists.
        if new.is_empty() && !users.is_empty() {
            return Ok(new);
        }
        self.client
            .send(Method::PUT, &set.raw_path, &[("format", "roaring".into())], new.to_roaring())?
            .read_to_vec()?;
        let lacking = new.minus(&self.numeric_users(set)?);
        self.outcome.added += new.len() - lacking.len();
        Ok(lacking)
    }

    fn numeric_users(&self, set: &SetRoutes) -> Result<Bits> {
        match self.client.get(&set.raw_path, &[("format", "roaring".into())]) {
            Ok(body) => Ok(raw::read(RawFormat::Roaring, body.into_reader(), &|_| Ok(()))?),
            Err(error) if error.downcast_ref().is_some_and(ServiceProblem::is_not_numeric) => {
                self.listed_numeric_users(set)
            }
            Err(error) => Err(error),
        }
    }

    /// Pages through the list of a set that has no raw form, since it also holds text ids or its numeric ones are scattered.
    fn listed_numeric_users(&self, set: &SetRoutes) -> Result<Bits> {
        #[derive(Deserialize)]
        struct Page {
            users: Vec<UserId>,
            next: Option<String>,
        }

        let (mut users, mut after) = (Bits::default(), None);
        loop {
            let mut query = set.list_query.clone();
            query.push(("limit", limits::ROWS.to_string()));
            query.extend(after.map(|after| ("after", after)));
            let page: Page = self.client.get(&set.list_path, &query)?.into_with_config().read_json()?;
            for user in page.users {
                let UserId::Numeric(number) = user else { continue };
                users.set(number.into(), true);
            }
            after = page.next;
            if after.is_none() {
                return Ok(users);
            }
        }
    }
}
