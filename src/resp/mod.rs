//! The Redis port: Redis's protocol, RESP2 and RESP3, in front of the same engine as HTTP.
//!
//! `connection` reads bytes, `parser` cuts them into requests, and `commands/` turns those into typed commands. A
//! `session` runs them, and `output` writes the replies. What a command does to a key is in `ledger/keys/`.

mod buffer_budget;
mod commands;
mod connection;
mod info;
mod inline;
mod output;
mod parser;
mod port;
mod reply;
mod server;
mod session;
mod transaction;

pub use port::Port;
pub use server::serve;

/// The commands in a stream of bytes that arrives in these pieces, each as text. It ends at a protocol error.
#[cfg(any(fuzzing, test))]
pub fn read_commands<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> Vec<Result<String, String>> {
    let (mut parser, mut found) = (parser::Parser::default(), Vec::new());
    for mut piece in pieces {
        while let Some(request) = parser.next(&mut piece, true, &mut |bytes| bytes < 1 << 20).transpose() {
            let is_last = request.is_err();
            found.push(request.and_then(|request| {
                let command = commands::parse(request.arguments.ok_or("too large")?).1;
                command.map(|command| format!("{command:?}")).map_err(|error| format!("{error:?}"))
            }));
            if is_last {
                return found;
            }
        }
    }
    found
}
