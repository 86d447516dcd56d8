//! Reported costs, and estimates.

use super::*;

fn estimate(reply: &str) -> Option<f64> {
    report(&with_prices(), &[pi_run(reply)]).total.estimated_cost
}

#[test]
fn an_unknown_cost_is_not_zero_beside_a_run_that_spent_nothing() {
    let free = pi_run("'model':'m','usage':{'input':0,'cost':{'total':0}}");
    assert_eq!(total(std::slice::from_ref(&free)).usage.cost, Some(0.0));
    let both = total(&[free, pi_run("'model':'m','usage':{'input':5}")]);
    assert_eq!((both.usage.cost, both.unpriced_models), (None, vec![Some("m".into())]));
}

#[test]
fn a_reported_cost_stays_apart_from_estimates_and_unknowns() {
    let logs = [
        pi_run("'model':'m','usage':{'input':5,'cost':{'total':0.25}}"),
        pi_run("'model':'m','usage':{'input':5,'output':2}"),
        pi_run("'model':'painter','usage':{'input':5}"),
    ];
    let total = report(&with_prices(), &logs).total;
    assert_eq!((total.usage.cost, total.estimated_cost), (Some(0.25), Some(25.0)));
    assert_eq!(total.unpriced_models, [Some("painter".into())]);
}

#[test]
fn calls_whose_cost_comes_with_claudes_result_are_not_priced_again() {
    let whole = log("claude/tools-partial-2.1.358");
    let paid = report(&with_prices(), std::slice::from_ref(&whole)).total;
    assert!(paid.usage.cost > Some(0.0));
    assert_eq!((paid.estimated_cost, paid.unpriced_models.len()), (None, 0));

    let cut = whole.trim_end().rsplit_once('\n').unwrap().0;
    let unpaid = report(&with_prices(), &[cut.into()]).total;
    assert_eq!((unpaid.usage.cost, unpaid.estimated_cost), (None, Some(tokens(unpaid.usage))));
}

#[test]
fn cached_tokens_without_a_price_cost_as_much_as_input() {
    assert_eq!(estimate("'model':'m','usage':{'cacheRead':8,'cacheWrite':3}"), Some(4.0 + 3.0));
}

#[test]
fn a_long_prompt_has_its_own_price() {
    assert_eq!(estimate("'model':'m','usage':{'input':1000}"), Some(1000.0));
    assert_eq!(estimate("'model':'m','usage':{'input':999,'cacheRead':2}"), Some(1999.0));
}

#[test]
fn a_sum_of_calls_is_no_long_prompt() {
    let total = report(&with_prices(), &[log("gemini/tools-0.72.0")]).total;
    assert!(total.usage.cache_read > Some(1000));
    assert_eq!(total.estimated_cost, Some(tokens(total.usage)));
}

#[test]
fn a_providers_price_comes_first_and_must_cover_the_call() {
    assert_eq!(estimate("'provider':'reseller','model':'m','usage':{'input':2}"), Some(6.0));
    assert_eq!(estimate("'provider':'reseller','model':'m','usage':{'output':2}"), None);
}

#[test]
fn the_built_in_table_knows_aliases_and_retired_models() {
    for model in [
        "claude-sonnet-4-0",
        "anthropic/claude-sonnet-4.5",
        "gemini-3-pro-preview",
        "codex-mini-latest",
    ] {
        assert!(Prices::default().has_model(model), "{model}");
    }
}

#[test]
fn other_json_is_no_price_file() {
    for text in [
        "",
        "[]",
        "{}",
        r#"{"m":{"input_cost_per_token":"free"}}"#,
        r#"{"m":{"input_cost_per_token":-1}}"#,
    ] {
        assert!(text.parse::<Prices>().is_err(), "{text}");
    }
}

fn tokens(Usage { input, output, cache_read, cache_write, .. }: Usage) -> f64 {
    [input, output, cache_read, cache_write].into_iter().flatten().sum::<u64>() as f64
}
