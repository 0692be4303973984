//! A database server that is slow at random, loses replies and fails over.
//!
//! A schema is a log of transactions. Each connection is SQLite in memory, which replays that log when it begins, and so
//! has a snapshot. Unlike in PostgreSQL, the journal's lane and the bulk lane exclude each other.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{
        Arc, LazyLock,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::Duration,
};

use parking_lot::Mutex;
use rusqlite::{Connection, MAIN_DB};
use tokio::time::Instant;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{
    engine::{tests::watched::OwnedParam, threads::simulated},
    store::{Database, Host, Lane, Param, Row, Store, StoreError, Transaction},
};

type Result<T> = std::result::Result<T, StoreError>;
type Writes = Vec<(String, Vec<OwnedParam>)>;

const LOCK_TIMEOUT: Duration = Duration::from_secs(6);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Planted {
    #[default]
    Nothing,
    /// A writer does not see that its workspace is being moved.
    WritesDuringMoves,
    /// Now and then a batch is acknowledged and not stored.
    UnwrittenCommits,
}

/// What all servers of one run share.
#[derive(Default)]
pub struct World {
    pub planted: Planted,
    pub has_faults: AtomicBool,
    pub trace: AtomicU64,
    pub happened: Mutex<BTreeSet<&'static str>>,
    /// What replicas have posted, by the hash of the batch.
    pub digests: Mutex<BTreeMap<i64, BTreeSet<i64>>>,
}

impl World {
    pub fn note(&self, what: &'static str) {
        self.happened.lock().insert(what);
    }

    fn one_in(&self, count: u32) -> bool {
        self.has_faults.load(Relaxed) && fastrand::u32(..count) == 0
    }

    fn watch(&self, sql: &str, params: &[Param]) {
        let now = simulated::elapsed().unwrap_or_default().as_millis() as u64;
        self.trace.store(xxh3_64_with_seed(sql.as_bytes(), self.trace.load(Relaxed) ^ now), Relaxed);
        match params {
            [_, Param::Int(Some(hash)), _, Param::Int(Some(digest))] if sql.starts_with("INSERT INTO digests") => {
                self.digests.lock().entry(*hash).or_default().insert(*digest);
            }
            _ if sql.starts_with("UPDATE manifest SET seq") => self.note("checkpoint"),
            _ if sql.starts_with("DELETE FROM journal WHERE") => self.note("trim"),
            _ => {}
        }
    }
}

static EMPTY_SCHEMA: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let (connection, folder) =
        (Connection::open_in_memory().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/migrations"));
    let mut files =
        Vec::from_iter(std::fs::read_dir(format!("{folder}/sqlite")).unwrap().map(|file| file.unwrap().path()));
    files.sort_by_key(|path| {
        path.file_name().unwrap().to_str().unwrap()[1..].split('_').next().unwrap().parse::<u32>().unwrap()
    });
    files.extend(["V4__announcements", "V7__digests"].map(|name| format!("{folder}/postgres/{name}.sql").into()));
    files.iter().for_each(|path| connection.execute_batch(&std::fs::read_to_string(path).unwrap()).unwrap());
    let fixed =
        "UPDATE manifest SET taken_at = 1700000000; UPDATE clock SET trusted_at = 0; UPDATE feed_starts SET hash = 0";
    connection.execute_batch(fixed).unwrap();
    connection.serialize(MAIN_DB).unwrap().to_vec()
});

fn run(
    connection: &Connection,
    sql: &str,
    params: &[Param],
    visit: &mut dyn FnMut(&dyn Row) -> Result<()>,
) -> Result<()> {
    let sql = sql.replace('$', "?").replace("floor(extract(epoch FROM clock_timestamp()))", "0");
    let mut statement = connection.prepare_cached(&sql)?;
    let mut rows = statement.query(rusqlite::params_from_iter(params))?;
    while let Some(row) = rows.next()? {
        visit(row)?;
    }
    Ok(())
}

#[derive(Default)]
struct Schema {
    log: Vec<Arc<Writes>>,
    /// Each with how much of the log it has.
    idle: Vec<(Connection, usize)>,
    is_locked: bool,
}

impl Schema {
    fn connect(&mut self) -> Connection {
        let (connection, replayed) = self.idle.pop().unwrap_or_else(|| {
            let mut connection = Connection::open_in_memory().unwrap();
            connection.deserialize_read_exact(MAIN_DB, &EMPTY_SCHEMA[..], EMPTY_SCHEMA.len(), false).unwrap();
            connection.set_prepared_statement_cache_capacity(128);
            (connection, 0)
        });
        for (sql, params) in self.log[replayed..].iter().flat_map(|writes| writes.iter()) {
            run(&connection, sql, &Vec::from_iter(params.iter().map(OwnedParam::borrowed)), &mut |_| Ok(())).unwrap();
        }
        connection
    }
}

#[derive(Default)]
pub struct Server {
    schemas: Mutex<BTreeMap<String, Schema>>,
    failovers: AtomicU64,
    down_until: Mutex<Option<Instant>>,
}

impl Server {
    /// With the schema of `default`.
    pub fn main() -> Server {
        Server { schemas: BTreeMap::from([Default::default()]).into(), ..Server::default() }
    }

    /// To a synchronous standby: open transactions are lost, and no commit is.
    pub fn fail_over(&self, takes: Duration) {
        self.failovers.fetch_add(1, Relaxed);
        *self.down_until.lock() = Some(Instant::now() + takes);
    }

    pub fn workspace_schemas(&self) -> usize {
        self.schemas.lock().keys().filter(|name| !name.is_empty()).count()
    }
}

/// One replica's way to one schema.
#[derive(Clone)]
pub struct Link {
    pub world: Arc<World>,
    pub server: Arc<Server>,
    /// Set when the replica crashes. Whatever it still does then reaches no server.
    pub is_cut: Arc<AtomicBool>,
    pub place: String,
}

fn unavailable(why: &str) -> StoreError {
    StoreError::Unavailable(why.into())
}

impl Link {
    /// One trip to the server, or back from it.
    fn travel(&self, failovers: u64) -> Result<()> {
        match () {
            () if self.world.one_in(3_000) => simulated::sleep(Duration::from_millis(fastrand::u64(..14_000))),
            () if self.world.one_in(8) => simulated::sleep(Duration::from_millis(fastrand::u64(..12))),
            () => {}
        }
        let is_down = self.server.down_until.lock().is_some_and(|until| Instant::now() < until);
        let is_broken = is_down || self.is_cut.load(Relaxed) || failovers != self.server.failovers.load(Relaxed);
        if is_broken { Err(unavailable("the connection is lost")) } else { Ok(()) }
    }

    fn connect(&self) -> Result<u64> {
        let failovers = self.server.failovers.load(Relaxed);
        self.travel(failovers).map(|()| failovers)
    }

    fn in_schema<T>(&self, work: impl FnOnce(&mut Schema) -> T) -> Result<T> {
        self.server.schemas.lock().get_mut(&self.place).map(work).ok_or_else(|| unavailable("its tables are missing"))
    }

    fn to(&self, place: &str) -> Link {
        Link { place: place.into(), ..self.clone() }
    }
}

impl Host for Link {
    fn reach(&self) -> Result<()> {
        Ok(())
    }

    fn create(&self, place: &str) -> Result<Store> {
        self.connect()?;
        let start = vec![("UPDATE feed_starts SET hash = $1".into(), vec![OwnedParam::new(&fastrand::u64(..).into())])];
        self.server.schemas.lock().insert(place.into(), Schema { log: vec![start.into()], ..Schema::default() });
        self.open(place)
    }

    fn open(&self, place: &str) -> Result<Store> {
        self.connect().and_then(|_| self.to(place).in_schema(|_| Store::of_workspace(self.to(place))))
    }

    fn remove(&self, place: &str) -> Result<()> {
        self.connect().map(|_| drop(self.server.schemas.lock().remove(place)))
    }

    fn sizes(&self) -> Result<HashMap<String, u64>> {
        Ok(HashMap::new())
    }
}

impl Database for Link {
    fn is_shared(&self) -> bool {
        true
    }

    fn begin(&self, lane: Lane) -> Result<Box<dyn Transaction + '_>> {
        let (failovers, deadline) = (self.connect()?, Instant::now() + LOCK_TIMEOUT);
        let writes = matches!(lane, Lane::Journal | Lane::Bulk).then(Writes::new);
        let take_lock = || match self.in_schema(|schema| std::mem::replace(&mut schema.is_locked, true)) {
            Ok(true) => (Instant::now() > deadline).then(|| Err(unavailable("the lock is held"))),
            outcome => Some(outcome.map(drop)),
        };
        writes.iter().try_for_each(|_| simulated::wait_for(take_lock))?;
        let (connection, replayed) = self.in_schema(|schema| (schema.connect(), schema.log.len()))?;
        if writes.is_some() {
            run(&connection, "BEGIN", &[], &mut |_| Ok(()))?;
        }
        Ok(Box::new(Open { link: self, lane, connection: Some(connection), replayed, failovers, writes }))
    }

    fn reclaim(&self, _: bool) -> Result<()> {
        Ok(())
    }
}

struct Open<'a> {
    link: &'a Link,
    lane: Lane,
    connection: Option<Connection>,
    replayed: usize,
    failovers: u64,
    /// `None` unless it holds the lock.
    writes: Option<Writes>,
}

impl Transaction for Open<'_> {
    fn query(&mut self, sql: &str, params: &[Param], visit: &mut dyn FnMut(&dyn Row) -> Result<()>) -> Result<()> {
        self.link.travel(self.failovers)?;
        self.link.in_schema(|_| ())?;
        if self.link.world.planted == Planted::WritesDuringMoves
            && sql.ends_with("FROM moves")
            && sql.starts_with("SELECT")
        {
            return run(self.connection.as_ref().unwrap(), &format!("{sql} WHERE is_done = 1"), params, visit);
        }
        self.link.world.watch(sql, params);
        run(self.connection.as_ref().unwrap(), sql, params, visit)?;
        if !sql.starts_with("SELECT") {
            let writes = self.writes.as_mut().expect("only a transaction with the lock writes");
            writes.push((sql.into(), params.iter().map(OwnedParam::new).collect()));
        }
        Ok(())
    }

    fn execute(&mut self, sql: &str, params: &[Param]) -> Result<()> {
        self.query(sql, params, &mut |_| Ok(()))
    }

    fn commit(mut self: Box<Self>) -> Result<()> {
        let (link, failovers, world) = (self.link, self.failovers, &self.link.world);
        link.travel(failovers)?;
        if world.planted == Planted::UnwrittenCommits && self.lane == Lane::Journal && world.one_in(20) {
            return Ok(());
        }
        let writes = self.writes.replace(Writes::new()).unwrap_or_default();
        link.in_schema(|schema| schema.log.push(writes.into()))?;
        run(self.connection.as_ref().unwrap(), "COMMIT", &[], &mut |_| Ok(()))?;
        self.replayed += 1;
        drop(self);
        if world.one_in(60) {
            world.note("lost reply");
            return Err(unavailable("the reply is lost"));
        }
        link.travel(failovers)
    }
}

impl Drop for Open<'_> {
    fn drop(&mut self) {
        let connection = self.connection.take().unwrap();
        if !connection.is_autocommit() {
            connection.execute_batch("ROLLBACK").unwrap();
        }
        let _ = self.link.in_schema(|schema| {
            schema.is_locked &= self.writes.is_none();
            schema.idle.push((connection, self.replayed));
        });
    }
}
