//! Estimating what tokens cost, where the guest does not say.

mod model_name;
mod prices;
mod tariff;

pub use model_name::plain_name;
pub use prices::{InvalidPrices, Prices};
pub use tariff::Rates;
