//! Serves connections, bounds their time, and gives every reply its common headers.

use std::{convert::Infallible, panic::AssertUnwindSafe, pin::pin};

use axum::{
    Router,
    body::{Body, HttpBody},
    extract::Request,
    http::{HeaderName, HeaderValue, Method, Uri, Version, header},
    response::{IntoResponse, Response},
};
use futures_util::FutureExt;
use hyper::{body::Incoming, server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tower::Service as _;

use super::{
    Root, Service, address::Peer, header_timer::HeaderTimer, iclock, pages, problem::Problem,
    request_body::RequestBody, request_scope::in_request_scope,
};
use crate::{access::without_secrets, engine::EngineError, limits, listen};

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

/// Serves until the service's `stop` is cancelled, and then waits for the requests in progress.
pub async fn serve(listener: TcpListener, root: Root) {
    let router = super::routes::all(Some(root))
        .into_router()
        .merge(pages::router())
        .merge(iclock::router(root))
        .fallback(async |uri: Uri| {
            Problem::from(refusal!(NotFound::unknown_route => "there is no route {path:.200}: see /docs",
                path = uri.path()))
        })
        .method_not_allowed_fallback(async |method: Method| {
            Problem::from(refusal!(MethodNotAllowed::wrong_method => "this route does not take {method}",
                method = method.as_str()))
        });
    let serve_one = move |stream, stop| serve_connection(stream, root.service, router.clone(), stop);
    listen::accept_until_stopped(listener, root.service.stop.clone(), serve_one).await;
}

async fn serve_connection(mut stream: TcpStream, service: &Service, router: Router, stop: CancellationToken) {
    // A client that stops reading its reply loses its connection.
    #[cfg(target_os = "linux")]
    let _ = socket2::SockRef::from(&stream).set_tcp_user_timeout(Some(service.body_timeout));
    let is_of_another_account = service.access.keys.keeps_out(&stream);
    let address = stream.peer_addr().ok().map(|peer| peer.ip());
    let peer = address.map(|address| Peer { address, is_of_another_account, version: Version::default() });
    let first_bytes = tokio::time::timeout(service.header_timeout, is_from_a_terminal(&stream));
    if let Some(Ok(is_terminal)) = stop.run_until_cancelled(first_bytes).await {
        let router = Mutex::new(router);
        let answer = service_fn(|request| handle_request(&mut router.lock(), peer, request));
        let mut builder = http1::Builder::new();
        builder.timer(HeaderTimer::new()).header_read_timeout(service.header_timeout);
        // Most replies are tiny, and copying one behind its headers costs less than a vectored write.
        builder.writev(false).max_buf_size(limits::HEADER_BYTES);
        // Some punch terminals set their clock only from a `Date` that has its capital. Programs may look for
        // the names in lower case.
        builder.title_case_headers(is_terminal);
        let mut connection = pin!(builder.serve_connection(TokioIo::new(&mut stream), answer));
        if stop.run_until_cancelled(connection.as_mut()).await.is_none() {
            connection.as_mut().graceful_shutdown();
            let _ = connection.await;
        }
    }
    listen::close(stream, &stop).await;
}

/// Waits for the start of the connection's first request, and leaves it unread.
async fn is_from_a_terminal(stream: &TcpStream) -> bool {
    let mut start = [0; 128];
    let length = stream.peek(&mut start).await.unwrap_or(0);
    String::from_utf8_lossy(&start[..length]).lines().next().is_some_and(|line| line.contains("/iclock/"))
}

/// The caller's own id if it is fit for a log, else a new one.
fn request_id(given: Option<&HeaderValue>) -> HeaderValue {
    let is_fit = |id: &&HeaderValue| (1..=64).contains(&id.len()) && id.as_bytes().iter().all(u8::is_ascii_graphic);
    given.filter(is_fit).cloned().unwrap_or_else(|| fastrand::u64(..).into())
}

/// The request for the router, and the server's own hold on its body, if it has one.
fn share_body(request: Request<Incoming>) -> (Request, Option<RequestBody>) {
    if request.body().is_end_stream() {
        return (request.map(Body::new), None);
    }
    let request = request.map(RequestBody::new);
    let body = request.body().clone();
    (request.map(Body::new), Some(body))
}

/// Routes one request, turns a panic into a 500, and adds the headers that every reply has.
///
/// It is not an `async fn`, because that future would hold the whole request, and it is copied several times.
fn handle_request(
    router: &mut Router,
    peer: Option<Peer>,
    request: Request<Incoming>,
) -> impl Future<Output = Result<Response, Infallible>> + use<> {
    let id = request_id(request.headers().get(REQUEST_ID));
    // The path is left out of the usual log, since it holds user ids.
    let debug_line = tracing::enabled!(tracing::Level::DEBUG)
        .then(|| format!("{} {}", request.method(), without_secrets(request.uri().path())));
    let peer = peer.map(|peer| Peer { version: request.version(), ..peer });
    let (request, body) = share_body(request);
    AssertUnwindSafe(in_request_scope(peer, router.call(request))).catch_unwind().map(move |outcome| {
        let Ok(mut response) =
            outcome.unwrap_or_else(|why| Ok(Problem::from(EngineError::of_panic(why)).into_response()));
        let status = response.status().as_u16();
        if status == 500 {
            tracing::error!(request_id = id.to_str().ok(), "a request failed");
        }
        if let Some((method, path)) = debug_line.as_ref().and_then(|line| line.split_once(' ')) {
            tracing::debug!(request_id = id.to_str().ok(), %method, path, status, "request");
        }
        let headers = response.headers_mut();
        headers.entry(header::CACHE_CONTROL).or_insert(const { HeaderValue::from_static("no-store") });
        headers.insert(header::X_CONTENT_TYPE_OPTIONS, const { HeaderValue::from_static("nosniff") });
        headers.insert(REQUEST_ID, id);
        if body.is_some_and(|body| !body.has_arrived_whole()) {
            headers.insert(header::CONNECTION, const { HeaderValue::from_static("close") });
        }
        Ok(response)
    })
}
