//! The JSON of objects.

use guestwire_protocol::internal::{Member, write_string};
use guestwire_protocol::{Json, Map};

use super::value::Value;

/// Writes an object's members.
pub struct Writer<'a> {
    out: &'a mut String,
    is_empty: bool,
}

/// How a member is written: [`Writer::always`] or [`Writer::unless_absent`].
#[derive(Clone, Copy)]
pub enum Keys {
    All,
    Present,
}

impl<'a> Writer<'a> {
    pub fn object(out: &'a mut String, write: impl FnOnce(&mut Self)) {
        out.push('{');
        let mut writer = Self { out, is_empty: true };
        write(&mut writer);
        writer.out.push('}');
    }

    /// Writes a key, and gives the place for its value.
    pub fn key(&mut self, key: &str) -> &mut String {
        self.out.push_str(if self.is_empty { "" } else { "," });
        self.is_empty = false;
        write_string(key, self.out);
        self.out.push(':');
        self.out
    }

    pub fn member(&mut self, keys: Keys, key: &str, value: &impl Value) {
        match keys {
            Keys::All => self.always(key, value),
            Keys::Present => self.unless_absent(key, value),
        }
    }

    pub fn always(&mut self, key: &str, value: &impl Value) {
        value.write(self.key(key));
    }

    pub fn unless_absent(&mut self, key: &str, value: &impl Value) {
        if !value.is_absent() {
            value.write_briefly(self.key(key));
        }
    }
}

/// An object's members, to be read by key.
pub struct Members(Map<Json>);

impl Members {
    pub fn of(json: &Json) -> Option<Self> {
        json.as_str().starts_with('{').then(|| Self(json.members().collect()))
    }

    pub fn raw(&self, key: &str) -> Option<&Json> {
        self.0.get(key)
    }

    /// `None` if the member does not fit, or is required and absent.
    pub fn get<T: Value>(&self, key: &str) -> Option<T> {
        self.raw(key).map_or_else(T::absent, T::read)
    }

    /// Replaces `field` if the member is there. `None` if it does not fit.
    pub fn update<T: Value>(&self, key: &str, field: &mut T) -> Option<()> {
        if let Some(json) = self.raw(key) {
            *field = T::read(json)?;
        }
        Some(())
    }
}

/// A member for a schema. `field` is never called: it only names the member's type.
pub fn member<O, T: Value>(key: &'static str, _field: fn(&O) -> Option<&T>) -> Member {
    Member { key, doc: "", required: T::absent().is_none(), shape: T::shape() }
}
