//! A Thyme task's environment.

use std::collections::BTreeMap;
use std::io;

use guestwire_protocol::WireForm;
use guestwire_protocol::thyme::{
    Callback, Invocation, InvocationError, Phase, Storage, StorageSource,
};

use crate::{json, recorded_like};

const ACCOUNT: &str = "0x00000000000000000000000000000000000a11ce";
const CALLBACK: (&str, &str) = ("THYME_PHASE", "callback");

/// Reads the required variables and these, which override them.
fn read(variables: &[(&str, &str)]) -> Result<Invocation, InvocationError> {
    let required = [("THYME_ACCOUNT", ACCOUNT), ("RPC_URL", "rpc")];
    Invocation::from_env(required.iter().chain(variables).copied())
}

/// Asserts that the last variable is refused by name, and that its value is not quoted.
#[track_caller]
fn check_refused(variables: &[(&str, &str)]) {
    let (name, _) = variables.last().unwrap();
    let error = read(variables).unwrap_err();
    assert_eq!(error.variable(), *name);
    assert!(error.to_string().starts_with(name));
    assert!(!format!("{error} {error:?}").contains("hunter2"), "{error}");
}

#[test]
fn every_recorded_environment_is_read_and_survives_being_written() {
    for (path, text) in recorded_like("thyme/cloud-", ".expected.json") {
        let env = json(&text).get("inputs").unwrap().get("env").unwrap();
        let env: BTreeMap<String, String> = env.parse().unwrap();
        let invocation = Invocation::from_env(&env).expect(&path);
        assert_eq!(invocation.args, json(&env["TASK_ARGS"]), "{path}");
        assert_eq!(invocation.trigger.is_some(), env.contains_key("THYME_TRIGGER_JSON"), "{path}");
        assert!(invocation.trigger.iter().all(|trigger| trigger.drift().is_empty()), "{path}");
        assert!(invocation.to_env().iter().all(|(name, _)| Invocation::VARIABLES.contains(name)));
        assert_eq!(Invocation::from_env(invocation.to_env()), Ok(invocation), "{path}");
    }
}

#[test]
fn unset_variables_have_their_defaults() {
    let invocation = read(&[("HOME", "/")]).unwrap();
    assert_eq!(invocation, Invocation::new(ACCOUNT, "rpc"));
    assert_eq!((invocation.phase, invocation.args), (Phase::Run, json("{}")));
    assert_eq!(invocation.storage, StorageSource::Inline(Storage::from_json("{}").unwrap()));
    assert_eq!((invocation.storage_output_path, invocation.trigger), (None, None));
}

#[test]
fn a_missing_required_variable_is_named() {
    let missing = |set| Invocation::from_env([set]).unwrap_err().to_string();
    assert_eq!(missing(("RPC_URL", "rpc")), "THYME_ACCOUNT is not set");
    assert_eq!(missing(("THYME_ACCOUNT", ACCOUNT)), "RPC_URL is not set");
    assert_eq!(read(&[CALLBACK]).unwrap_err().to_string(), "THYME_CALLBACK is not set");
}

#[test]
fn an_invalid_variable_is_named() {
    check_refused(&[("THYME_ACCOUNT", "0xhunter2")]);
    check_refused(&[("RPC_URL", "")]);
    check_refused(&[("TASK_ARGS", "")]);
    check_refused(&[("TASK_ARGS", "{hunter2")]);
    check_refused(&[("THYME_STORAGE_JSON", "")]);
    check_refused(&[("THYME_STORAGE_JSON", r#"["hunter2"]"#)]);
    check_refused(&[CALLBACK, ("THYME_CALLBACK", "onFail"), ("THYME_CALLBACK_PAYLOAD", "hunter2")]);
}

#[test]
fn what_upstream_silently_ignores_is_an_error_too() {
    check_refused(&[("THYME_PHASE", "Callback")]);
    check_refused(&[("THYME_SECRETS_JSON", r#"{"KEY":"hunter2""#)]);
    check_refused(&[("THYME_SECRETS_JSON", r#"{"hunter2":1}"#)]);
    check_refused(&[("THYME_TRIGGER_JSON", r#"{"type":"hunter2"}"#)]);
    check_refused(&[("THYME_TRIGGER_JSON", r#"{"type":"event"}"#)]);
}

#[cfg(unix)]
#[test]
fn only_a_path_may_be_invalid_utf8() {
    use std::ffi::OsString;
    use std::os::unix::ffi::OsStringExt;

    let with = |name| {
        let env = Invocation::new(ACCOUNT, "rpc").to_env().into_iter();
        Invocation::from_env(env.chain([(name, OsString::from_vec(vec![0xFF]))]))
    };
    assert_eq!(with("TASK_ARGS").unwrap_err().to_string(), "TASK_ARGS is not UTF-8");
    assert!(with("THYME_STORAGE_OUTPUT_PATH").unwrap().storage_output_path.is_some());
}

#[test]
fn the_checksum_of_the_account_is_not_checked() {
    let account = ACCOUNT.replace("ce", "cE");
    assert_eq!(read(&[("THYME_ACCOUNT", &account)]).unwrap().account, account);
}

#[test]
fn a_storage_path_wins_over_inline_storage_unless_it_is_empty() {
    let storage = |path, inline| {
        read(&[("THYME_STORAGE_INPUT_PATH", path), ("THYME_STORAGE_JSON", inline)]).unwrap().storage
    };
    assert_eq!(storage("in.json", "not even JSON"), StorageSource::File("in.json".into()));
    let inline = r#"{"n":1}"#;
    assert_eq!(storage("", inline), StorageSource::Inline(Storage::from_json(inline).unwrap()));
    assert_eq!(read(&[("THYME_STORAGE_OUTPUT_PATH", "")]).unwrap().storage_output_path, None);
}

#[test]
fn loading_a_storage_file_is_a_separate_call_with_no_fallback() {
    let source = StorageSource::File("in.json".into());
    let loaded = source.load(|path| Ok(format!(r#"{{"from":"{}"}}"#, path.display())));
    assert_eq!(loaded.unwrap().as_json(), &json(r#"{"from":"in.json"}"#));
    for content in [Err(io::ErrorKind::NotFound.into()), Ok("[]".into())] {
        let error = source.load(|_| content).unwrap_err().to_string();
        assert!(error.starts_with("THYME_STORAGE_INPUT_PATH names in.json: "), "{error}");
    }
}

#[test]
fn callback_variables_count_only_in_the_callback_phase() {
    let hook = ("THYME_CALLBACK", "onFail");
    assert_eq!(read(&[hook, ("THYME_CALLBACK_PAYLOAD", "{")]).unwrap().phase, Phase::Run);
    let phase =
        read(&[CALLBACK, hook, ("THYME_CALLBACK_PAYLOAD", r#"{"reason":"a"}"#)]).unwrap().phase;
    let Phase::Callback(Callback::OnFail(payload)) = phase else { panic!("{phase:?}") };
    assert_eq!(payload.reason, Some("a".into()));
}

#[test]
fn a_hook_of_any_name_can_be_called() {
    let invocation = read(&[CALLBACK, ("THYME_CALLBACK", "onNew")]).unwrap();
    let Phase::Callback(callback) = &invocation.phase else { panic!("{invocation:?}") };
    assert_eq!((callback.hook().as_str(), callback.payload()), ("onNew", json("{}")));
    assert_eq!(Invocation::from_env(invocation.to_env()), Ok(invocation));
}

#[test]
fn debug_shows_no_secret() {
    let invocation =
        read(&[("THYME_SECRETS_JSON", r#"{"KEY":"hunter2"}"#), ("RPC_URL", "rpc/hunter2")])
            .unwrap();
    assert_eq!(invocation.secrets.get("KEY"), Some("hunter2"));
    let shown = format!("{invocation:?} {invocation:#?} {:?}", invocation.secrets);
    assert!(!shown.contains("hunter2"), "{shown}");
}
