//! Which results can be acted on, and which storage Thyme keeps.

use guestwire_protocol::thyme::{Decision, Storage, StorageProblem, TaskResult};

use crate::on_small_stack;

const TO: &str = "0x00000000000000000000000000000000000A11ce";

#[track_caller]
fn check_result(json: &str, expected: &str) {
    let verdict = match TaskResult::from_json(json).as_ref().map(TaskResult::validate) {
        Ok(Ok(Decision::Execute(calls))) => format!("execute {}", calls.len()),
        Ok(Ok(Decision::Skip(message))) => format!("skip {message:?}"),
        Ok(Err(invalid)) => invalid.to_string(),
        Err(error) => error.to_string(),
    };
    assert!(verdict.starts_with(expected), "{verdict}");
}

#[track_caller]
fn check_storage(json: &str, expected: Result<(), (StorageProblem, &str)>) {
    let verdict = Storage::from_json(json).unwrap().validate();
    assert_eq!(verdict.as_ref().map(|_| ()).map_err(|it| (it.problem, &*it.path)), expected);
}

#[test]
fn a_result_may_have_extra_keys_no_calls_and_no_message() {
    let call = format!(r#"{{"to":"{TO}","data":"0x","value":"1"}}"#);
    check_result(&format!(r#"{{"calls":[{call}],"canExec":true,"note":1}}"#), "execute 1");
    check_result(r#"{"canExec":true,"calls":[]}"#, "execute 0");
    check_result(r#"{"canExec":false,"message":"dry"}"#, r#"skip Some("dry")"#);
    check_result(r#"{"canExec":false,"calls":5}"#, "skip None");
}

#[test]
fn can_exec_must_be_a_boolean() {
    check_result(r#"{"canExec":1,"calls":[]}"#, "`canExec` is absent or of the wrong type");
    check_result("{}", "`canExec` is absent or of the wrong type");
    check_result(r#""done""#, "the JSON value is of the wrong type");
}

#[test]
fn every_call_needs_an_address_and_hex_data() {
    let second = |call: &str| {
        format!(r#"{{"canExec":true,"calls":[{{"to":"{TO}","data":"0xaB"}},{call}]}}"#)
    };
    check_result(r#"{"canExec":true}"#, "`canExec` is true, but `calls` is not");
    check_result(&second(&format!(r#"{{"to":"{TO}"}}"#)), "`canExec` is true, but `calls` is not");
    for to in [&TO[..41], &TO[2..], &format!("{TO}0"), &TO.replace('A', "g")] {
        check_result(&second(&format!(r#"{{"to":"{to}","data":"0x"}}"#)), "`calls[1].to`");
    }
    for data in ["", "ab", "0xg"] {
        check_result(&second(&format!(r#"{{"to":"{TO}","data":"{data}"}}"#)), "`calls[1].data`");
    }
}

#[test]
fn storage_is_an_object() {
    assert!(["[]", "null", "1"].iter().all(|json| Storage::from_json(json).is_err()));
    assert!(Storage::try_from(crate::json("[]")).is_err());
}

#[test]
fn keys_that_reach_a_prototype_are_forbidden_at_any_depth() {
    let at = |path| Err((StorageProblem::ForbiddenKey, path));
    check_storage(r#"{"__proto__":1}"#, at("$.__proto__"));
    check_storage(r#"{"a":{},"b":[[1,2],{"c":1,"constructor" :1}]}"#, at("$.b[1].constructor"));
    check_storage(r#"{"prot\u006ftype":1}"#, at(r"$.prot\u006ftype"));
    check_storage(r#"{"a":"prototype","b":[1,"constructor"],"Prototype":1}"#, Ok(()));
}

#[test]
fn numbers_must_be_finite_and_not_negative_zero() {
    check_storage(r#"{"a":[0,-0]}"#, Err((StorageProblem::NegativeZero, "$.a[1]")));
    check_storage(r#"{"a":-1e-999}"#, Err((StorageProblem::NegativeZero, "$.a")));
    check_storage(r#"{"a":1e999}"#, Err((StorageProblem::InfiniteNumber, "$.a")));
    check_storage(r#"{"a":[1e308,-0.5,"-0"]}"#, Ok(()));
}

#[test]
fn storage_200_000_deep_is_checked_to_the_bottom() {
    on_small_stack(|| {
        let nested =
            |leaf| format!(r#"{{"a":{}{leaf}{}}}"#, "[".repeat(200_000), "]".repeat(200_000));
        check_storage(&nested("0"), Ok(()));
        let path = format!("$…{}[1]", "[0]".repeat(31));
        check_storage(&nested("[[]],-0"), Err((StorageProblem::NegativeZero, &path)));
    });
}

#[test]
fn the_size_limit_is_inclusive_and_on_compact_json() {
    let sized = |size: usize| format!(r#"{{ "a": "{}" }}"#, "x".repeat(size - 8));
    check_storage(&sized(Storage::MAX_BYTES), Ok(()));
    check_storage(&sized(Storage::MAX_BYTES + 1), Err((StorageProblem::TooLarge, "$")));
}
