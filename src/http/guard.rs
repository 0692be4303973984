//! The layer in front of every described route. It checks access and query parameters, and records the route's metrics.

use std::{
    convert::Infallible,
    pin::Pin,
    sync::OnceLock,
    task::{Context, Poll, ready},
    time::Instant,
};

use axum::{
    extract::Request,
    http::{Method, StatusCode},
    response::{IntoResponse, Response},
};
use futures_util::future::Either;
use metrics::{Counter, Histogram};
use tower::{Layer, Service};

use super::{App, authorization::RouteKind, extract::PlainText, problem::Problem};
use crate::access::Scope;

/// What one route demands of a request, and where its metrics go.
pub struct RouteGuard {
    app: App,
    scope: Scope,
    method: Method,
    route: String,
    kind: RouteKind,
    query_names: Vec<String>,
    /// The two metrics are cached, because finding one by its labels costs as much as a whole read.
    success_counter: OnceLock<Counter>,
    latency: OnceLock<Histogram>,
}

impl RouteGuard {
    pub fn new(
        app: App,
        scope: Scope,
        method: Method,
        route: String,
        kind: RouteKind,
        query_names: Vec<String>,
    ) -> RouteGuard {
        RouteGuard {
            app,
            scope,
            method,
            route,
            kind,
            query_names,
            success_counter: OnceLock::new(),
            latency: OnceLock::new(),
        }
    }

    /// The reply, if the request must not reach its handler.
    fn early_reply(&self, request: &Request) -> Option<Response> {
        let authorized = self.app.access.authorize(request.headers(), self.scope, self.kind);
        match authorized.and_then(|()| self.check_query(request.uri().query())) {
            Err(problem) => Some(problem.into_response()),
            // axum answers `HEAD` by running the `GET` handler, and a `HEAD` must not write.
            Ok(()) if request.method() == Method::HEAD && self.writes_on_get() => {
                Some(PlainText::default().into_response())
            }
            Ok(()) => None,
        }
    }

    fn writes_on_get(&self) -> bool {
        self.kind == RouteKind::Classic && self.scope > Scope::Read
    }

    /// Refuses a parameter that the route does not describe, so that a typo is not silently ignored.
    fn check_query(&self, query: Option<&str>) -> Result<(), Problem> {
        let Some(query) = query.filter(|_| self.kind == RouteKind::Standard) else { return Ok(()) };
        if percent_encoding::percent_decode_str(query).decode_utf8().is_err() {
            return Err(Problem::invalid("the query is not UTF-8"));
        }
        let mut names = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name);
        let Some(unknown) = names.find(|name| !self.query_names.iter().any(|known| known == name)) else {
            return Ok(());
        };
        let known = if self.query_names.is_empty() { "none".into() } else { self.query_names.join(", ") };
        Err(Problem::invalid(format!("unknown parameter `{unknown:.100}`: this route takes {known}")))
    }

    fn record_metrics(&'static self, status: StatusCode, started: Instant) {
        let (method, route) = (self.method.as_str(), self.route.as_str());
        let requests = || metrics::counter!("daybit_requests_total", "method" => method, "route" => route, "status" => status.as_str().to_owned());
        if status == StatusCode::OK {
            self.success_counter.get_or_init(requests).increment(1)
        } else {
            requests().increment(1)
        }
        let latency = || metrics::histogram!("daybit_request_seconds", "method" => method, "route" => route);
        self.latency.get_or_init(latency).record(started.elapsed());
    }
}

#[derive(Clone)]
pub struct GuardLayer(pub &'static RouteGuard);

impl<S> Layer<S> for GuardLayer {
    type Service = GuardedHandler<S>;

    fn layer(&self, handler: S) -> GuardedHandler<S> {
        GuardedHandler { guard: self.0, handler }
    }
}

#[derive(Clone)]
pub struct GuardedHandler<S> {
    guard: &'static RouteGuard,
    handler: S,
}

impl<S: Service<Request, Response = Response, Error = Infallible>> Service<Request> for GuardedHandler<S> {
    type Response = Response;
    type Error = Infallible;
    type Future = GuardedReply<S::Future>;

    fn poll_ready(&mut self, context: &mut Context) -> Poll<Result<(), Infallible>> {
        self.handler.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let started = Instant::now();
        let reply = match self.guard.early_reply(&request) {
            Some(response) => Either::Left(std::future::ready(Ok(response))),
            None => Either::Right(self.handler.call(request)),
        };
        GuardedReply { guard: self.guard, started, reply }
    }
}

pin_project_lite::pin_project! {
    pub struct GuardedReply<F> {
        guard: &'static RouteGuard,
        started: Instant,
        #[pin]
        reply: Either<std::future::Ready<Result<Response, Infallible>>, F>,
    }
}

impl<F: Future<Output = Result<Response, Infallible>>> Future for GuardedReply<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<F::Output> {
        let this = self.project();
        let Ok(response) = ready!(this.reply.poll(context));
        this.guard.record_metrics(response.status(), *this.started);
        Poll::Ready(Ok(response))
    }
}
