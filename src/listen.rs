//! What the HTTP port and the Redis port do alike: accept a bounded number of connections, and close them well.

use std::{sync::Arc, time::Duration};

use futures_util::FutureExt;
use tokio::{
    io::AsyncWriteExt,
    net::{TcpListener, TcpStream},
    sync::Semaphore,
};
use tokio_util::{sync::CancellationToken, task::TaskTracker};

use crate::limits;

/// How long requests in progress get to finish after a signal.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(5);
/// How long a closing connection's input is read and thrown away.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(10);

/// Gives each connection to `serve` until `stop` is cancelled, and then waits for those that are open.
pub async fn accept_until_stopped<F: Future<Output = ()> + Send + 'static>(
    listener: TcpListener,
    stop: CancellationToken,
    mut serve: impl FnMut(TcpStream, CancellationToken) -> F,
) {
    let (connections, free_slots) = (TaskTracker::new(), Arc::new(Semaphore::new(limits::CONNECTIONS)));
    let accept = async {
        while let Ok(slot) = free_slots.clone().acquire_owned().await {
            match listener.accept().await {
                Ok((stream, _)) => {
                    let _ = stream.set_nodelay(true);
                    connections.spawn(serve(stream, stop.child_token()).map(|()| drop(slot)));
                }
                Err(error) => {
                    tracing::warn!(%error, "a connection was not accepted");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            }
        }
    };
    stop.run_until_cancelled(accept).await;
    drop(listener);
    connections.close();
    if tokio::time::timeout(SHUTDOWN_GRACE, connections.wait()).await.is_err() {
        tracing::warn!(connections = connections.len(), "cutting off requests that did not finish");
    }
}

/// Closing with unread input resets the connection, and a client that is still sending would lose its last reply.
pub async fn close(mut stream: TcpStream, stop: &CancellationToken) {
    let _ = stream.shutdown().await;
    stop.run_until_cancelled(tokio::time::timeout(DRAIN_TIMEOUT, tokio::io::copy(&mut stream, &mut tokio::io::sink())))
        .await;
}
