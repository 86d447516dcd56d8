//! The folders in which agents save their sessions on this machine.

use std::env;
use std::path::PathBuf;

use anyhow::{Result, ensure};

/// Each agent's folders that exist, where its own variables place them.
pub fn session_folders() -> Result<Vec<PathBuf>> {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    let home = env::home_dir();
    let in_home = |folder| home.as_ref().map(|home| home.join(folder));

    let claude = variable("CLAUDE_CONFIG_DIR").or_else(|| in_home(".claude"));
    let codex = variable("CODEX_HOME").or_else(|| in_home(".codex"));
    let gemini = variable("GEMINI_CLI_HOME").or_else(|| home.clone());
    let pi = variable("PI_CODING_AGENT_DIR").or_else(|| in_home(".pi/agent"));
    let usual = [
        claude.map(|folder| folder.join("projects")),
        codex.as_ref().map(|folder| folder.join("sessions")),
        codex.map(|folder| folder.join("archived_sessions")),
        variable("PI_CODING_AGENT_SESSION_DIR").or_else(|| Some(pi?.join("sessions"))),
    ];
    // Gemini CLI keeps much else beside each project's chats, such as checkpoints and shell history.
    let projects = gemini.and_then(|folder| folder.join(".gemini/tmp").read_dir().ok());
    let chats =
        projects.into_iter().flatten().flatten().map(|project| project.path().join("chats"));
    let mut folders: Vec<_> =
        usual.into_iter().flatten().chain(chats).filter(|it| it.is_dir()).collect();
    folders.sort();
    ensure!(
        !folders.is_empty(),
        "--local found no sessions of Claude Code, Codex, Gemini CLI or Pi in their usual folders"
    );
    Ok(folders)
}
