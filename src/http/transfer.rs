//! Uploads of whole files, and what they share with downloads. The work runs on a blocking thread, and the bytes stream through it.

use std::{
    cell::RefCell,
    io::{self, Read},
};

use axum::{
    body::{Body, Bytes, HttpBody},
    extract::{FromRequest, Request},
};
use flate2::read::MultiGzDecoder;
use http_body_util::BodyExt;
use tokio::{
    runtime::Handle,
    sync::{OwnedSemaphorePermit, SemaphorePermit},
};
use tokio_util::sync::CancellationToken;
use utoipa::ToSchema;

use super::{
    App, compression::Compression, extract::body_timed_out, problem::Problem, request_scope::hold_until_reply,
};
use crate::{
    engine::{EngineError, threads},
    files::ReserveMemory,
    limits, memory,
};

/// One of the workspace's, and one of the process's.
pub type TransferSlot = (OwnedSemaphorePermit, SemaphorePermit<'static>);

pub fn take_transfer_slot(app: &App) -> Result<TransferSlot, Problem> {
    let both = app.transfers.clone().try_acquire_owned().ok().zip(app.service.transfers.try_acquire().ok());
    both.ok_or_else(|| EngineError::Overloaded("uploads and downloads").into())
}

/// The bytes of a file.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
pub struct File(#[expect(dead_code, reason = "it only describes bodies")] Vec<u8>);

/// An uploaded file as a blocking reader, uncompressed if it came compressed. Its errors hold a `Problem`: too large, too slow,
/// badly compressed, or memory is full.
pub struct Upload {
    app: App,
    file: Box<dyn Read + Send>,
    _slot: TransferSlot,
}

impl FromRequest<()> for Upload {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &()) -> Result<Upload, Problem> {
        let app = App::of_request()?;
        let (compression, slot) = (Compression::of(request.headers())?, take_transfer_slot(&app)?);
        let (runtime, body) = (Handle::current(), request.into_body());
        check_limits(&app, body.size_hint().lower())?;
        let body = BodyReader { app: app.clone(), runtime, body, chunk: Bytes::new(), received: 0 };
        let file: Box<dyn Read + Send> = match compression {
            Compression::Plain => Box::new(body),
            Compression::Gzip => {
                Box::new(GzipReader { app: app.clone(), body: Some(body), decoder: None, uncompressed: 0 })
            }
        };
        Ok(Upload { app, file, _slot: slot })
    }
}

impl Upload {
    /// Runs `read` on a blocking thread, where it may wait for the body. Its `ReserveMemory` also fails once the caller has
    /// gone, which ends work that goes on after the last byte.
    pub async fn read_with<T: Send + 'static, E: Into<Problem>>(
        self,
        read: impl FnOnce(Upload, ReserveMemory) -> Result<T, E> + Send + 'static,
    ) -> Result<T, Problem> {
        let (engine, caller_gone) = (self.app.engine.clone(), CancellationToken::new());
        let _cancel_on_drop = caller_gone.clone().drop_guard();
        // What is read stays in memory until it has been written.
        hold_until_reply(engine.empty_reservation());
        let read = move || {
            let reservation = RefCell::new(engine.empty_reservation());
            let reserve = |bytes| {
                if caller_gone.is_cancelled() {
                    return Err(Problem::caller_gone().into());
                }
                let mut reservation = reservation.borrow_mut();
                reservation.shrink_to(0);
                engine.check_memory().and_then(|()| reservation.grow(bytes)).map_err(io::Error::other)
            };
            read(self, &reserve).map_err(Into::into)
        };
        threads::spawn(read).await?
    }
}

impl Read for Upload {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.file.read(buffer)
    }
}

fn check_limits(app: &App, file_bytes: u64) -> Result<(), Problem> {
    refuse_if!(file_bytes > limits::UPLOAD_BYTES, TooLarge::file_too_large => "a file has at most {limit_gib} GiB",
        limit_gib = limits::UPLOAD_BYTES >> 30);
    Ok(app.engine.check_memory()?)
}

/// Unpacks a body, and holds what comes out against the limits.
struct GzipReader {
    app: App,
    /// Making the decoder reads from the body, which blocks. So the body waits here until the first read.
    body: Option<BodyReader>,
    decoder: Option<MultiGzDecoder<BodyReader>>,
    uncompressed: u64,
}

impl Read for GzipReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let start = || MultiGzDecoder::new(self.body.take().expect("only the first read takes it"));
        let length = self.decoder.get_or_insert_with(start).read(buffer).map_err(|error| match error.kind() {
            // The body's own errors are of this kind, and the decoder passes them on.
            io::ErrorKind::Other => error,
            _ => io::Error::other(refusal!(bad_gzip => "the body is not whole, valid gzip: {error}",
                error = error.to_string())),
        })?;
        self.uncompressed += length as u64;
        check_limits(&self.app, self.uncompressed).map_err(io::Error::other)?;
        Ok(length)
    }
}

/// A request's body as it arrives.
struct BodyReader {
    app: App,
    runtime: Handle,
    body: Body,
    chunk: Bytes,
    received: u64,
}

impl Read for BodyReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        memory::apart_from_this_work(|| self.read_chunk(buffer))
    }
}

impl BodyReader {
    fn read_chunk(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.is_empty() {
            let next = self
                .runtime
                .block_on(async { tokio::time::timeout(self.app.service.body_timeout, self.body.frame()).await });
            let Some(frame) = next.map_err(|_| io::Error::other(body_timed_out(&self.app)))? else { return Ok(0) };
            self.chunk = frame.map_err(io::Error::other)?.into_data().unwrap_or_default();
            self.received += self.chunk.len() as u64;
            check_limits(&self.app, self.received + self.body.size_hint().lower()).map_err(io::Error::other)?;
        }
        let piece = self.chunk.split_to(buffer.len().min(self.chunk.len()));
        buffer[..piece.len()].copy_from_slice(&piece);
        Ok(piece.len())
    }
}

#[cfg(test)]
mod tests {
    use std::{io::Write, time::Duration};

    use axum::{http::header, response::IntoResponse};
    use futures_util::stream;
    use metrics_exporter_prometheus::PrometheusBuilder;

    use super::*;
    use crate::{
        engine::{Clock, Engine, Options},
        http::{
            AccessPolicy, Root, Service,
            request_scope::{admit, in_request_scope},
        },
        store::Store,
        workspaces::Workspaces,
    };

    const MIB: usize = 1 << 20;

    /// Sends 2,048 times `mebibyte` and then `last_byte`, with no declared length.
    async fn assert_cut_off_at_the_last_byte(coding: &str, mebibyte: Vec<u8>, last_byte: Vec<u8>) {
        let folder = tempfile::tempdir().unwrap();
        let (store, _) = Store::open(folder.path().join("daybit.db").to_str().unwrap()).unwrap();
        let options = Options::with_clock(Clock::Real);
        let outgoing = std::sync::Arc::new(crate::outgoing::Outgoing::new(false));
        let service = Service {
            tokens: crate::access::Tokens::new(outgoing.clone()),
            user_rate: Default::default(),
            draining: Default::default(),
            access: AccessPolicy {
                keys: Default::default(),
                keyless_classic: false,
                keyless_hosts: None,
                trusted_proxies: Vec::new(),
            },
            metrics: PrometheusBuilder::new().build_recorder().handle(),
            header_timeout: Duration::from_secs(60),
            body_timeout: Duration::from_secs(60),
            transfers: tokio::sync::Semaphore::new(1),
            stop: Default::default(),
        };
        let workspaces = Workspaces::new(Engine::new(store, options), Default::default(), Default::default(), outgoing);
        let chunks = std::iter::repeat_n(Bytes::from(mebibyte), 2_048).chain([Bytes::from(last_byte)]);
        let body = Body::from_stream(stream::iter(chunks.map(io::Result::Ok)));
        let request = Request::builder().header(header::CONTENT_ENCODING, coding).body(body).unwrap();
        let upload = in_request_scope(None, async {
            admit(Root::new(service, workspaces).default_app(), None);
            Upload::from_request(request, &()).await
        });
        let upload = upload.await.unwrap();
        let refused = upload.read_with(|mut file, _| {
            let mut buffer = vec![0; MIB];
            (0..2_048).for_each(|_| file.read_exact(&mut buffer).unwrap());
            file.read(&mut buffer)
        });
        let problem = in_request_scope(None, refused).await.unwrap_err();
        assert!(problem.to_string().contains("2 GiB"), "{problem}");
        assert_eq!(problem.into_response().status(), 413);
    }

    #[tokio::test]
    async fn a_file_of_undeclared_length_is_cut_off_just_past_2_gib() {
        assert_cut_off_at_the_last_byte("identity", vec![0; MIB], vec![1]).await;
    }

    #[tokio::test]
    async fn a_compressed_file_is_cut_off_just_past_2_gib_of_uncompressed_bytes() {
        let gzip = |bytes: &[u8]| {
            let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
            encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
        };
        assert_cut_off_at_the_last_byte("gzip", gzip(&vec![0; MIB]), gzip(&[1])).await;
    }
}
