//! Reads a live Redis, in steps that are each too small to hold it up.

use std::{collections::HashSet, path::PathBuf, time::Duration};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use redis::{Connection, RedisResult, TlsCertificates};

use crate::ledger::keys::glob;

const SCAN_COUNT: usize = 1_000;
/// This much of every key is read in one pipeline. It is enough for the 367 bits of a whole year.
const HEAD_BYTES: u64 = 64;
const PIECE_BYTES: u64 = 1 << 20;
const TIMEOUT: Duration = Duration::from_secs(30);

#[derive(Args)]
pub struct RedisAddress {
    /// redis://USER:PASSWORD@HOST:PORT/DB, or rediss:// for TLS. The variable keeps it out of the list of processes
    #[arg(env = "DAYBIT_REDIS_URL", hide_env_values = true)]
    redis_url: String,
    /// Trust the certificate authorities in this PEM file, instead of the system's
    #[arg(long, value_name = "FILE")]
    redis_ca_file: Option<PathBuf>,
}

impl RedisAddress {
    /// No error quotes the URL, since it may hold a password.
    pub fn connect(&self) -> Result<Source> {
        let url = self.redis_url.as_str();
        // The URL parser would take the start of such a password for the host and port.
        let login = url.split_once("://").and_then(|(_, rest)| rest.rsplit_once('@')).map_or("", |(login, _)| login);
        ensure!(!login.contains(['/', '?', '#']), "in the Redis URL's password, write / as %2F, ? as %3F and # as %23");
        let mut client = redis::Client::open(url).context("the Redis URL is not redis://USER:PASSWORD@HOST:PORT/DB")?;
        if let Some(path) = &self.redis_ca_file {
            let root_cert = Some(std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?);
            client = redis::Client::build_with_tls(url, TlsCertificates { client_tls: None, root_cert })
                .context("cannot use --redis-ca-file")?;
        }
        let open = || -> RedisResult<Connection> {
            let connection = client.get_connection_with_timeout(TIMEOUT)?;
            connection.set_read_timeout(Some(TIMEOUT))?;
            connection.set_write_timeout(Some(TIMEOUT))?;
            Ok(connection)
        };
        let info = client.get_connection_info();
        let connection = open().map_err(|error| {
            let mut why = error.to_string();
            // A server that does not know a command repeats its arguments.
            if let Some(password) = info.redis_settings().password().filter(|password| !password.is_empty()) {
                why = why.replace(password, "***");
            }
            anyhow!("cannot connect to Redis at {}: {why}", info.addr())
        })?;
        Ok(Source { connection, cursor: Some(0), seen: HashSet::new() })
    }
}

/// A range of a string, with Redis's own count of its bits.
pub struct Piece {
    bytes: Vec<u8>,
    /// The lower of BITCOUNT before and after the read, since the application may write in between.
    bit_count: u64,
    /// The length of the whole string, and not of this piece.
    pub length_bytes: u64,
}

impl Piece {
    /// For the first piece of a string. Redis keeps a HyperLogLog as a string with a header of 16 bytes: `HYLL`, then
    /// 0 or 1 for its encoding, three zeros, and a cached count.
    pub fn starts_a_hyperloglog(&self) -> bool {
        self.length_bytes >= 16 && matches!(self.bytes[..], [b'H', b'Y', b'L', b'L', 0 | 1, 0, 0, 0, ..])
    }
}

/// How many bits of a string are set: as Redis counted them, and as they arrived.
#[derive(Clone, Copy, Default)]
pub struct BitCounts {
    pub by_redis: u64,
    pub read: u64,
}

pub struct Source {
    connection: Connection,
    /// Where SCAN goes on, or `None` once it has ended.
    cursor: Option<u64>,
    /// The keys that were returned, since SCAN may repeat one. They are kept as hashes, which take less room.
    seen: HashSet<u128>,
}

impl Source {
    /// Also false if this Redis user is not allowed to run INFO.
    pub fn is_cluster_node(&mut self) -> bool {
        let info: RedisResult<String> = redis::cmd("INFO").arg("cluster").query(&mut self.connection);
        info.is_ok_and(|info| info.contains("cluster_enabled:1"))
    }

    /// Some keys that match either glob and that no earlier call gave, or `None` at the end. The second glob must be
    /// the first behind a prefix.
    pub fn scan(&mut self, globs: &[Vec<u8>; 2]) -> Result<Option<Vec<Vec<u8>>>> {
        let Some(cursor) = self.cursor else { return Ok(None) };
        let mut scan = redis::cmd("SCAN");
        // SCAN walks all of Redis's keys whatever its glob, so one walk with a wider glob takes half as long as two.
        scan.arg(cursor).arg("MATCH").arg([b"*", &globs[0][..]].concat()).arg("COUNT").arg(SCAN_COUNT);
        let (next, mut keys): (u64, Vec<Vec<u8>>) = scan.query(&mut self.connection).context("SCAN failed in Redis")?;
        self.cursor = (next != 0).then_some(next);
        keys.retain(|key| globs.iter().any(|glob| glob::matches(glob, key)));
        keys.retain(|key| self.seen.insert(xxhash_rust::xxh3::xxh3_128(key)));
        Ok(Some(keys))
    }

    /// An estimate, from 0 to 1, of how far the scan is.
    /// Redis walks its table in the order of the cursor's reversed bits.
    pub fn share_scanned(&self) -> f64 {
        self.cursor.map_or(1.0, |cursor| cursor.reverse_bits() as f64 / u64::MAX as f64)
    }

    /// The same range of each key, in one round trip. `None` for a key that is not a string.
    fn pieces(&mut self, keys: &[&[u8]], start_byte: u64, size_bytes: u64) -> Result<Vec<Option<Piece>>> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let mut pipeline = redis::pipe();
        for key in keys {
            for command in ["BITCOUNT", "GETRANGE", "BITCOUNT"] {
                pipeline.cmd(command).arg(key).arg(start_byte).arg(start_byte + size_bytes - 1);
            }
            pipeline.cmd("STRLEN").arg(key);
        }
        let replies: Vec<redis::Value> =
            pipeline.ignore_errors().query(&mut self.connection).context("cannot read from Redis")?;
        let piece = |replies: &[redis::Value]| -> RedisResult<Piece> {
            let replies = redis::Value::Array(replies.to_vec()).extract_error()?;
            let (before, bytes, after, length_bytes): (u64, _, u64, _) = redis::from_redis_value(replies)?;
            Ok(Piece { bytes, bit_count: before.min(after), length_bytes })
        };
        let of_key = |(key, replies): (&&[u8], _)| match piece(replies) {
            Err(error) if error.code() == Some("WRONGTYPE") => Ok(None),
            piece => piece.map(Some).with_context(|| format!("cannot read {} from Redis", quoted(key))),
        };
        keys.iter().zip(replies.chunks(4)).map(of_key).collect()
    }

    /// The start of each key. `None` for one that is not a string.
    pub fn heads(&mut self, keys: &[&[u8]]) -> Result<Vec<Option<Piece>>> {
        self.pieces(keys, 0, HEAD_BYTES)
    }

    /// Hands `head` and the rest of its string to `take`, each piece with the place of its first byte.
    /// A string that vanishes meanwhile ends there.
    pub fn read(&mut self, key: &[u8], head: Piece, mut take: impl FnMut(u64, &[u8])) -> Result<BitCounts> {
        let (mut counted, mut start_byte, mut next) = (BitCounts::default(), 0, Some(head));
        while let Some(Piece { bytes, bit_count, length_bytes }) = next.take() {
            take(start_byte, &bytes);
            counted.by_redis += bit_count;
            counted.read += bytes.iter().map(|byte| u64::from(byte.count_ones())).sum::<u64>();
            start_byte += bytes.len() as u64;
            if !bytes.is_empty() && start_byte < length_bytes {
                next = self.pieces(&[key], start_byte, PIECE_BYTES)?.pop().flatten();
            }
        }
        Ok(counted)
    }
}

/// A key as text that is safe in a terminal.
pub fn quoted(key: &[u8]) -> String {
    str::from_utf8(key).map_or_else(|_| format!("\"{}\"", key.escape_ascii()), |text| format!("{text:?}"))
}
