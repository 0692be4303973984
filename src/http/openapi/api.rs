//! Collects the routes. One call gives a route its handler, its description and its guard, so that none can be left out.

use axum::{Router, http::Method};
use serde_json::Value;
use utoipa_axum::router::{OpenApiRouter, UtoipaMethodRouter};

use super::spec::{self, Operation};
use crate::http::{
    App, Scope,
    guard::{GuardLayer, Rule},
};

pub struct Api {
    /// `None` where only the description is wanted.
    app: Option<App>,
    router: OpenApiRouter<App>,
    tags: Vec<(&'static str, &'static str)>,
    operations: Vec<Operation>,
}

impl Api {
    pub fn new(app: Option<App>) -> Api {
        Api { app, router: OpenApiRouter::new(), tags: Vec::new(), operations: Vec::new() }
    }

    /// Groups the routes that follow.
    pub fn tag(&mut self, name: &'static str, description: &'static str) -> &mut Api {
        self.tags.push((name, description));
        self
    }

    /// Adds one operation, which needs a key of `scope`.
    pub fn add(&mut self, scope: Scope, (schemas, paths, mut handler): UtoipaMethodRouter<App>) -> &mut Api {
        let described = serde_json::to_value(&paths).unwrap_or_default();
        let entry = |value: &Value| value.as_object()?.iter().next().map(|(key, inner)| (key.clone(), inner.clone()));
        let (path, item) = entry(&described).expect("a route has a path");
        let (method, operation) = entry(&item).expect("a route has a method");
        let parameters = operation["parameters"].as_array().into_iter().flatten();
        let in_query = parameters.filter(|parameter| parameter["in"] == "query");
        let parameters = in_query.filter_map(|parameter| parameter["name"].as_str().map(String::from)).collect();
        let tag = self.tags.last().map_or("", |(name, _)| name);
        if let Some(app) = self.app {
            let method = Method::from_bytes(method.to_uppercase().as_bytes()).expect("utoipa names real methods");
            let rule = Rule::new(app, scope, method, path.clone(), tag == "classic", parameters);
            handler = handler.route_layer(GuardLayer(Box::leak(Box::new(rule))));
        }
        self.operations.push(Operation { path, method, tag, scope });
        self.router = std::mem::take(&mut self.router).routes((schemas, paths, handler));
        self
    }

    pub fn description(self) -> Value {
        let generated = serde_json::to_value(self.router.into_openapi()).unwrap_or_default();
        spec::complete(generated, &self.tags, &self.operations)
    }

    pub fn router(self) -> Router<App> {
        self.router.into()
    }
}
