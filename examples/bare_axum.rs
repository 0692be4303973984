//! A limit for `scripts/bench`: axum answering every request with a constant. Usage: `bare_axum ADDRESS`.

use anyhow::Context;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let address = std::env::args().nth(1).context("usage: bare_axum ADDRESS")?;
    let listener = tokio::net::TcpListener::bind(address).await?;
    let app = axum::Router::new().fallback(async || "签到成功");
    Ok(axum::serve(listener, app).await?)
}
