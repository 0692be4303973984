//! Seeded commands on a few keys. Their arguments favour the edges, and now and then one is wrong.

use fastrand::Rng;

pub type Words = Vec<Vec<u8>>;

const KEYS: [&str; 7] = ["a", "b", "c", "sign:7", "", "k\0\r\n", "键"];
const ODD_WORDS: [&str; 14] = [
    "",
    "x",
    "-1",
    "-0",
    "+1",
    "01",
    "1.5",
    "#",
    "4294967296",
    "9223372036854775807",
    "-9223372036854775808",
    "9223372036854775808",
    "BIT",
    "nx",
];

/// Below this, Redis's own arithmetic overflows, and `OVERFLOW SAT SET` gives a signed field its largest value. The port
/// gives the smallest.
pub fn least_value_to_set(is_signed: bool, width: i64) -> i64 {
    if is_signed && width < 64 { i64::MIN + (1 << (width - 1)) } else { i64::MIN }
}

pub struct Commands(pub Rng);

impl Commands {
    fn pick(&mut self, choices: &str) -> String {
        self.0.choice(Vec::from_iter(choices.split(' '))).unwrap().into()
    }

    fn one_in(&mut self, times: u32) -> bool {
        self.0.u32(..times) == 0
    }

    /// Mostly in the first bytes, and else where a container or a tile ends.
    fn offset(&mut self) -> i64 {
        match self.0.u8(..40) {
            0 => (1 << 16) + self.0.i64(-70..70),
            1 => (1 << 20) + self.0.i64(-70..70),
            _ => self.0.i64(0..100),
        }
    }

    fn index(&mut self) -> i64 {
        match self.0.u8(..8) {
            0 => self.offset(),
            1 => -self.offset(),
            2 => self.offset() / 8,
            _ => self.0.i64(-14..14),
        }
    }

    fn value(&mut self) -> Vec<u8> {
        // A long one is too costly for the writer, and takes another way.
        let length = if self.one_in(40) { self.0.usize(30_000..50_000) } else { self.0.usize(..7) };
        let byte = [Some(0), Some(255), None, None][self.0.usize(..4)];
        let mut bytes = Vec::from_iter((0..length).map(|_| byte.unwrap_or_else(|| self.0.u8(..))));
        bytes.extend(self.one_in(4).then_some(0));
        bytes
    }

    /// Long past or far ahead, so that no reply depends on when the command runs.
    fn time(&mut self, is_absolute: bool, is_millis: bool) -> i64 {
        let seconds = match (self.0.u8(..6), is_absolute) {
            (0, _) => return self.0.i64(-2..=i64::from(is_absolute)),
            (_, true) => 20_000_000_000 + self.0.i64(0..3),
            (_, false) => self.0.i64(1..10_000_000) * 1_000,
        };
        if is_millis { seconds * 1_000 } else { seconds }
    }

    fn field(&mut self) -> String {
        let is_signed = self.0.bool();
        let width = self.0.choice([1, 2, 7, 8, 9, 16, 31, 32, 33, 62, 63, 63 + i64::from(is_signed)]).unwrap();
        let offset = match self.0.u8(..4) {
            0 => format!("#{}", self.0.u8(..4)),
            1 => (self.0.i64(8..14) * 8 - width).to_string(),
            _ => self.offset().to_string(),
        };
        let edge = (1_i64 << (width - 1).min(62)).wrapping_mul(self.0.i64(-2..=2)).wrapping_add(self.0.i64(-1..=1));
        let values = [edge, edge, self.0.i64(-5..5), self.0.i64(..) / 2];
        let (kind, value) = (if is_signed { 'i' } else { 'u' }, self.0.choice(values).unwrap());
        match self.pick("GET GET SET INCRBY OVERFLOW").as_str() {
            "GET" => format!("GET {kind}{width} {offset}"),
            "OVERFLOW" => format!("OVERFLOW {}", self.pick("WRAP sat SAT FAIL fail")),
            "SET" => format!("SET {kind}{width} {offset} {}", value.max(least_value_to_set(is_signed, width))),
            _ => format!("INCRBY {kind}{width} {offset} {value}"),
        }
    }

    fn several(&mut self, most: usize, mut make: impl FnMut(&mut Commands) -> String) -> String {
        Vec::from_iter((0..self.0.usize(..=most)).map(|_| make(self))).join(" ")
    }

    fn set_option(&mut self) -> String {
        match self.pick("NX XX GET get KEEPTTL EX PX EXAT PXAT").as_str() {
            unit @ ("EX" | "PX" | "EXAT" | "PXAT") => {
                format!("{unit} {}", self.time(unit.ends_with("AT"), unit.starts_with('P')))
            }
            option => option.into(),
        }
    }

    fn range(&mut self) -> String {
        let words = [self.index().to_string(), self.index().to_string(), self.pick("BIT bit BYTE")];
        words[..self.0.choice([0, 1, 2, 2, 3, 3, 3]).unwrap()].join(" ")
    }

    /// `KEY` and `VALUE` stand for bytes that are chosen later.
    fn template(&mut self) -> String {
        let keys = self.several(3, |_| "KEY".into());
        match self.0.u8(..39) {
            0..=3 => format!("SETBIT KEY {} {}", self.offset(), self.pick("0 1 1")),
            4 => format!("getbit KEY {}", self.offset()),
            5..=7 => format!("BITCOUNT KEY {}", self.range()),
            8..=10 => format!("BITPOS KEY {} {}", self.pick("0 1"), self.range()),
            11..=14 => format!("{} KEY {}", self.pick("BITFIELD bitfield BITFIELD_RO"), self.several(4, Self::field)),
            15..=17 => format!("BITOP {} KEY KEY {keys}", self.pick("AND OR xor NOT DIFF DIFF1 ANDOR ONE")),
            18 => format!("{} KEY {keys}", self.pick("MGET MGET EXISTS DEL UNLINK")),
            19..=21 => format!("{} KEY", self.pick("GET GET STRLEN TYPE TTL PTTL PERSIST")),
            22..=23 => format!("SET KEY VALUE {}", self.several(2, Self::set_option)),
            24 if self.0.bool() => format!("SETEX KEY {} VALUE", self.time(false, false)),
            24 => format!("PSETEX KEY {} VALUE", self.time(false, true)),
            25..=26 => format!("GETRANGE KEY {} {}", self.index(), self.index()),
            27 => format!("SETRANGE KEY {} VALUE", self.offset() / 8),
            28 => "APPEND KEY VALUE".into(),
            29..=30 => {
                let name = self.pick("EXPIRE PEXPIRE EXPIREAT PEXPIREAT");
                let time = self.time(name.ends_with("AT"), name.starts_with('P'));
                format!("{name} KEY {time} {}", self.several(2, |commands| commands.pick("NX XX GT lt")))
            }
            31..=32 => format!("{} KEY KEY", self.pick("RENAME RENAMENX")),
            33 => format!(
                "COPY KEY KEY {}",
                self.several(2, |commands| commands.pick("REPLACE replace DB_0").replace('_', " "))
            ),
            34 => format!("{} KEY VALUE", self.pick("SETNX GETSET")),
            35 => format!("{} KEY VALUE {}", self.pick("MSET MSETNX"), self.several(2, |_| "KEY VALUE".into())),
            36 => format!("{} KEY", self.pick("GETDEL EXPIRETIME PEXPIRETIME")),
            37 => {
                format!("GETEX KEY {}", self.several(2, |commands| commands.set_option().replace("KEEPTTL", "PERSIST")))
            }
            _ => {
                let glob = self.pick(r"* ? [a-b] [^a] s*7 *\0* [ ??? a*");
                match self.pick("KEYS SCAN DBSIZE PING ECHO FLUSHDB FLUSHALL ROLE").as_str() {
                    "KEYS" => format!("KEYS {glob}"),
                    "SCAN" => format!("SCAN 0 COUNT 1000 MATCH {glob} TYPE {}", self.pick("string STRING hash")),
                    "ECHO" => "ECHO VALUE".into(),
                    name => name.into(),
                }
            }
        }
    }

    pub fn command(&mut self) -> Words {
        let template = self.template();
        let mut words = Vec::from_iter(template.split_whitespace().map(|word| match word {
            "KEY" => self.0.choice(KEYS).unwrap().into(),
            "VALUE" => self.value(),
            _ => word.as_bytes().to_vec(),
        }));
        // Another cursor would name other keys in each server, and a huge number is a known difference in these.
        let is_sensitive = ["EX", "PX", "SAT", "sat"].iter().any(|word| template.contains(word));
        if words.len() > 1 && self.one_in(12) && !template.starts_with("SCAN") {
            let (place, odd_word) = (self.0.usize(1..words.len()), self.0.choice(ODD_WORDS).unwrap());
            match self.0.u8(..4) {
                0 => _ = words.pop(),
                1 => words.push(odd_word.into()),
                _ if is_sensitive && odd_word.len() > 12 => {}
                _ => words[place] = odd_word.into(),
            }
        }
        words
    }

    /// One command, a pipeline or a transaction.
    pub fn round(&mut self) -> Vec<Words> {
        let count = if self.one_in(3) { 1 } else { self.0.usize(..16) };
        let mut commands = Vec::from_iter((0..count).map(|_| self.command()));
        if self.one_in(3) {
            commands.insert(self.0.usize(..=count / 4), vec!["MULTI".into()]);
            commands.push(vec![if self.one_in(10) { "DISCARD" } else { "EXEC" }.into()]);
        }
        commands
    }
}
