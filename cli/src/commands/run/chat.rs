//! `run --prompt`: a session of one turn for each prompt.

use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};
use guestwire_host::session::{Agent, Event, Session};
use guestwire_protocol::Format;

use super::args::Args;
use super::asking::Asker;
use super::screen::Screen;
use crate::input::Audience;
use crate::output;

pub async fn chat(args: &Args, command: Command, screen: Screen) -> Result<ExitCode> {
    let format = args.options.format.or_else(|| format_of_program(&command));
    let format = format.context("with --prompt, say which agent this is by --format")?;
    let asker = Asker::new(args.approve, args.secrets.redactor(Audience::People)?);
    let mut builder = Session::builder(Agent::new(format, command))
        .with_supervisor(args.supervisor(Some(format))?);
    if let Some(id) = &args.resume {
        builder = builder.with_resume(id);
    }
    let session = builder.spawn().await?;
    let shown = Chat { screen, asker }.hold(&session, &args.prompt).await;
    // If printing failed, the agent is still running and must be stopped.
    session.cancel();
    session.close().await;
    shown
}

/// An agent is silent until its first prompt, so only its program's name can show its format.
fn format_of_program(command: &Command) -> Option<Format> {
    match Path::new(command.get_program()).file_stem()?.to_str()? {
        "codex" => Some(Format::CodexApp),
        name if name.ends_with("-acp") => Some(Format::Acp),
        _ if command.get_args().any(|argument| argument == "acp" || argument == "--acp") => {
            Some(Format::Acp)
        }
        name => name.parse().ok(),
    }
}

struct Chat {
    screen: Screen,
    asker: Asker,
}

impl Chat {
    async fn hold(mut self, session: &Session, prompts: &[String]) -> Result<ExitCode> {
        for (index, prompt) in prompts.iter().enumerate() {
            if !self.take_turn(session, prompt).await? {
                self.screen.is_fine = false;
                if let left @ 1.. = prompts.len() - index - 1 {
                    output::note(format_args!("prompts that were not sent: {left}"));
                }
                break;
            }
        }
        let mut rest = session.events();
        let (closing, waits_for_work) = (session.clone(), self.screen.is_fine);
        tokio::spawn(async move {
            if waits_for_work {
                closing.idle().await;
            }
            closing.close().await;
        });
        while let Some(event) = self.screen.wait(rest.next()).await? {
            self.show(event).await?;
        }
        self.screen.finish(session.take_recording_error())
    }

    /// Sends one prompt and shows its events. Returns whether the turn succeeded.
    async fn take_turn(&mut self, session: &Session, prompt: &str) -> Result<bool> {
        let mut turn = match session.prompt(prompt).start().await {
            Ok(turn) => turn,
            Err(error) => {
                output::note(format_args!("a prompt could not be sent: {error}"));
                return Ok(false);
            }
        };
        while let Some(event) = self.screen.wait(turn.next()).await? {
            self.show(event).await?;
        }
        Ok(turn.outcome().await.is_success())
    }

    async fn show(&mut self, event: Event) -> Result<()> {
        match event.into_update() {
            Ok(update) => self.screen.show(update)?,
            Err(asking) => {
                self.screen.flush()?;
                self.asker.answer(asking).await;
            }
        }
        Ok(())
    }
}
