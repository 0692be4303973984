//! The layer in front of every described route. It checks access and query parameters, and records the route's metrics.

use std::{
    convert::Infallible,
    pin::Pin,
    sync::OnceLock,
    task::{Context, Poll, ready},
    time::Instant,
};

use axum::{
    extract::{FromRequestParts, Request},
    http::{Method, StatusCode, request::Parts},
    response::{IntoResponse, Response},
};
use futures_util::future::{BoxFuture, Either};
use metrics::{Counter, Histogram};
use tower::{Layer, Service};

use super::{App, Reach, authorization::RouteKind, extract::PlainText, problem::Problem};
use crate::{
    access::{Caller, Presented, Scope},
    ledger::{KeyDigest, Role},
};

/// What one route demands of a request.
#[derive(Clone, Copy)]
pub struct Demands {
    pub scope: Scope,
    pub reach: Reach,
    pub kind: RouteKind,
}

pub struct RouteGuard {
    app: App,
    demands: Demands,
    method: Method,
    route: String,
    query_names: Vec<String>,
    /// The two metrics are cached, because finding one by its labels costs as much as a whole read.
    success_counter: OnceLock<Counter>,
    latency: OnceLock<Histogram>,
}

impl RouteGuard {
    pub fn new(app: App, demands: Demands, method: Method, route: String, query_names: Vec<String>) -> RouteGuard {
        RouteGuard {
            app,
            demands,
            method,
            route,
            query_names,
            success_counter: OnceLock::new(),
            latency: OnceLock::new(),
        }
    }

    /// The key that counts for this route. Where anybody may call it, a stored key must not take that away.
    fn presented_key(&self, request: &Request) -> Presented {
        let Demands { scope, kind, .. } = self.demands;
        if scope == Scope::Public {
            return Presented::Unknown;
        }
        match self.app.access.presented_key(request.headers()) {
            Presented::Stored(_) if self.app.access.is_open_to_old_clients(scope, kind) => Presented::Unknown,
            presented => presented,
        }
    }

    fn admit(&self, caller: Option<Caller>, request: &mut Request) -> Result<(), Problem> {
        let Demands { scope, reach, kind } = self.demands;
        if scope == Scope::Public {
            return self.check_query(request.uri().query());
        }
        let caller = self.app.access.authorize(caller, request.headers(), scope, kind, &self.app.engine)?;
        reach.narrow(&self.route, request, &caller, self.app)?;
        self.check_query(request.uri().query())?;
        // Handlers take a request without a caller as unrestricted, which spares a flag's key an allocation.
        if matches!(caller, Caller::Stored(_)) || scope == Scope::AnyKey {
            request.extensions_mut().insert(caller);
        }
        Ok(())
    }

    /// The reply, if the request must not reach its handler.
    fn early_reply(&self, caller: Option<Caller>, request: &mut Request) -> Option<Response> {
        match self.admit(caller, request) {
            Err(problem) => Some(problem.into_response()),
            // axum answers `HEAD` by running the `GET` handler, and a `HEAD` must not write.
            Ok(()) if request.method() == Method::HEAD && self.writes_on_get() => {
                Some(PlainText::default().into_response())
            }
            Ok(()) => None,
        }
    }

    /// Finding a stored key may have to wait for the other replicas' writes.
    async fn answer_stored_key<S>(
        &self,
        digest: KeyDigest,
        mut request: Request,
        mut handler: S,
    ) -> Result<Response, Infallible>
    where
        S: Service<Request, Response = Response, Error = Infallible>,
    {
        let headers = request.headers();
        let caller = match Caller::with_stored_key(
            &digest,
            || self.app.access.caller_address(headers),
            &self.app.engine,
        )
        .await
        {
            Ok(caller) => caller,
            Err(denied) => return Ok(Problem::from(denied).into_response()),
        };
        let actor = caller.actor();
        match self.early_reply(Some(caller), &mut request) {
            Some(response) => Ok(response),
            None => actor.does(handler.call(request)).await,
        }
    }

    fn writes_on_get(&self) -> bool {
        self.demands.kind == RouteKind::Classic && self.demands.scope != Scope::Read
    }

    /// Refuses a parameter that the route does not describe, so that a typo is not silently ignored.
    fn check_query(&self, query: Option<&str>) -> Result<(), Problem> {
        let Some(query) = query.filter(|_| self.demands.kind == RouteKind::Standard) else { return Ok(()) };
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

impl<S> Service<Request> for GuardedHandler<S>
where
    S: Service<Request, Response = Response, Error = Infallible, Future: Send> + Clone + Send + 'static,
{
    type Response = Response;
    type Error = Infallible;
    type Future = GuardedReply<S::Future>;

    fn poll_ready(&mut self, context: &mut Context) -> Poll<Result<(), Infallible>> {
        self.handler.poll_ready(context)
    }

    fn call(&mut self, mut request: Request) -> Self::Future {
        let (guard, started) = (self.guard, Instant::now());
        let caller = match guard.presented_key(&request) {
            Presented::FlagKey(role) => Some(Caller::Unrestricted(role)),
            Presented::Unknown => None,
            Presented::Stored(digest) => {
                let reply = Box::pin(guard.answer_stored_key(digest, request, self.handler.clone()));
                return GuardedReply { guard, started, reply: Either::Left(reply) };
            }
        };
        let reply = match guard.early_reply(caller, &mut request) {
            Some(response) => Either::Left(Box::pin(std::future::ready(Ok(response))) as BoxFuture<_>),
            None => Either::Right(self.handler.call(request)),
        };
        GuardedReply { guard, started, reply }
    }
}

impl FromRequestParts<App> for Caller {
    type Rejection = Infallible;

    /// Only a route of the scope `AnyKey` is told the role of a flag's key.
    async fn from_request_parts(parts: &mut Parts, _: &App) -> Result<Caller, Infallible> {
        Ok(parts.extensions.get().cloned().unwrap_or(Caller::Unrestricted(Role::Read)))
    }
}

pin_project_lite::pin_project! {
    pub struct GuardedReply<F> {
        guard: &'static RouteGuard,
        started: Instant,
        #[pin]
        reply: Either<BoxFuture<'static, Result<Response, Infallible>>, F>,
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
