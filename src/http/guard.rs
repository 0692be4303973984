//! What stands in front of every described route: access, unknown parameters, and the route's metrics.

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

use super::{App, Scope, problem::Problem};

pub struct Rule {
    app: App,
    scope: Scope,
    method: Method,
    route: String,
    /// Classic routes ignore their query.
    is_classic: bool,
    parameters: Vec<String>,
    /// Kept, since finding a metric by its labels costs as much as a whole read.
    successes: OnceLock<Counter>,
    seconds: OnceLock<Histogram>,
}

impl Rule {
    pub fn new(
        app: App,
        scope: Scope,
        method: Method,
        route: String,
        is_classic: bool,
        parameters: Vec<String>,
    ) -> Rule {
        Rule { app, scope, method, route, is_classic, parameters, successes: OnceLock::new(), seconds: OnceLock::new() }
    }

    /// The reply, if the request must not reach its handler.
    fn intercept(&self, request: &Request) -> Option<Response> {
        let admitted = self.app.access.admit(request.headers(), self.scope, self.is_classic);
        match admitted.and_then(|()| self.check_query(request.uri().query())) {
            Err(problem) => Some(problem.into_response()),
            Ok(()) if request.method() == Method::HEAD && self.is_classic && self.scope > Scope::Read => {
                Some(super::routes::classic::Text::default().into_response())
            }
            Ok(()) => None,
        }
    }

    fn check_query(&self, query: Option<&str>) -> Result<(), Problem> {
        let Some(query) = query.filter(|_| !self.is_classic) else { return Ok(()) };
        if percent_encoding::percent_decode_str(query).decode_utf8().is_err() {
            return Err(Problem::invalid("the query is not UTF-8"));
        }
        let mut names = form_urlencoded::parse(query.as_bytes()).map(|(name, _)| name);
        let Some(unknown) = names.find(|name| !self.parameters.iter().any(|known| known == name)) else {
            return Ok(());
        };
        let known = if self.parameters.is_empty() { "none".into() } else { self.parameters.join(", ") };
        Err(Problem::invalid(format!("unknown parameter `{unknown:.100}`: this route takes {known}")))
    }

    fn record(&'static self, status: StatusCode, started: Instant) {
        let (method, route) = (self.method.as_str(), self.route.as_str());
        let requests = || metrics::counter!("daybit_requests_total", "method" => method, "route" => route, "status" => status.as_str().to_owned());
        if status == StatusCode::OK {
            self.successes.get_or_init(requests).increment(1)
        } else {
            requests().increment(1)
        }
        let seconds = || metrics::histogram!("daybit_request_seconds", "method" => method, "route" => route);
        self.seconds.get_or_init(seconds).record(started.elapsed());
    }
}

#[derive(Clone)]
pub struct GuardLayer(pub &'static Rule);

impl<S> Layer<S> for GuardLayer {
    type Service = Guard<S>;

    fn layer(&self, handler: S) -> Guard<S> {
        Guard { rule: self.0, handler }
    }
}

#[derive(Clone)]
pub struct Guard<S> {
    rule: &'static Rule,
    handler: S,
}

impl<S: Service<Request, Response = Response, Error = Infallible>> Service<Request> for Guard<S> {
    type Response = Response;
    type Error = Infallible;
    type Future = Guarded<S::Future>;

    fn poll_ready(&mut self, context: &mut Context) -> Poll<Result<(), Infallible>> {
        self.handler.poll_ready(context)
    }

    fn call(&mut self, request: Request) -> Self::Future {
        let started = Instant::now();
        let reply = match self.rule.intercept(&request) {
            Some(response) => Either::Left(std::future::ready(Ok(response))),
            None => Either::Right(self.handler.call(request)),
        };
        Guarded { rule: self.rule, started, reply }
    }
}

pin_project_lite::pin_project! {
    pub struct Guarded<F> {
        rule: &'static Rule,
        started: Instant,
        #[pin]
        reply: Either<std::future::Ready<Result<Response, Infallible>>, F>,
    }
}

impl<F: Future<Output = Result<Response, Infallible>>> Future for Guarded<F> {
    type Output = F::Output;

    fn poll(self: Pin<&mut Self>, context: &mut Context) -> Poll<F::Output> {
        let this = self.project();
        let Ok(response) = ready!(this.reply.poll(context));
        this.rule.record(response.status(), *this.started);
        Poll::Ready(Ok(response))
    }
}
