//! One connection's bytes: it reads requests for as long as there is memory for their replies, and sends those.

use std::{io, pin::pin, time::Duration};

use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};
use tokio_util::sync::CancellationToken;

use super::{Port, buffer_budget::BufferBudget, parser::Parser, reply::Reply, session::Session};
use crate::{ledger::access::addresses::AddressRange, limits, listen};

const READ_BYTES: usize = 32 << 10;
/// A pool's connections idle for ever, so only the system can tell when their machine has gone.
const KEEPALIVE: Duration = Duration::from_secs(300);

/// Redis's protected mode turns a connection away with the same word.
const ANOTHER_ACCOUNT: &str = "-DENIED with no key set, the service answers only programs of its own account: set \
                               --admin-key, or --no-auth to let everybody in\r\n";

struct Connection {
    port: &'static Port,
    parser: Parser,
    session: Session,
    request_budget: BufferBudget,
    reply_budget: BufferBudget,
}

pub async fn serve(mut stream: TcpStream, port: &'static Port, id: u64, stop: CancellationToken) {
    if port.keys.keeps_out(&stream) {
        let _ = stream.write_all(ANOTHER_ACCOUNT.as_bytes()).await;
        return listen::close(stream, &stop).await;
    }
    let _ = socket2::SockRef::from(&stream).set_tcp_keepalive(&socket2::TcpKeepalive::new().with_time(KEEPALIVE));
    let (parser, request_budget, reply_budget) = Default::default();
    let peer = stream.peer_addr().ok().map(|peer| peer.ip());
    let session = Session::new(port, id, peer.filter(|peer| !AddressRange::any_holds(&port.proxies, *peer)));
    let mut connection = Connection { port, parser, session, request_budget, reply_budget };
    if connection.exchange(&mut stream, &stop).await.is_ok() {
        drop(connection);
        listen::close(stream, &stop).await;
    }
}

impl Connection {
    /// Ends once no more is to be read, and every reply has been sent.
    async fn exchange(&mut self, stream: &mut TcpStream, stop: &CancellationToken) -> io::Result<()> {
        let (mut reader, mut writer) = stream.split();
        let (mut stopped, mut auth_deadline) =
            (pin!(stop.cancelled()), pin!(tokio::time::sleep(self.port.auth_timeout)));
        let (mut input, reply_timeout) = (Vec::with_capacity(READ_BYTES), self.port.reply_timeout);
        loop {
            // Many clients send a whole pipeline before they read anything, so reading goes on while replies wait.
            let queued_bytes = self.session.output.queued_bytes();
            let fits = queued_bytes <= limits::UNREAD_REPLY_BYTES
                && self.reply_budget.resize(&self.session.memory, queued_bytes);
            self.reply_budget.mark_allocated();
            let (is_open, is_authenticated) = (!self.session.is_closing, self.session.is_authenticated());
            let unsent = self.session.output.unsent();
            if unsent.is_empty() && !is_open {
                return Ok(());
            }
            // It begins anew with each step, so a client that is still sending its pipeline never runs into it.
            let stalled = async move { tokio::time::sleep(reply_timeout).await };
            tokio::select! {
                biased;
                sent = writer.write(unsent), if !unsent.is_empty() => self.session.output.mark_sent(sent?),
                () = &mut stopped, if is_open => self.session.is_closing = true,
                () = &mut auth_deadline, if !is_authenticated => return Err(io::ErrorKind::TimedOut.into()),
                read = reader.read_buf(&mut input), if is_open && (fits || unsent.is_empty()) => {
                    self.session.is_closing = read? == 0;
                    self.answer(&input).await;
                    input.clear();
                }
                () = stalled, if !unsent.is_empty() => return Err(io::ErrorKind::TimedOut.into()),
            }
        }
    }

    /// Runs the requests that these bytes complete.
    async fn answer(&mut self, mut input: &[u8]) {
        let renewed = self.session.enter().await;
        while !self.session.is_closing {
            let mut reserve = |bytes| self.request_budget.take(&self.session.memory, bytes);
            match self.parser.next(&mut input, self.session.is_authenticated(), &mut reserve) {
                Ok(None) => break,
                Ok(Some(request)) => {
                    self.request_budget.mark_allocated();
                    match &renewed {
                        Ok(()) => self.session.accept(request).await,
                        Err(error) => self.session.refuse(error.clone().into()).await,
                    }
                }
                Err(why) => {
                    self.session.reply(Reply::error(format!("Protocol error: {why}"))).await;
                    self.session.is_closing = true;
                }
            }
        }
        self.session.run_waiting().await;
        self.session.leave();
        self.request_budget.resize(&self.session.memory, self.parser.reserved_bytes + self.session.transaction_bytes());
    }
}
