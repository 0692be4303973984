//! The layer in front of every described route. It checks access and query parameters, and records the route's metrics.
//!
//! The router has no state. A handler gets its `App` from the guard, and fails without one.

use std::{
    convert::Infallible,
    pin::Pin,
    sync::OnceLock,
    task::{Context, Poll, ready},
    time::Instant,
};

use axum::{
    body::Body,
    extract::{FromRequestParts, Request},
    http::{Method, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
    routing::MethodRouter,
};
use futures_util::future::{BoxFuture, Either};
use metrics::{Counter, Histogram};
use tower::{Layer, Service};

use super::{
    App, Reach, Root,
    authorization::RouteKind,
    cross_origin::open_to_pages,
    entering::{WORKSPACE, named_workspace},
    extract::PlainText,
    problem::Problem,
    request_scope,
};
use crate::{
    access::{Caller, Presented, Scope},
    ledger::WorkspaceName,
};

/// What one route demands of a request.
#[derive(Clone, Copy)]
pub struct Demands {
    pub scope: Scope,
    pub reach: Reach,
    pub kind: RouteKind,
}

impl Demands {
    /// Whether the guard lets some request of this caller through to the route.
    pub fn are_met_by(self, caller: &Caller, route: &str, app: &App) -> bool {
        let own = caller.restrictions();
        let has_nothing_to_name = route.contains("{activity}") && own.activities.iter().flatten().next().is_none()
            || route.contains("{bitmap}") && own.bitmap_prefix.is_none();
        self.scope == Scope::Public
            || app.service.access.is_open_to_old_clients(self.scope, self.kind, &app.engine.workspace)
            || caller.check_scope(self.scope).is_ok()
                && self.reach.check_route(route, caller, app).is_ok()
                && !(own.narrows_data() && has_nothing_to_name)
    }
}

pub struct RouteGuard {
    root: Root,
    demands: Demands,
    method: Method,
    route: String,
    query_names: Vec<String>,
    /// The two metrics are cached, because finding one by its labels costs as much as a whole read.
    success_counter: OnceLock<Counter>,
    latency: OnceLock<Histogram>,
}

impl RouteGuard {
    pub fn new(root: Root, demands: Demands, method: Method, route: String, query_names: Vec<String>) -> RouteGuard {
        RouteGuard {
            root,
            demands,
            method,
            route,
            query_names,
            success_counter: OnceLock::new(),
            latency: OnceLock::new(),
        }
    }

    pub fn protect(self, handler: MethodRouter) -> MethodRouter {
        handler.route_layer(GuardLayer(Box::leak(Box::new(self))))
    }

    /// The key that counts for this route. Where anybody may call it, a stored key must not take that away.
    fn presented_key(&self, request: &Request) -> Presented {
        let Demands { scope, kind, .. } = self.demands;
        if scope == Scope::Public {
            return Presented::Unknown;
        }
        let (access, headers) = (&self.root.service.access, request.headers());
        let presented = access.presented_key(headers);
        let is_open = |workspace: &WorkspaceName| {
            access.is_open_to_old_clients(scope, kind, workspace)
                && !headers.contains_key(WORKSPACE)
                && access.check_keyless(headers).is_ok()
        };
        match &presented {
            Presented::Stored(secret) if is_open(&secret.workspace) => Presented::Unknown,
            Presented::Token(_) if is_open(&WorkspaceName::DEFAULT) => Presented::Unknown,
            _ => presented,
        }
    }

    /// The routes that concern the whole service go by no header.
    fn named_workspace(&self, request: &Request) -> Option<String> {
        let Demands { scope, reach, .. } = self.demands;
        named_workspace(request.headers()).filter(|_| scope != Scope::Public && reach != Reach::AllWorkspaces)
    }

    fn admit(&self, app: App, caller: Option<Caller>, request: &mut Request) -> Result<(), Problem> {
        let Demands { scope, reach, kind } = self.demands;
        let authorize = || {
            let caller = app.service.access.authorize(caller, request.headers(), scope, kind, &app.engine)?;
            reach.narrow(&self.route, request, &caller, &app)?;
            app.service.user_rate.check(&app.engine.workspace, &caller)?;
            Ok::<_, Problem>(caller)
        };
        let caller = (scope != Scope::Public).then(authorize).transpose()?;
        self.check_query(request.uri().query())?;
        request_scope::admit(app, caller);
        Ok(())
    }

    /// The reply, if the request must not reach its handler.
    fn early_reply(&self, app: App, caller: Option<Caller>, request: &mut Request) -> Option<Response> {
        match self.admit(app, caller, request) {
            Err(problem) => Some(problem.into_response()),
            // axum answers `HEAD` by running the `GET` handler, and a `HEAD` must not write.
            Ok(()) if request.method() == Method::HEAD && self.writes_on_get() => {
                Some(PlainText::default().into_response())
            }
            Ok(()) => None,
        }
    }

    /// Finding a workspace, a stored key or a token's issuer may have to wait.
    async fn enter_and_answer<S>(
        &self,
        (presented, named): (Presented, Option<String>),
        mut request: Request,
        mut handler: S,
    ) -> Result<Response, Infallible>
    where
        S: Service<Request, Response = Response, Error = Infallible>,
    {
        let mut repeats = 0..if request.method() == Method::GET && !self.writes_on_get() { 3 } else { 0 };
        let is_from_a_page = request.headers().contains_key(header::ORIGIN)
            && matches!(presented, Presented::Stored(_) | Presented::Token(_))
            && self.demands.scope.is_for_users()
            && self.root.service.access.keys.has_admin_key();
        let finish = |response, caller: Option<&Caller>| {
            Ok(if is_from_a_page { open_to_pages(response, caller) } else { response })
        };
        loop {
            let (head, body) = request.into_parts();
            let (app, caller) = match self.root.enter(&presented, named.as_deref(), &head.headers).await {
                Ok(entered) => entered,
                Err(problem) => return finish(problem.into_response(), None),
            };
            // A read goes on while its workspace moves, also if the switch comes in the middle of it.
            let again = (repeats.next().is_some() && !app.engine.workspace.is_default()).then(|| head.clone());
            let (actor, mut asked) = (caller.as_ref().map(Caller::actor), Request::from_parts(head, body));
            let response = match self.early_reply(app.clone(), caller.clone(), &mut asked) {
                Some(response) => response,
                None => actor.unwrap_or_default().does(handler.call(asked)).await?,
            };
            app.count_request(response.status().is_server_error());
            match again.filter(|_| response.status() == StatusCode::SERVICE_UNAVAILABLE) {
                Some(head) if self.root.workspaces.close_if_replaced(&app).await => {
                    request = Request::from_parts(head, Body::empty())
                }
                _ => return finish(response, caller.as_ref()),
            }
        }
    }

    fn writes_on_get(&self) -> bool {
        self.demands.kind == RouteKind::Classic && self.demands.scope != Scope::Read
    }

    /// Refuses a parameter that the route does not describe, so that a typo is not silently ignored.
    fn check_query(&self, query: Option<&str>) -> Result<(), Problem> {
        let Some(query) = query.filter(|_| self.demands.kind == RouteKind::Standard) else { return Ok(()) };
        refuse_if!(percent_encoding::percent_decode_str(query).decode_utf8().is_err(), query_not_utf8 =>
            "the query is not UTF-8");
        let mut names = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name);
        let Some(unknown) = names.find(|name| !self.query_names.iter().any(|known| known == name)) else {
            return Ok(());
        };
        let known = if self.query_names.is_empty() { "none".into() } else { self.query_names.join(", ") };
        let why = refusal!(unknown_parameter at format!("{unknown:.100}") => "unknown parameter `{name:.100}`",
            name = unknown; known = self.query_names);
        Err(why.reworded(|why| format!("{why}: this route takes {known}")).into())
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
struct GuardLayer(&'static RouteGuard);

impl<S> Layer<S> for GuardLayer {
    type Service = GuardedHandler<S>;

    fn layer(&self, handler: S) -> GuardedHandler<S> {
        GuardedHandler { guard: self.0, handler }
    }
}

#[derive(Clone)]
struct GuardedHandler<S> {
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
        let caller = match (guard.presented_key(&request), guard.named_workspace(&request)) {
            (Presented::FlagKey(role), None) => Some(Caller::Unrestricted(role)),
            (Presented::Unknown, None) => None,
            given => {
                let reply = Box::pin(guard.enter_and_answer(given, request, self.handler.clone()));
                return GuardedReply { guard, started, reply: Either::Left(reply) };
            }
        };
        let reply = match guard.early_reply(guard.root.default_app(), caller, &mut request) {
            Some(response) => Either::Left(Box::pin(std::future::ready(Ok(response))) as BoxFuture<_>),
            None => Either::Right(self.handler.call(request)),
        };
        GuardedReply { guard, started, reply }
    }
}

impl<S: Sync> FromRequestParts<S> for Caller {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, _: &S) -> Result<Caller, Problem> {
        request_scope::caller().ok_or_else(unguarded)
    }
}

impl<S: Sync> FromRequestParts<S> for App {
    type Rejection = Problem;

    async fn from_request_parts(_: &mut Parts, _: &S) -> Result<App, Problem> {
        App::of_request()
    }
}

impl App {
    pub(super) fn of_request() -> Result<App, Problem> {
        request_scope::app().ok_or_else(unguarded)
    }
}

fn unguarded() -> Problem {
    refusal!(Internal::unguarded_route => "no guard has checked this route's caller").into()
}

pin_project_lite::pin_project! {
    struct GuardedReply<F> {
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

#[cfg(test)]
mod tests {
    use axum::{Router, routing::get};

    use super::*;
    use crate::http::request_scope::in_request_scope;

    #[tokio::test]
    async fn a_handler_that_is_mounted_without_the_guard_cannot_run() {
        for handler in [get(async |_: Caller| ""), get(async |_: App| "")] {
            let Ok(reply) =
                in_request_scope(None, Router::new().route("/", handler).call(Request::new(Body::empty()))).await;
            assert_eq!(reply.status(), 500);
        }
    }
}
