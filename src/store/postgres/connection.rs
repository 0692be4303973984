//! One connection, driven by whichever thread is using it, with a deadline on every wait.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::runtime::{Builder, Runtime};
use tokio_postgres::{AsyncMessage, Client, Config, error::Severity};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::error::RequestError;
use crate::store::{Result, StoreError};

/// The time allowed for TLS and authentication, which `connect_timeout` does not cover.
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(5);

/// Waits for `work` until `deadline`. After a timeout the caller drops the connection and never cancels the statement,
/// because a cancelled `COMMIT` that was waiting for a standby would become visible without having reached it.
pub async fn with_deadline<T>(
    deadline: Duration,
    work: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
) -> std::result::Result<T, RequestError> {
    let timed_out = |_| StoreError::Unavailable(format!("no answer in {} seconds", deadline.as_secs()));
    Ok(tokio::time::timeout(deadline, work).await.map_err(timed_out)??)
}

/// Each connection has a runtime of its own, which spares every round trip two hops between threads.
struct OwnRuntime(Option<Runtime>);

impl Drop for OwnRuntime {
    fn drop(&mut self) {
        // A plain drop would wait for a name lookup that hangs, and is not allowed on an async thread.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl OwnRuntime {
    fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("it is taken only on drop").block_on(work)
    }
}

pub struct Connection {
    pub client: Client,
    warned: Arc<AtomicBool>,
    runtime: OwnRuntime,
}

impl Connection {
    pub fn connect(host: &Config, tls: &MakeRustlsConnect) -> Result<Connection> {
        let deadline = host.get_connect_timeout().copied().unwrap_or_default().saturating_add(HANDSHAKE_DEADLINE);
        let runtime = Builder::new_current_thread().enable_all().build();
        let runtime = OwnRuntime(Some(runtime.map_err(|error| StoreError::Unavailable(error.to_string()))?));
        let warned = Arc::new(AtomicBool::new(false));
        let client = runtime.block_on(async {
            let (client, mut socket) = with_deadline(deadline, host.connect(tls.clone())).await?;
            let warned = warned.clone();
            tokio::spawn(async move {
                while let Some(Ok(message)) = std::future::poll_fn(|context| socket.poll_message(context)).await {
                    if let AsyncMessage::Notice(notice) = message
                        && notice.parsed_severity() == Some(Severity::Warning)
                    {
                        tracing::warn!(warning = notice.message(), "PostgreSQL warns");
                        warned.store(true, Relaxed);
                    }
                }
            });
            Ok::<_, StoreError>(client)
        })?;
        Ok(Connection { client, warned, runtime })
    }

    /// Runs `work` on the calling thread. The connection sends and receives only during such a call.
    pub fn block_on<T>(&self, work: impl Future<Output = T>) -> T {
        self.runtime.block_on(work)
    }

    /// Gives the connection a moment to notice that its other end has gone.
    pub fn is_closed(&self) -> bool {
        self.block_on(async { tokio::time::sleep(Duration::from_millis(2)).await });
        self.client.is_closed()
    }

    /// True if the server has sent a warning since the last call.
    pub fn take_warning(&self) -> bool {
        self.warned.swap(false, Relaxed)
    }
}
