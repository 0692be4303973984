//! Collects the routes. One call gives a route its handler, its description and its guard, so that none can be left out.

use std::collections::BTreeMap;

use axum::{Router, http::Method, routing::MethodRouter};
use serde_json::Value;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::spec::{self, Operation};
use crate::{
    access::Scope,
    http::{
        Reach, Root,
        authorization::RouteKind,
        cross_origin::preflight,
        guard::{Demands, RouteGuard},
    },
};

pub struct ApiBuilder {
    /// `None` when only the description is wanted, and no request will be served.
    root: Option<Root>,
    router: OpenApiRouter,
    tags: Vec<(&'static str, &'static str)>,
    pub operations: Vec<Operation>,
}

fn method_named(name: &str) -> Method {
    Method::from_bytes(name.to_uppercase().as_bytes()).expect("utoipa names real methods")
}

impl ApiBuilder {
    pub fn new(root: Option<Root>) -> ApiBuilder {
        ApiBuilder { root, router: OpenApiRouter::new(), tags: Vec::new(), operations: Vec::new() }
    }

    /// Lists the routes that follow under this heading in the description. It has no effect on how they behave.
    pub fn start_tag(&mut self, name: &'static str, description: &'static str) -> &mut ApiBuilder {
        self.tags.push((name, description));
        self
    }

    /// Adds a route that needs a key of `scope`. `reach` says which restricted keys may call it.
    pub fn route(&mut self, scope: Scope, reach: Reach, route: UtoipaMethodRouter) -> &mut ApiBuilder {
        self.add(Demands { scope, reach, kind: RouteKind::Standard }, route)
    }

    /// As `route`, for one that follows the rules of [`RouteKind::Classic`], and acts on `sign`.
    pub fn classic_route(&mut self, scope: Scope, route: UtoipaMethodRouter) -> &mut ApiBuilder {
        self.add(Demands { scope, reach: Reach::Activity, kind: RouteKind::Classic }, route)
    }

    fn add(&mut self, demands: Demands, route: UtoipaMethodRouter) -> &mut ApiBuilder {
        let (schemas, paths, handler) = route;
        // The guard learns the path, the method and the query's names from the description, so the two always agree.
        let described = serde_json::to_value(&paths).unwrap_or_default();
        let first_entry =
            |value: &Value| value.as_object()?.iter().next().map(|(key, inner)| (key.clone(), inner.clone()));
        let (path, item) = first_entry(&described).expect("a route has a path");
        let (method, operation) = first_entry(&item).expect("a route has a method");
        let parameters = operation["parameters"].as_array().into_iter().flatten();
        let in_query = parameters.filter(|parameter| parameter["in"] == "query");
        let parameters: Vec<String> =
            in_query.filter_map(|parameter| parameter["name"].as_str().map(String::from)).collect();
        demands.reach.assert_fits(&path, &parameters);
        let tag = self.tags.last().map_or("", |(name, _)| name);
        let handler = self.root.map_or_else(MethodRouter::new, |root| {
            RouteGuard::new(root, demands, method_named(&method), path.clone(), parameters).protect(handler)
        });
        let id = operation["operationId"].as_str().expect("a route has an id").into();
        self.operations.push(Operation { id, path, method, tag, demands });
        self.router = std::mem::take(&mut self.router).routes((schemas, paths, handler));
        self
    }

    pub fn into_description(self) -> Value {
        let generated = serde_json::to_value(self.router.into_openapi()).unwrap_or_default();
        spec::complete(generated, &self.tags, &self.operations)
    }

    pub fn into_router(self) -> Router {
        let mut for_pages = BTreeMap::<_, Vec<_>>::new();
        // A service with no key would be open to every page.
        let has_users = self.root.is_some_and(|root| root.service.access.keys.has_admin_key());
        for operation in self.operations.iter().filter(|one| has_users && one.demands.scope.is_for_users()) {
            for_pages.entry(&operation.path).or_default().push(method_named(&operation.method));
        }
        for_pages
            .into_iter()
            .fold(self.router.into(), |router: Router, (path, methods)| router.route(path, preflight(methods)))
    }
}
