//! A small client of Redis's protocol, which hides nothing of a reply and can send what no library would.

use std::{
    fmt,
    io::{self, BufRead, BufReader, Read, Write},
    net::TcpStream,
    time::Duration,
};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reply {
    Status(String),
    Error(String),
    Integer(i64),
    Bytes(Vec<u8>),
    /// With the byte that marks it, which differs between RESP2 and RESP3.
    Nil(u8),
    List(Vec<Reply>),
    /// Each name, and then its value.
    Map(Vec<Reply>),
    Text(String),
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let joined = |parts: &[Reply]| Vec::from_iter(parts.iter().map(Reply::to_string)).join(" ");
        match self {
            Reply::Status(text) | Reply::Error(text) | Reply::Text(text) => f.write_str(text),
            Reply::Integer(number) => write!(f, "{number}"),
            Reply::Bytes(bytes) => write!(f, "'{}'", bytes.escape_ascii()),
            Reply::Nil(_) => f.write_str("nil"),
            Reply::List(parts) => write!(f, "[{}]", joined(parts)),
            Reply::Map(parts) => write!(f, "{{{}}}", joined(parts)),
        }
    }
}

impl Reply {
    #[track_caller]
    pub fn list(self) -> Vec<Reply> {
        let Reply::List(parts) = self else { panic!("not a list: {self}") };
        parts
    }

    #[track_caller]
    pub fn bytes(self) -> Vec<u8> {
        let Reply::Bytes(bytes) = self else { panic!("not a string: {self}") };
        bytes
    }

    #[track_caller]
    pub fn text(self) -> String {
        String::from_utf8(self.bytes()).unwrap()
    }
}

pub fn frame(words: &[impl AsRef<[u8]>]) -> Vec<u8> {
    let mut bytes = format!("*{}\r\n", words.len()).into_bytes();
    for word in words.iter().map(AsRef::as_ref) {
        bytes.extend_from_slice(format!("${}\r\n", word.len()).as_bytes());
        bytes.extend_from_slice(word);
        bytes.extend_from_slice(b"\r\n");
    }
    bytes
}

/// The requests for commands whose words are separated by spaces.
pub fn frames(commands: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let framed = commands.into_iter().map(|command| frame(&Vec::from_iter(command.as_ref().split(' '))));
    Vec::from_iter(framed).concat()
}

pub struct Connection(pub BufReader<TcpStream>);

impl Connection {
    pub fn open(address: &str) -> Connection {
        let stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        stream.set_write_timeout(Some(Duration::from_secs(120))).unwrap();
        Connection(BufReader::new(stream))
    }

    pub fn try_send(&mut self, bytes: impl AsRef<[u8]>) -> io::Result<()> {
        self.0.get_mut().write_all(bytes.as_ref())
    }

    #[track_caller]
    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.try_send(bytes).unwrap();
    }

    pub fn line(&mut self) -> io::Result<String> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line)?;
        Ok(String::from_utf8_lossy(line.strip_suffix(b"\r\n").ok_or(io::ErrorKind::UnexpectedEof)?).into())
    }

    fn string(&mut self, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; length + 2];
        self.0.read_exact(&mut bytes)?;
        assert_eq!(bytes.split_off(length), b"\r\n");
        Ok(bytes)
    }

    /// Fails once the connection has ended.
    pub fn try_reply(&mut self) -> io::Result<Reply> {
        let line = self.line()?;
        let (kind, rest) = (line.as_bytes()[0], &line[1..]);
        let count = || rest.parse::<usize>().unwrap();
        Ok(match (kind, rest) {
            (b'+', _) => Reply::Status(rest.into()),
            (b'-', _) => Reply::Error(rest.into()),
            (b':', _) => Reply::Integer(rest.parse().unwrap()),
            (b'$' | b'*', "-1") | (b'_', "") => Reply::Nil(kind),
            (b'$', _) => Reply::Bytes(self.string(count())?),
            (b'=', _) => Reply::Text(String::from_utf8(self.string(count())?).unwrap()),
            (b'*', _) => Reply::List((0..count()).map(|_| self.try_reply()).collect::<Result<_, _>>()?),
            (b'%', _) => Reply::Map((0..2 * count()).map(|_| self.try_reply()).collect::<Result<_, _>>()?),
            _ => panic!("not a reply: {line}"),
        })
    }

    #[track_caller]
    pub fn reply(&mut self) -> Reply {
        self.try_reply().unwrap()
    }

    #[track_caller]
    pub fn run_bytes(&mut self, words: &[&[u8]]) -> Reply {
        self.send(frame(words));
        self.reply()
    }

    #[track_caller]
    pub fn run(&mut self, command: &str) -> Reply {
        self.send(frames([command]));
        self.reply()
    }

    /// Sends all commands before it reads a reply.
    #[track_caller]
    pub fn pipeline(&mut self, commands: impl IntoIterator<Item = String>) -> Vec<Reply> {
        let commands = Vec::from_iter(commands);
        self.send(frames(&commands));
        commands.iter().map(|_| self.reply()).collect()
    }

    /// Each line is `COMMAND => REPLY`, and they go as one pipeline. A reply that ends in `…` only has to start so.
    #[track_caller]
    pub fn expect(&mut self, dialogue: &str) {
        let steps = Vec::from_iter(dialogue.lines().map(|line| line.trim().split_once(" => ").unwrap()));
        let replies = self.pipeline(steps.iter().map(|(command, _)| command.to_string()));
        for ((command, wanted), reply) in steps.into_iter().zip(replies.iter().map(Reply::to_string)) {
            let fits = wanted.strip_suffix('…').map_or(reply == wanted, |start| reply.starts_with(start));
            assert!(fits, "{command:.200} answered {reply:.500}, not {wanted}");
        }
    }

    /// What comes until the server hangs up.
    #[track_caller]
    pub fn rest(self) -> String {
        io::read_to_string(self.0).unwrap()
    }

    /// The keys that a whole SCAN with these options gives, sorted.
    pub fn scan(&mut self, options: &str) -> Vec<String> {
        let (mut cursor, mut keys) = ("0".to_string(), Vec::new());
        loop {
            let [next, found] = self.run(&format!("SCAN {cursor} {options}")).list().try_into().unwrap();
            keys.extend(found.list().into_iter().map(Reply::text));
            cursor = next.text();
            if cursor == "0" {
                keys.sort();
                return keys;
            }
        }
    }
}
