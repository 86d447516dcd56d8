//! Long strings are checked many bytes at once, which must not depend on where an escape falls.

use guestwire_protocol::internal::value_end;
use serde::de::IgnoredAny;

#[test]
fn a_string_ends_where_serde_json_ends_it() {
    let signs = ["a", "\\", "\"", "n", "r", "u", "\t"];
    let longer = |runs: Vec<String>, _| {
        runs.iter().flat_map(|run| signs.map(|sign| format!("{run}{sign}"))).collect()
    };
    for run in (0..4).fold(vec![String::new()], longer) {
        for ahead in (0..2).chain(12..16).chain(57..66) {
            for behind in [0, 4, 70] {
                let text = format!(r#""\n{}{run}{}""#, "0".repeat(ahead), "0".repeat(behind));
                let mut peer = serde_json::Deserializer::from_str(&text).into_iter::<IgnoredAny>();
                let end = peer.next().unwrap().ok().map(|_| peer.byte_offset());
                assert_eq!(value_end(text.as_bytes()).ok(), end, "{text}");
            }
        }
    }
}
