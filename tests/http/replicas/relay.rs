//! A TCP proxy in front of PostgreSQL, which breaks a commit when asked to, or falls silent.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use memchr::memmem::find;
use parking_lot::Mutex;
use tokio::{
    io::{self, AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream},
    runtime::{Builder, Runtime},
};

use crate::app::eventually;

/// What becomes of a batch and its `COMMIT`, which travel together.
#[derive(Clone, Copy)]
pub enum Cut {
    /// The server gets the batch, and the connection closes.
    BeforeCommit,
    /// The server gets both, and the replica no answer.
    AfterCommit,
    /// The server gets the start of the batch, and is never told that the replica has gone.
    HalfOpen,
}

#[derive(Default)]
struct Orders {
    cut: Mutex<Option<Cut>>,
    is_silent: AtomicBool,
}

pub struct Relay {
    pub port: u16,
    orders: Arc<Orders>,
    _runtime: Runtime,
}

impl Relay {
    pub fn to(server_port: u16) -> Relay {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
        let (port, orders) = (listener.local_addr().unwrap().port(), Arc::<Orders>::default());
        let shared = orders.clone();
        runtime.spawn(async move {
            while let Ok((replica, _)) = listener.accept().await {
                tokio::spawn(carry(replica, server_port, shared.clone()));
            }
        });
        Relay { port, orders, _runtime: runtime }
    }

    /// Breaks the next commit of a batch.
    pub fn cut(&self, cut: Cut) {
        *self.orders.cut.lock() = Some(cut);
    }

    pub fn await_cut(&self) {
        eventually("a commit to cut", || self.orders.cut.lock().is_none().then_some(()));
    }

    /// While silent it accepts connections and passes nothing on, like a server that hangs.
    pub fn set_silent(&self, is_silent: bool) {
        self.orders.is_silent.store(is_silent, Relaxed);
    }
}

async fn carry(mut replica: TcpStream, server_port: u16, orders: Arc<Orders>) -> io::Result<()> {
    let mut server = TcpStream::connect(("127.0.0.1", server_port)).await?;
    replica.set_nodelay(true)?;
    server.set_nodelay(true)?;
    let (mut request, mut answer) = (vec![0; 1 << 16], vec![0; 1 << 16]);
    loop {
        let sent = tokio::select! {
            count = replica.read(&mut request) => &request[..count?],
            count = server.read(&mut answer) => match count? {
                0 => return Ok(()),
                count => {
                    replica.write_all(&answer[..count]).await?;
                    continue;
                }
            },
        };
        if sent.is_empty() {
            return Ok(());
        }
        if let (Some(insert), Some(commit)) = (find(sent, b"INSERT INTO journal (seq"), find(sent, b"COMMIT\0")) {
            let cut = orders.cut.lock().take();
            if let Some(cut) = cut {
                drop(replica);
                return finish(server, cut, sent, insert, commit).await;
            }
        }
        if !orders.is_silent.load(Relaxed) {
            server.write_all(sent).await?;
        }
    }
}

/// `insert` and `commit` are where those statements begin in `sent`.
async fn finish(mut server: TcpStream, cut: Cut, sent: &[u8], insert: usize, commit: usize) -> io::Result<()> {
    let passed = match cut {
        Cut::BeforeCommit => commit,
        Cut::AfterCommit => sent.len(),
        // To the end of the Parse message, whose length and empty name come before its text.
        Cut::HalfOpen => insert - 5 + u32::from_be_bytes(sent[insert - 5..insert - 1].try_into().unwrap()) as usize,
    };
    server.write_all(&sent[..passed]).await?;
    if !matches!(cut, Cut::HalfOpen) {
        server.shutdown().await?;
    }
    io::copy(&mut server, &mut io::sink()).await.map(drop)
}
