//! A caller's options, whose types the wrapper has checked.

use guestwire_codecs::log::WrapperDetector;
use guestwire_codecs::{Decoder, Detector};
use guestwire_host::export::AgUi;
use guestwire_host::protocol::thyme;
use guestwire_host::{Detail, Follower, LogFollower, Redactor};
use guestwire_protocol::{Format, Json};
use wasm_bindgen::JsError;

#[derive(Clone)]
pub struct Options(Json);

/// What the bytes are.
#[derive(Clone, Copy)]
pub enum Input {
    /// A log, whose wrapper is taken off.
    Log,
    /// One stream, whose items keep their bytes.
    Stream,
    BothPipes,
}

impl Options {
    pub fn parse(json: &str) -> Result<Self, JsError> {
        Ok(Self(Json::from_json(json)?))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.0.get(key)?.to_text().map(String::from)
    }

    pub fn value<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.0.get(key)?.as_str().parse().ok()
    }

    fn is_container_log(&self) -> bool {
        self.value("containerLog").unwrap_or(false)
    }

    fn decoder(&self, format: Format) -> Decoder<Format> {
        let mut decoder = Decoder::new(format);
        if let Some(max_bytes) = self.value::<u64>("maxBytes") {
            // A limit beyond the address space is none.
            decoder = decoder.with_max_bytes(max_bytes.try_into().unwrap_or(usize::MAX));
        }
        if let Some(recover) = self.value("recover") {
            decoder = decoder.with_recovery(recover);
        }
        decoder
    }

    pub fn follower(&self, input: Input, detail: Detail) -> Result<LogFollower, JsError> {
        let follower = match self.text("format") {
            Some(name) => Follower::new(self.decoder(name.parse()?)),
            None => {
                let options = self.clone();
                Follower::detecting_with(Detector::new(), move |format| options.decoder(format))
            }
        };
        let is_callback = self.text("phase").is_some_and(|phase| phase == "callback");
        let callback = is_callback.then_some(thyme::Setting::Callback);
        let follower = follower.with_detail(detail).with_options(callback);
        let own_bytes = |follower: Follower| {
            LogFollower::without_wrapper(follower.with_container_log(self.is_container_log()))
        };
        Ok(match input {
            Input::Log if self.is_container_log() => {
                LogFollower::with_detector(follower, WrapperDetector::expecting())
            }
            Input::Log => LogFollower::new(follower),
            Input::Stream => own_bytes(follower),
            Input::BothPipes => own_bytes(follower).with_both_pipes(true),
        })
    }

    /// `None` if nothing is to be masked.
    pub fn redactor(&self) -> Result<Option<Redactor>, JsError> {
        let secrets: Vec<String> =
            self.0.get("secrets").map(|list| list.parse()).transpose()?.unwrap_or_default();
        let credentials = self.value("redact").unwrap_or(false);
        let redactor = Redactor::new().with_credentials(credentials);
        let redactor =
            secrets.iter().fold(redactor, |redactor, secret| redactor.with_secret(secret));
        Ok((credentials || !secrets.is_empty()).then_some(redactor))
    }

    pub fn ag_ui(&self) -> AgUi {
        let mut exporter =
            AgUi::new().with_user_messages(self.value("userMessages").unwrap_or(true));
        if let Some(id) = self.text("threadId") {
            exporter = exporter.with_thread_id(id);
        }
        if let Some(id) = self.text("runId") {
            exporter = exporter.with_run_id(id);
        }
        exporter
    }
}
