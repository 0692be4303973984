//! Downloads of whole files. A blocking thread writes the file, and the bytes stream from it to the caller.

use std::io::{self, BufWriter, Write};

use axum::{
    body::{Body, Bytes},
    http::header,
    response::{IntoResponse, Response},
};
use futures_util::{StreamExt, stream};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::{runtime::Handle, sync::mpsc};
use tower_http::compression::{CompressionLayer, CompressionLevel};
use utoipa_axum::router::{UtoipaMethodRouter, UtoipaMethodRouterExt};

use super::{App, problem::Problem, transfer::take_transfer_slot};
use crate::engine::threads;

const CHUNK_BYTES: usize = 64 << 10;

/// Passes what a blocking thread writes to the reply's body. A last chunk of `None` marks the end, so that a download
/// that was given up cannot pass for a whole one.
struct DownloadWriter {
    app: App,
    runtime: Handle,
    chunks: mpsc::Sender<Option<Bytes>>,
}

impl DownloadWriter {
    fn send(&self, chunk: Option<Bytes>) -> io::Result<()> {
        let sent = self.runtime.block_on(self.chunks.send_timeout(chunk, self.app.service.body_timeout));
        sent.map_err(|_| io::ErrorKind::BrokenPipe.into())
    }
}

impl Write for DownloadWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let bytes = &bytes[..bytes.len().min(CHUNK_BYTES)];
        self.send(Some(Bytes::copy_from_slice(bytes))).map(|()| bytes.len())
    }

    /// Fails once the caller has gone, so that work which has nothing to write yet can find that out.
    fn flush(&mut self) -> io::Result<()> {
        if self.chunks.is_closed() { Err(io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
    }
}

/// A name may hold a user's text. What could break the header or a path becomes `_`, and letters beyond ASCII are
/// encoded in a second name, as RFC 6266 has it.
fn disposition(file_name: &str) -> String {
    let is_safe = |letter: char| letter.is_alphanumeric() || " _-.:&+()".contains(letter);
    let safe = file_name.replace(|letter| !is_safe(letter), "_");
    let plain = format!("attachment; filename=\"{}\"", safe.replace(|letter: char| !letter.is_ascii(), "_"));
    if safe.is_ascii() {
        return plain;
    }
    const ENCODED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    format!("{plain}; filename*=UTF-8''{}", utf8_percent_encode(&safe, ENCODED))
}

/// For a route whose file is text. The async threads do the compressing, so it is the fastest kind.
pub fn compressed(route: UtoipaMethodRouter) -> UtoipaMethodRouter {
    route.layer(CompressionLayer::new().quality(CompressionLevel::Fastest))
}

/// Streams what `write` writes.
///
/// The reply starts with the first chunk, so a failure before that is an ordinary error. A later one breaks the reply off.
pub async fn download(
    app: &App,
    content_type: &'static str,
    file_name: String,
    write: impl FnOnce(&mut (dyn Write + Send)) -> io::Result<()> + Send + 'static,
) -> Result<Response, Problem> {
    let (slot, (chunks, mut received)) = (take_transfer_slot(app)?, mpsc::channel(4));
    let mut out =
        BufWriter::with_capacity(CHUNK_BYTES, DownloadWriter { app: app.clone(), runtime: Handle::current(), chunks });
    let reservation = app.engine.empty_reservation();
    let writing = threads::spawn(move || {
        let _held = (slot, reservation);
        let written = write(&mut out).and_then(|()| out.flush());
        // Taking the buffer apart keeps it from sending what it still holds after a failure.
        let (out, _unsent) = out.into_parts();
        written.and_then(|()| out.send(None)).inspect_err(|error| tracing::warn!(%error, "a download broke off"))
    });
    let Some(first) = received.recv().await else {
        let error = writing.await?.err().unwrap_or(io::ErrorKind::BrokenPipe.into());
        return Err(Problem::carried_by(error).unwrap_or_else(|error| {
            refusal!(StorageUnavailable::download_failed => "{error}", error = error.to_string()).into()
        }));
    };
    let rest = stream::poll_fn(move |context| {
        received.poll_recv(context).map(|chunk| chunk.ok_or(io::Error::from(io::ErrorKind::BrokenPipe)).transpose())
    });
    // The compressor asks again after the end.
    let body = first.map_or_else(Body::empty, |first| Body::from_stream(stream::iter([Ok(first)]).chain(rest.fuse())));
    let disposition = disposition(&file_name);
    let headers = [(header::CONTENT_TYPE, content_type.to_string()), (header::CONTENT_DISPOSITION, disposition)];
    Ok((headers, body).into_response())
}
