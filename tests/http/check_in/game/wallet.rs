//! A wallet that pays from the feed, and can lose its latest work in a crash.

use fastrand::Rng;

use crate::prelude::*;

#[derive(Default)]
pub struct Wallet {
    /// The grants of each page, which are stored together with the cursor that follows them.
    pages: Vec<(Vec<Value>, String)>,
}

impl Wallet {
    /// Reads one page, and gives its number of entries.
    pub fn read(&mut self, app: &TestApp, random: &mut Rng) -> usize {
        let after = self.pages.last().map(|(_, next)| format!("&after={next}")).unwrap_or_default();
        let only = if random.bool() { "&type=granted" } else { "" };
        let page = app.get(&format!("feed?limit={}{after}{only}", random.usize(1..12))).json();
        let entries = page["entries"].as_array().unwrap();
        let grants = entries.iter().filter(|entry| entry["type"] == "granted");
        let grants = grants.map(|entry| json!({"user": entry["user"], "day": entry["day"], "grant": entry["grant"]}));
        self.pages.push((grants.collect(), page["next"].as_str().unwrap().into()));
        entries.len()
    }

    pub fn crash(&mut self, random: &mut Rng) {
        self.pages.truncate(self.pages.len().saturating_sub(random.usize(1..4)));
    }

    pub fn paid(&self) -> Vec<Value> {
        self.pages.iter().flat_map(|(grants, _)| grants.clone()).collect()
    }
}
