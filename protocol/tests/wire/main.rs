//! JSON to typed values and back. These tests also hold with `serde_json`'s `preserve_order` and
//! `arbitrary_precision` on.

mod claude;
mod documents;
mod drift;
mod evolution;
mod invocation;
mod strings;
mod thyme;
mod tree;
mod values;
mod with_serde;

use guestwire_protocol::Json;

#[track_caller]
fn json(text: &str) -> Json {
    Json::from_json(text).unwrap()
}

#[track_caller]
fn recorded(path: &str) -> String {
    String::from_utf8(guestwire_fixtures::recording(path).expect(path).bytes).unwrap()
}

/// The text of every recorded file whose path has this start and end, with its path.
fn recorded_like(start: &str, end: &str) -> Vec<(String, String)> {
    static ALL: std::sync::LazyLock<Vec<guestwire_fixtures::Recording>> =
        std::sync::LazyLock::new(|| guestwire_fixtures::recordings().collect());
    let files = ALL.iter().filter(|it| it.path.starts_with(start) && it.path.ends_with(end));
    let texts: Vec<_> =
        files.map(|it| (it.path.clone(), String::from_utf8(it.bytes.clone()).unwrap())).collect();
    assert!(!texts.is_empty(), "no recording is named {start}*{end}");
    texts
}

/// Runs `test` on a stack of 2 MiB, which is what a spawned thread gets by default.
fn on_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}
