//! The command line is part of the compatibility promise.

use crate::support::run;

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
    let help = run(&["--help"], "").quiet_success();
    let commands = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .map_while(|line| line.split_whitespace().next());
    let flags = |command: &str| {
        let help = run(&[command, "-h"], "").quiet_success();
        let starts = help.lines().map(str::trim).filter(|line| line.starts_with('-'));
        format!(
            "{command}: {}\n",
            starts.filter_map(|line| line.split("  ").next()).collect::<Vec<_>>().join(" | ")
        )
    };
    insta::assert_snapshot!(
        commands.filter(|command| *command != "help").map(flags).collect::<String>()
    );
}
