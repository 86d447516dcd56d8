//! Tables of prices, in the form of `LiteLLM`'s file.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashMapExt};
use guestwire_protocol::Json;

use super::model_name::{alias_as_listed, plain_name, without_context_size, without_date};
use super::tariff::{Rates, Tariff};
use crate::model::Billing;

/// `make_table.py` beside it makes it from `LiteLLM`'s file, which is under the MIT licence.
static BUILT_IN: LazyLock<Table> =
    LazyLock::new(|| include_str!("table.json").parse().expect("the built-in table is valid"));

/// How the keys start that give a model's list price under a platform's name for it.
const PLATFORMS: [&str; 3] = ["anthropic.", "vertex_ai/", "gemini/"];

/// What the tokens of each model cost, in US dollars.
///
/// The default is a dated table of the models of Anthropic, OpenAI and Google. To override it, parse
/// `LiteLLM`'s `model_prices_and_context_window.json`, or a file of your own in that form. A model
/// that the file lacks keeps its built-in price.
///
/// ```
/// use guestwire_host::stats::Prices;
///
/// let prices: Prices = r#"{"m1": {"input_cost_per_token": 1e-6, "output_cost_per_token": 4e-6}}"#.parse()?;
/// assert!(prices.has_model("m1") && prices.has_model("claude-sonnet-4-6[1m]"));
/// # Ok::<(), guestwire_host::stats::InvalidPrices>(())
/// ```
#[derive(Debug, Clone, Default)]
#[allow(clippy::doc_markdown, reason = "OpenAI is a name")]
pub struct Prices {
    overrides: Option<Arc<Table>>,
}

/// The text is no JSON object, or has no model with a price for tokens.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InvalidPrices(String);

#[derive(Debug)]
struct Table {
    date: Option<String>,
    tariffs: HashMap<String, Arc<Tariff>>,
}

impl Prices {
    /// What an estimate is marked with: the built-in table's date, as in `2026-12-31`, or `your file`.
    pub fn edition(&self) -> &str {
        self.overrides.as_deref().unwrap_or(&BUILT_IN).date.as_deref().unwrap_or("your file")
    }

    /// Whether it has a price for `model`, under any of its spellings.
    pub fn has_model(&self, model: &str) -> bool {
        self.tariff(None, model).is_some()
    }

    pub(crate) fn rates(
        &self,
        provider: Option<&str>,
        model: &str,
        billing: &Billing,
        prompt: u64,
    ) -> Option<Rates> {
        self.tariff(provider, model)?.rates(billing, prompt)
    }

    fn tariff(&self, provider: Option<&str>, model: &str) -> Option<&Tariff> {
        let own = self.overrides.as_ref().and_then(|table| table.tariff(provider, model));
        own.or_else(|| BUILT_IN.tariff(provider, model))
    }
}

impl Table {
    /// The most exact spelling counts, since a platform or one of its regions can cost more.
    fn tariff(&self, provider: Option<&str>, model: &str) -> Option<&Tariff> {
        let find = |name: &str| self.tariffs.get(name).map(|tariff| &**tariff);
        let model = without_context_size(model);
        let exact = provider.and_then(|provider| find(&[provider, "/", model].concat()));
        exact.or_else(|| find(model)).or_else(|| {
            let last_part = model.rsplit('/').next().unwrap_or(model);
            let plain = plain_name(last_part);
            find(last_part)
                .or_else(|| find(&plain))
                .or_else(|| find(without_date(&plain)?))
                .or_else(|| find(&alias_as_listed(&plain)?))
        })
    }
}

impl FromStr for Table {
    type Err = InvalidPrices;

    fn from_str(text: &str) -> Result<Self, InvalidPrices> {
        let file = Json::from_json(text.trim_start_matches('\u{FEFF}'));
        let file = file.map_err(|error| InvalidPrices(error.to_string()))?;
        let (mut date, mut tariffs, mut by_plain_name) = (None, HashMap::new(), Vec::new());
        for (model, entry) in file.members() {
            if model == "about" {
                date = entry.get("date").and_then(|date| date.to_text()).map(Into::into);
            }
            let Some(tariff) = Tariff::of(&entry).map(Arc::new) else { continue };
            if let Some(name) = PLATFORMS.iter().find_map(|start| model.strip_prefix(start)) {
                by_plain_name.push((plain_name(name).into_owned(), Arc::clone(&tariff)));
            }
            tariffs.insert(model.to_string(), tariff);
        }
        if tariffs.is_empty() {
            return Err(InvalidPrices("no model in it has an `input_cost_per_token`".into()));
        }
        // A retired model can be left under a platform's name alone.
        for (name, tariff) in by_plain_name {
            let undated = without_date(&name).map(str::to_owned);
            for name in [name].into_iter().chain(undated) {
                tariffs.entry(name).or_insert_with(|| Arc::clone(&tariff));
            }
        }
        Ok(Self { date, tariffs })
    }
}

impl FromStr for Prices {
    type Err = InvalidPrices;

    fn from_str(text: &str) -> Result<Self, InvalidPrices> {
        Ok(Self { overrides: Some(Arc::new(text.parse()?)) })
    }
}

impl fmt::Display for InvalidPrices {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "not a price file of LiteLLM's: {}", self.0)
    }
}

impl std::error::Error for InvalidPrices {}
