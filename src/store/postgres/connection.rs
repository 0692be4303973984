//! One connection, driven by whichever thread is using it, with a deadline on every wait.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use tokio::runtime::{Builder, Runtime};
use tokio_postgres::{
    AsyncMessage, Client, Config,
    error::{Severity, SqlState},
};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::locks;
use crate::store::{Result, StoreError};

/// For TLS and authentication, which `connect_timeout` does not cover.
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(5);

impl From<tokio_postgres::Error> for StoreError {
    fn from(error: tokio_postgres::Error) -> StoreError {
        StoreError::Unavailable(match (error.as_db_error(), std::error::Error::source(&error)) {
            (Some(refusal), _) if *refusal.code() == SqlState::LOCK_NOT_AVAILABLE => locks::TIMED_OUT.into(),
            (Some(refusal), _) => refusal.message().into(),
            (None, Some(cause)) => format!("{error}: {cause}"),
            (None, None) => error.to_string(),
        })
    }
}

/// On a timeout the connection is dropped, and the statement never cancelled: a cancelled `COMMIT` that was waiting for
/// a standby would become visible without having reached it.
pub async fn within<T>(
    deadline: Duration,
    work: impl Future<Output = std::result::Result<T, tokio_postgres::Error>>,
) -> Result<T> {
    let late = |_| StoreError::Unavailable(format!("no answer in {} seconds", deadline.as_secs()));
    Ok(tokio::time::timeout(deadline, work).await.map_err(late)??)
}

/// A runtime of its own spares each round trip two hops between threads.
struct Driver(Option<Runtime>);

impl Drop for Driver {
    fn drop(&mut self) {
        // A plain drop would wait for a name lookup that hangs, and is not allowed on an async thread.
        if let Some(runtime) = self.0.take() {
            runtime.shutdown_background();
        }
    }
}

impl Driver {
    fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.0.as_ref().expect("it is taken only on drop").block_on(work)
    }
}

pub struct Link {
    pub client: Client,
    warned: Arc<AtomicBool>,
    driver: Driver,
}

impl Link {
    pub fn connect(host: &Config, tls: &MakeRustlsConnect) -> Result<Link> {
        let deadline = host.get_connect_timeout().copied().unwrap_or_default().saturating_add(HANDSHAKE_DEADLINE);
        let runtime = Builder::new_current_thread().enable_all().build();
        let driver = Driver(Some(runtime.map_err(|error| StoreError::Unavailable(error.to_string()))?));
        let warned = Arc::new(AtomicBool::new(false));
        let client = driver.run(async {
            let (client, mut connection) = within(deadline, host.connect(tls.clone())).await?;
            let warned = warned.clone();
            tokio::spawn(async move {
                while let Some(Ok(message)) = std::future::poll_fn(|context| connection.poll_message(context)).await {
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
        Ok(Link { client, warned, driver })
    }

    pub fn run<T>(&self, work: impl Future<Output = T>) -> T {
        self.driver.run(work)
    }

    /// Gives the connection a moment to notice that its other end has gone.
    pub fn is_closed(&self) -> bool {
        self.run(async { tokio::time::sleep(Duration::from_millis(2)).await });
        self.client.is_closed()
    }

    /// True if the server has sent a warning since the last call.
    pub fn take_warning(&self) -> bool {
        self.warned.swap(false, Relaxed)
    }
}
