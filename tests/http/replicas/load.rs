//! Callers who race to sign in the same users on every replica, and remember what they were told.

use std::{
    collections::BTreeSet,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    thread::JoinHandle,
    time::Duration,
};

use parking_lot::Mutex;

use super::{insist, signed};
use crate::{app::eventually, client::Client, prelude::*};

const CALLERS_PER_REPLICA: usize = 3;
const CALLS_PER_USER: u64 = 3;
/// How many acknowledgements show that a replica is at work.
const PROGRESS: usize = 30;

struct Acknowledgement {
    replica: usize,
    user: u64,
    /// Only for a `first`.
    rank: Option<u64>,
}

#[derive(Default)]
struct Record {
    /// `None` for a replica that is out of rotation.
    clients: Mutex<Vec<Option<Client>>>,
    calls: AtomicU64,
    acknowledged: Mutex<Vec<Acknowledgement>>,
    is_over: AtomicBool,
}

impl Record {
    /// `None` for no reply, for a 503, and for a proxy's 502. Any other failure is a fault.
    fn ask(&self, replica: usize, method: &str, path: &str) -> Option<Value> {
        let client = self.clients.lock()[replica].clone()?;
        client
            .try_send(method, path, "")
            .ok()
            .filter(|reply| ![502, 503].contains(&reply.status))
            .map(|reply| reply.json())
    }

    fn call_until_over(&self, replica: usize, replicas: usize) {
        while !self.is_over.load(Relaxed) {
            let user = self.calls.fetch_add(1, Relaxed) / CALLS_PER_USER;
            let Some(receipt) = self.ask(replica, "POST", &format!("users/{user}/sign-in")) else {
                std::thread::sleep(Duration::from_millis(20));
                continue;
            };
            assert_eq!(receipt["first"], receipt["rank"].is_u64());
            self.acknowledged.lock().push(Acknowledgement { replica, user, rank: receipt["rank"].as_u64() });
            if let Some(summary) = self.ask((replica + 1) % replicas, "GET", &format!("users/{user}")) {
                summary.has(json!({"signed_today": true}));
            }
        }
    }
}

pub struct Load {
    record: Arc<Record>,
    callers: Vec<JoinHandle<()>>,
}

impl Load {
    pub fn on(apps: &[TestApp]) -> Load {
        Load::through(&Vec::from_iter(apps.iter().map(|app| app.client.clone())))
    }

    pub fn through(apps: &[Client]) -> Load {
        let clients = Mutex::new(apps.iter().cloned().map(Some).collect());
        let (record, replicas) = (Arc::new(Record { clients, ..Record::default() }), apps.len());
        let caller = |index| {
            let record = record.clone();
            std::thread::spawn(move || record.call_until_over(index % replicas, replicas))
        };
        Load { callers: (0..replicas * CALLERS_PER_REPLICA).map(caller).collect(), record }
    }

    /// Calls that are on their way go on.
    pub fn route(&self, replica: usize, app: Option<&TestApp>) {
        self.record.clients.lock()[replica] = app.map(|app| Client::clone(app));
    }

    /// Waits until each replica in rotation has acknowledged more sign-ins.
    #[track_caller]
    pub fn goes_on(&self, when: &str) {
        let (before, clients) = (self.record.acknowledged.lock().len(), self.record.clients.lock().clone());
        for replica in (0..clients.len()).filter(|replica| clients[*replica].is_some()) {
            eventually(&format!("replica {replica} to serve {when}"), || {
                assert!(!self.callers.iter().any(JoinHandle::is_finished), "a caller got a wrong answer {when}");
                let acknowledged = self.record.acknowledged.lock();
                acknowledged[before..].iter().filter(|told| told.replica == replica).nth(PROGRESS).map(drop)
            });
        }
    }

    /// Ends the load, and holds every replica to what the callers were told.
    pub fn verify(self, apps: &[TestApp]) {
        self.verify_through(&Vec::from_iter(apps.iter().map(|app| app.client.clone())));
    }

    pub fn verify_through(mut self, apps: &[Client]) {
        self.record.is_over.store(true, Relaxed);
        self.callers.drain(..).for_each(|caller| caller.join().unwrap());
        // A turn of its own comes after any commit whose caller gave up on it.
        insist(&apps[0], "POST", "users/0/sign-in");
        let list = signed(&apps[0]);
        for app in apps {
            assert!(signed(app) == list, "the replicas disagree");
            insist(app, "GET", "stats").has(json!({"today": list.as_array().unwrap().len()}));
        }
        let users: BTreeSet<u64> =
            list.as_array().unwrap().iter().map(|user| user.as_str().unwrap().parse().unwrap()).collect();
        assert!(users.last() <= Some(&(self.record.calls.load(Relaxed) / CALLS_PER_USER)), "a user was made up");
        let (mut firsts, mut ranks) = (BTreeSet::new(), BTreeSet::new());
        for Acknowledgement { user, rank, .. } in self.record.acknowledged.lock().iter() {
            assert!(users.contains(user), "user {user} was acknowledged, and is lost");
            if let Some(rank) = *rank {
                assert!(firsts.insert(*user), "user {user} was first twice");
                assert!(ranks.insert(rank), "rank {rank} was given twice");
            }
        }
        assert!((1..=users.len() as u64).contains(ranks.last().unwrap()), "a rank is beyond the count");
    }
}

impl Drop for Load {
    fn drop(&mut self) {
        self.record.is_over.store(true, Relaxed);
    }
}
