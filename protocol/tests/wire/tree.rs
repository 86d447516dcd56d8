//! The session tree of `get_tree`, which nests as deep as a conversation is long.

use guestwire_protocol::WireForm;
use guestwire_protocol::pi::rpc::Tree;
use guestwire_protocol::pi::{Event, Response, SessionInfoEntry};

use crate::on_small_stack;

fn response(tree: &str) -> Event {
    let line = format!(
        r#"{{"type":"response","command":"get_tree","success":true,"data":{{"tree":{tree}}}}}"#
    );
    let event = Event::from_json(&line).unwrap();
    assert!(event.to_json().as_str() == line, "not written back as it came");
    event
}

fn tree(event: &Event) -> &Tree {
    let Event::Response(Response::GetTree(reply)) = event else { panic!("not typed") };
    &reply.data.as_ref().unwrap().tree
}

fn chain(length: usize, leaf: &str) -> String {
    let open = |id| format!(r#"[{{"entry":{{"type":"session_info","id":"{id}"}},"children":"#);
    (0..length).map(open).collect::<String>() + leaf + &"}]".repeat(length)
}

#[test]
fn a_chain_of_5000_entries_needs_no_deep_stack() {
    on_small_stack(|| {
        let event = response(&chain(5000, "[]"));
        let walked = tree(&event).walk().map(|(depth, node)| (depth, node.entry.id().unwrap()));
        assert!(walked.eq((0..5000).map(|depth| (depth, depth.to_string().into()))));
        assert_eq!(event.drift(), []);
        assert!(event.clone() == event && event != response(&chain(4999, "[]")));
        assert!(format!("{event:?}").contains("4999"));
        assert!(serde_json::to_string(&event).unwrap() == event.to_json().as_str());
    });
}

#[test]
fn a_deep_chain_with_a_bad_leaf_is_kept_whole() {
    on_small_stack(|| {
        assert_eq!(response(&chain(5000, "[1]")).drift()[0].pointer, "/data");
        let drift = response(&chain(5000, r#"[{"entry":{},"children":[]}]"#)).drift();
        assert_eq!(drift.len(), 1);
        assert!(drift[0].pointer.len() < 1000);
    });
}

#[test]
fn forks_and_labels_keep_their_order() {
    let node = |id, rest: &str| {
        format!(
            r#"{{"entry":{{"type":"session_info","id":"{id}","parentId":null}},"children":{rest}}}"#
        )
    };
    let fork = format!("[{},{}]", node("b", r#"[],"label":"here""#), node("c", "[]"));
    let event = response(&format!("[{},{}]", node("a", &fork), node("d", "[]")));

    let mut built = Tree::default();
    let a = built.push(None, SessionInfoEntry::new("a"));
    built.push(None, SessionInfoEntry::new("d"));
    let b = built.push(Some(a), SessionInfoEntry::new("b"));
    built.push(Some(a), SessionInfoEntry::new("c"));
    assert_ne!(tree(&event), &built);
    built[b].label = Some("here".into());
    assert_eq!(tree(&event), &built);
}
