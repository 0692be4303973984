//! Reads from an upload's headers whether its body is the file itself, the file packed, or something else.

use axum::http::{HeaderMap, HeaderName, header};

use super::problem::Problem;

pub enum Packing {
    Plain,
    Gzip,
}

/// The items of a header that is a list, in lower case, but for the one that is `ignored`.
fn codings(headers: &HeaderMap, name: HeaderName, ignored: &str) -> Vec<String> {
    let items = headers.get_all(name).into_iter().flat_map(|value| value.as_bytes().split(|byte| *byte == b','));
    let items = items.map(|item| String::from_utf8_lossy(item.trim_ascii()).to_ascii_lowercase());
    items.filter(|item| !item.is_empty() && item != ignored).collect()
}

fn unsupported(detail: impl ToString) -> Problem {
    Problem::new(415, "unsupported_media_type", detail)
}

impl Packing {
    /// Any bytes are a valid Redis string, so a wrapping that was not refused here would be read as users.
    pub fn of(headers: &HeaderMap) -> Result<Packing, Problem> {
        if headers.contains_key(header::CONTENT_RANGE) {
            return Err(Problem::invalid("`Content-Range` is not supported: send the whole file in one request"));
        }
        let mut content_types = headers.get_all(header::CONTENT_TYPE).into_iter();
        if content_types.any(|value| value.as_bytes().to_ascii_lowercase().starts_with(b"multipart/")) {
            return Err(unsupported(
                "a multipart body is not supported: send the file itself as the body, as curl's --data-binary does",
            ));
        }
        // The server has undone `chunked`, and would pass any other transfer coding on as it is.
        if let Some(coding) = codings(headers, header::TRANSFER_ENCODING, "chunked").first() {
            return Err(Problem::invalid(format!("`Transfer-Encoding: {coding:.80}` is not supported")));
        }
        match codings(headers, header::CONTENT_ENCODING, "identity").join(", ").as_str() {
            "" => Ok(Packing::Plain),
            "gzip" | "x-gzip" => Ok(Packing::Gzip),
            other => Err(unsupported(format!(
                "`Content-Encoding: {other:.80}` is not supported: send the file as it is, or packed once with gzip"
            ))),
        }
    }
}
