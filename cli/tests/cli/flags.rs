//! The command line is part of the compatibility promise.

use crate::START;
use crate::support::{run, run_with};

fn commands() -> Vec<String> {
    let help = run(&["--help"], "").quiet_success();
    let list = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = list.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    names.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
}

#[test]
fn completions_know_the_commands_and_the_formats() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run(&["completions", shell], "").quiet_success();
        assert!(script.contains("summary") && script.contains("agentskit-flow"), "{shell}");
    }
}

/// A later release may add to this list, but must not take from it.
#[test]
fn every_command_keeps_its_flags() {
    let flags = |command: &String| {
        let help = run(&[command, "-h"], "").quiet_success();
        let starts = help
            .lines()
            .filter(|line| !line.starts_with("       "))
            .map(str::trim)
            .filter(|line| line.starts_with('-'));
        format!(
            "{command}: {}\n",
            starts.filter_map(|line| line.split("  ").next()).collect::<Vec<_>>().join(" | ")
        )
    };
    insta::assert_snapshot!(commands().iter().map(flags).collect::<String>());
}

#[test]
fn help_wraps_has_an_example_for_each_command_and_lists_the_formats_once() {
    let help = |args: &[&str]| run_with(&[("COLUMNS", "70")], args, "").quiet_success();
    assert_eq!(help(&["--help"]).matches("agentskit-flow").count(), 1);
    for command in commands() {
        let help = help(&[&command, "--help"]);
        assert!(help.contains(&format!("Example: guestwire {command} ")), "{help}");
        assert!(!help.contains("agentskit-flow"), "{help}");
        assert!(
            help.lines().all(|line| line.chars().count() <= 70 || line.starts_with("Usage")),
            "{help}"
        );
    }
}

#[test]
fn a_size_can_have_a_unit() {
    let line = format!("{{\"type\":\"x\",\"pad\":\"{}\"}}\n", "x".repeat(1000));
    let decode = |size| run(&["decode", "--format=pi", "--max-bytes", size], &line).stdout;
    assert!(decode("1000").contains("too_long") && !decode("1K").contains("too_long"));
    assert_eq!(run(&["replay", "--format=pi", "--chunk=1M"], START).quiet_success(), START);
    run(&["decode", "--max-bytes=1Q"], "").assert_exit(2, &["such as 64K or 1M"]);
}
