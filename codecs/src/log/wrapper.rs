//! The ways in which a guest's output is stored.

use std::fmt;

use memchr::memmem;

use crate::detect::may_show_format;

/// What a log puts around a guest's output.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Wrapper {
    /// The binary frames of Docker's attach and logs API, which give the pipe.
    DockerFrames,
    /// Docker's `json-file` driver: `{"log":…,"stream":…,"time":…}`.
    DockerJson,
    /// `journalctl --output json`.
    JournalJson,
    /// Both directions of a session: `{"dir":"in","record":…}` for stdin, and `"out"` for stdout.
    Directions,
    /// A Kubernetes node's file: `TIME stdout F `, with `P` for a line that goes on.
    Cri,
    /// `kubectl logs --prefix`: `[pod/NAME/CONTAINER] `, and a time if one was asked for.
    Kubectl,
    /// `docker compose logs`: `NAME | `, and a time if one was asked for.
    DockerCompose,
    /// `journalctl` in its `short` modes and `with-unit`: `TIME HOST NAME[PID]: `.
    Journal,
    /// A GitHub Actions log: a time with seven decimals, behind the job and step if `gh` printed it.
    GitHubActions,
    /// A GitLab job's log with timestamps: `TIME 01O `, with `+` for a line that continues the last.
    GitLab,
    /// `aws logs tail`: `TIME STREAM `.
    AwsLogs,
    /// `docker logs --timestamps` or `kubectl logs --timestamps`: an RFC 3339 time and a space.
    Timestamps,
    /// Jenkins's timestamper: `[TIME] `, or a time and two spaces.
    Jenkins,
    /// `ts`, or `aws logs tail --format short`: a time in any other usual form, and a space.
    Ts,
    /// A terminal capture: escape sequences at either end of a line.
    Terminal,
}

impl Wrapper {
    /// Every wrapper. Of two that fit the same lines, the more specific comes first.
    pub const ALL: &[Self] = &[
        Self::DockerFrames,
        Self::DockerJson,
        Self::JournalJson,
        Self::Directions,
        Self::Cri,
        Self::Kubectl,
        Self::DockerCompose,
        Self::Journal,
        Self::GitHubActions,
        Self::GitLab,
        Self::AwsLogs,
        Self::Timestamps,
        Self::Jenkins,
        Self::Ts,
        Self::Terminal,
    ];

    /// Whether its lines can say which pod, container, unit or job wrote them.
    pub fn names_sources(self) -> bool {
        matches!(
            self,
            Self::Kubectl
                | Self::DockerCompose
                | Self::Journal
                | Self::JournalJson
                | Self::GitHubActions
                | Self::AwsLogs
        )
    }

    /// Whether these whole `lines` of a log with this wrapper could show a format. Asking is much
    /// faster than unwrapping them.
    ///
    /// If it is `false`, a [`Detector`](crate::Detector) would find nothing in them.
    pub fn may_show_format(self, lines: &[u8]) -> bool {
        match self {
            Self::DockerFrames | Self::JournalJson => true,
            // Quotes are escaped in Docker's JSON entries.
            Self::DockerJson => {
                [r#"\":"#, "__"].iter().any(|sign| memmem::find(lines, sign.as_bytes()).is_some())
            }
            _ => may_show_format(lines),
        }
    }

    /// Whether each of its lines is a JSON object.
    pub(super) fn has_entries(self) -> bool {
        matches!(self, Self::DockerJson | Self::JournalJson | Self::Directions)
    }
}

/// Names it for people, as in "this looks like a CRI log".
impl fmt::Display for Wrapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::DockerFrames => "the frames of Docker's API",
            Self::DockerJson => "Docker's json-file log",
            Self::JournalJson => "the output of `journalctl --output json`",
            Self::Directions => "a log of both directions",
            Self::Cri => "a CRI log",
            Self::Kubectl => "the output of `kubectl logs --prefix`",
            Self::DockerCompose => "the output of `docker compose logs`",
            Self::Journal => "the output of `journalctl`",
            Self::GitHubActions => "a GitHub Actions log",
            Self::Timestamps => "the output of `docker logs --timestamps`",
            Self::GitLab => "a GitLab job's log",
            Self::AwsLogs => "the output of `aws logs tail`",
            Self::Jenkins => "a Jenkins log with timestamps",
            Self::Ts => "the output of `ts`",
            Self::Terminal => "a terminal capture",
        })
    }
}
