//! Runs a guest once for each run id, streams it as AG-UI, and resumes from `Last-Event-ID`.
//!
//! It prints its address. `GET /threads/THREAD/runs/RUN` starts that run, or joins it.
//! Every frame stays in memory, where a real service would store them and let old runs go.

use std::collections::HashMap;
use std::convert::Infallible;
use std::error::Error;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Router, routing::get};
use futures_util::stream;
use guestwire_host::export::{AgUi, AgUiFrame};
use guestwire_host::{Supervisor, Update, protocol::Format};
use tokio::net::TcpListener;
use tokio::sync::{Mutex, watch};

/// A run's frames so far. The channel closes when the guest is gone.
type Frames = watch::Receiver<Vec<AgUiFrame>>;
type Refusal = (StatusCode, String);

struct Service {
    supervisor: Supervisor,
    program: String,
    arguments: Vec<String>,
    runs: Mutex<HashMap<(String, String), Frames>>,
}

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let usage = "usage: serve FORMAT COMMAND...";
    let mut arguments = std::env::args().skip(1);
    let format = arguments.next().ok_or(usage)?.parse()?;
    let app = app(format, arguments.next().ok_or(usage)?, arguments.collect());
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    println!("{}", listener.local_addr()?);
    Ok(axum::serve(listener, app).await?)
}

fn app(format: Format, program: String, arguments: Vec<String>) -> Router {
    let supervisor = Supervisor::new(format).with_timeout(Duration::from_secs(600));
    let service = Service { supervisor, program, arguments, runs: Mutex::default() };
    Router::new().route("/threads/{thread}/runs/{run}", get(serve)).with_state(Arc::new(service))
}

async fn serve(
    State(service): State<Arc<Service>>,
    Path(ids): Path<(String, String)>,
    headers: HeaderMap,
) -> Result<Response, Refusal> {
    // Frames count from 1, so the last id is also how many the client has.
    let seen = headers.get("last-event-id").map_or(Some(0), |id| id.to_str().ok()?.parse().ok());
    let seen: usize = seen.ok_or((StatusCode::BAD_REQUEST, "Last-Event-ID is no number".into()))?;
    let mut runs = service.runs.lock().await;
    let frames = match runs.get(&ids) {
        Some(frames) => frames.clone(),
        None if seen > 0 => return Err((StatusCode::NOT_FOUND, "no such run to resume".into())),
        None => {
            let frames = service.start(&ids.0, &ids.1)?;
            runs.entry(ids).or_insert(frames).clone()
        }
    };
    // A browser reconnects for ever, unless it gets this status.
    if frames.has_changed().is_err() && frames.borrow().len() <= seen {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let events = stream::unfold((frames, seen), |(mut frames, seen)| async move {
        let frame = frames.wait_for(|frames| frames.len() > seen).await.ok()?[seen].clone();
        let event = Event::default().id(frame.id().to_string()).data(frame.data());
        Some((Ok::<_, Infallible>(event), (frames, seen + 1)))
    });
    Ok(Sse::new(events).keep_alive(KeepAlive::default()).into_response())
}

impl Service {
    /// The guest has a task of its own, so it goes on while its client is away.
    fn start(&self, thread: &str, run: &str) -> Result<Frames, Refusal> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        let cannot_start = |error| (StatusCode::INTERNAL_SERVER_ERROR, format!("{error}"));
        let mut guest = self.supervisor.spawn(command).map_err(cannot_start)?;
        let mut ag_ui =
            AgUi::new().with_thread_id(thread).with_run_id(run).with_user_messages(false);
        let (sender, frames) = watch::channel(Vec::new());
        tokio::spawn(async move {
            while let Some(update) = guest.next().await {
                if let Update::Activity(activity) = update {
                    sender.send_modify(|frames| frames.extend(ag_ui.push_frames(&activity)));
                }
            }
        });
        Ok(frames)
    }
}

#[cfg(test)]
mod tests;
