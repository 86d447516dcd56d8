//! A budget of cost acts on the estimate, where the guest reports its cost late or never.

use guestwire_host::protocol::Format;
use guestwire_host::{Cause, ExitFile};

use super::*;

fn under_budget(format: Format, log: &str, most: f64) -> Outcome {
    let budget = ExitFile::parse(&format!("0\nmax-cost {most}")).unwrap();
    let activities = follow(Follower::new(format).with_exit_file(budget), log.as_bytes());
    outcomes(&activities)[0].clone()
}

#[test]
fn claude_code_is_stopped_long_before_its_result() {
    let whole = log("claude/bare-tools-2.1.358");
    let first_result = whole.lines().position(|line| line.contains(r#""tool_result""#)).unwrap();
    let start: String = whole.split_inclusive('\n').take(first_result + 1).collect();
    let run = under_budget(Format::Claude, &start, 0.001);
    assert_eq!((run.status, run.cause), (Status::Cancelled, Some(Cause::Limit)));
    assert!(run.reason.starts_with("the estimated cost reached"), "{}", run.reason);
}

#[test]
fn a_reported_cost_takes_the_place_of_the_estimate() {
    // The result reports 0.0323. With the estimates on top, that would pass the budget.
    let run = under_budget(Format::Claude, &log("claude/bare-tools-2.1.358"), 0.033);
    assert_eq!((run.status, run.estimated_cost), (Status::Succeeded, None));
}

#[test]
fn a_model_without_a_price_is_named_at_once() {
    let unknown = log("claude/bare-tools-2.1.358").replace("claude-sonnet-4-6", "in-house");
    let init = unknown.split_inclusive('\n').find(|line| line.contains(r#""init""#)).unwrap();
    let warnings = under_budget(Format::Claude, init, 1.0).warnings;
    assert!(
        warnings
            .iter()
            .any(|it| it.code == Some(WarningCode::NoPrice) && it.message.contains("`in-house`"))
    );

    // A saved session never reports a cost, so its guest must not run on.
    let unknown = log("claude/bare-tools-2.1.358.session").replace("claude-sonnet-4-6", "in-house");
    let run = under_budget(Format::ClaudeSession, &unknown, 1.0);
    assert!(run.status == Status::Cancelled && run.reason.contains("has no price"), "{run:?}");
}

#[test]
fn a_cost_that_claude_code_only_guessed_is_unknown() {
    let guessed = log("claude/bare-tools-2.1.358")
        .replace(r#""costBasis":"list""#, r#""costBasis":"unknown""#);
    let total = total(&[guessed.replace("claude-sonnet-4-6", "in-house")]);
    assert_eq!((total.usage.cost, total.unpriced_models), (None, vec![Some("in-house".into())]));
}
