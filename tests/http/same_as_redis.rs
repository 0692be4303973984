//! The same seeded bit commands, sent to daybit and to a real Redis.

use fastrand::Rng;

use crate::{prelude::*, redis::Redis};

const NOW: &str = "2025-03-12T10:00:00Z";
const LAST: u64 = u32::MAX as u64;

struct Both {
    app: TestApp,
    redis: Redis,
    rng: Rng,
    /// Offsets are drawn from around these.
    spots: &'static [u64],
    /// The last bit of Redis's strings.
    end: u64,
}

impl Both {
    /// A Redis string has a length and a bitmap has none, so each string is first grown to `end`.
    fn new(keys: &[&str], spots: &'static [u64], end: u64) -> Both {
        let mut both = Both { app: TestApp::at(NOW), redis: Redis::start(), rng: Rng::with_seed(end), spots, end };
        keys.iter().for_each(|key| both.set_bit(key, end, false));
        both
    }

    fn offset(&mut self) -> u64 {
        (self.rng.choice(self.spots).unwrap() + self.rng.u64(..160)).saturating_sub(80).min(self.end)
    }

    fn set_bit(&mut self, key: &str, offset: u64, value: bool) {
        let previous: bool = self.redis.run(&format!("SETBIT {key} {offset} {}", u8::from(value)));
        let path = format!("/v1/bitmaps/{key}/users/{offset}");
        self.app.send(if value { "PUT" } else { "DELETE" }, &path, "").has(json!({"previous": previous}));
    }

    /// One operation, as Redis's words and as JSON.
    fn field(&mut self) -> (String, Value) {
        let (sign, widest) = self.rng.choice([('i', 64), ('u', 63)]).unwrap();
        let any_width = self.rng.u64(1..=widest);
        let width = self.rng.choice([1, 8, widest - 1, widest, any_width, any_width]).unwrap();
        let (kind, offset) = (format!("{sign}{width}"), self.offset().min(self.end + 1 - width));
        let (op, overflow) = (self.rng.choice(["get", "set", "incrby"]), self.rng.choice(["wrap", "sat", "fail"]));
        let (op, overflow) = (op.unwrap(), overflow.unwrap());
        if op == "get" {
            return (format!("GET {kind} {offset}"), json!({"op": op, "type": kind, "offset": offset}));
        }
        let (edge, near, any) = (1i64 << (width - 1), self.rng.i64(-2..=2), self.rng.i64(..));
        let edges = [0, edge, edge.wrapping_neg(), edge.wrapping_mul(2), i64::MIN, any, any >> (64 - width)];
        let mut value = self.rng.choice(edges).unwrap().wrapping_add(near);
        // There Redis's own arithmetic overflows, and it saturates to the highest value instead of the lowest.
        if (op, overflow, sign) == ("set", "sat", 'i') && width < 64 {
            value = value.max(i64::MIN + edge);
        }
        let operation = json!({"op": op, "type": kind, "offset": offset, "value": value, "overflow": overflow});
        (format!("OVERFLOW {overflow} {op} {kind} {offset} {value}"), operation)
    }

    fn step(&mut self, key: &str) {
        let (from, reach) = (self.offset(), self.rng.choice([0, 7, 100, 70_000, 1_100_000]).unwrap());
        let (to, bit, path) = ((from + reach).min(self.end), self.rng.bool(), format!("/v1/bitmaps/{key}"));
        match self.rng.u32(..8) {
            0 => self.set_bit(key, from, bit),
            1 => {
                let value: bool = self.redis.run(&format!("GETBIT {key} {from}"));
                self.app.get(&format!("{path}/users/{from}")).has(json!({"value": value}));
            }
            2 => {
                let count: u64 = self.redis.run(&format!("BITCOUNT {key} {from} {to} BIT"));
                self.app.get(&format!("{path}?from={from}&to={to}")).has(json!({"count": count}));
            }
            3 => {
                let bit = u8::from(bit);
                let found: i64 = self.redis.run(&format!("BITPOS {key} {bit} {from} {to} BIT"));
                let reply = self.app.get(&format!("{path}/position?bit={bit}&from={from}&to={to}"));
                reply.has(json!({"position": u64::try_from(found).ok()}));
            }
            _ => {
                let (words, operations): (Vec<_>, Vec<_>) = (0..self.rng.u32(1..9)).map(|_| self.field()).unzip();
                let command = format!("BITFIELD {key} {}", words.join(" "));
                let results: Vec<Option<i64>> = self.redis.run(&command);
                let reply = self.app.post(&format!("{path}/fields"), json!({"operations": operations})).json();
                assert_eq!(reply["results"], json!(results), "{command}");
            }
        }
    }

    fn assert_same_bytes(&mut self, key: &str) {
        let mut bytes: Vec<u8> = self.redis.run(&format!("GET {key}"));
        bytes.truncate(bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1));
        assert!(self.app.get(&format!("/v1/bitmaps/{key}/raw")).bytes() == bytes, "the bytes of {key} differ");
    }
}

#[test]
#[ignore = "needs redis-server"]
fn bit_commands_and_bitop_give_redis_s_replies_and_bytes() {
    let keys = ["a", "b", "c"];
    let mut both = Both::new(&keys, &[0, 65_536, 1 << 20], (1 << 20) + 1_023);
    keys.iter().cycle().take(1_500).for_each(|key| both.step(key));
    keys.iter().for_each(|key| both.assert_same_bytes(key));

    let inputs = keys.map(|key| json!({"bitmap": key}));
    let not = json!({"minus": [{"range": {"from": 0, "to": both.end}}, inputs[0]]});
    let operations = ["and", "or", "xor"].map(|operator| (format!("{operator} out a b c"), json!({operator: inputs})));
    for (words, set) in operations.into_iter().chain([("not out a".into(), not)]) {
        both.redis.run::<u64>(&format!("BITOP {words}"));
        let count: u64 = both.redis.run("BITCOUNT out");
        both.app.put("/v1/bitmaps/out", json!({"set": set})).has(json!({"count": count}));
        both.assert_same_bytes("out");
        (0..100).for_each(|_| both.step("out"));
    }
}

#[test]
#[ignore = "needs redis-server"]
fn the_last_offsets_give_redis_s_replies() {
    let mut both = Both::new(&["far"], &[1 << 31, LAST], LAST);
    both.set_bit("far", LAST, true);
    (0..600).for_each(|_| both.step("far"));
    let count: u64 = both.redis.run("BITCOUNT far");
    both.app.get("/v1/bitmaps/far").has(json!({"count": count}));
}
