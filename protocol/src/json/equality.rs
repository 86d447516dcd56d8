//! Whether `JSON.parse` gives equal values for two texts.
//!
//! Each distinct value gets a number, from the leaves up, so depth costs no stack.

use std::collections::{BTreeMap, HashMap};

use super::{Reader, Token, Tokens};
use crate::Text;

type Id = usize;

#[derive(PartialEq, Eq, Hash)]
enum Value<'a> {
    Word(&'a str),
    Number(u64),
    String(Text),
    Array(Vec<Id>),
    Object(BTreeMap<Id, Id>),
}

/// Both texts must be valid JSON.
pub(crate) fn same_value(a: &str, b: &str) -> bool {
    a == b || {
        let mut ids = HashMap::new();
        identify(a, &mut ids) == identify(b, &mut ids)
    }
}

fn identify<'a>(json: &'a str, ids: &mut HashMap<Value<'a>, Id>) -> Option<Id> {
    let (mut finished, mut starts) = (Vec::new(), Vec::new());
    for token in Tokens::new(json) {
        let value = match token {
            Token::Word(word) => Value::Word(word),
            // Adding zero turns -0 into 0.
            Token::Number(spelled) => Value::Number((spelled.parse::<f64>().ok()? + 0.0).to_bits()),
            Token::String(spelled) => Value::String(Reader::unescape(spelled)),
            Token::Mark(b']') => Value::Array(finished.split_off(starts.pop()?)),
            Token::Mark(b'}') => {
                let mut members = BTreeMap::new();
                members.extend(
                    finished
                        .split_off(starts.pop()?)
                        .chunks_exact(2)
                        .map(|pair| (pair[0], pair[1])),
                );
                Value::Object(members)
            }
            Token::Mark(b'[' | b'{') => {
                starts.push(finished.len());
                continue;
            }
            Token::Mark(_) => continue,
        };
        let unused = ids.len();
        finished.push(*ids.entry(value).or_insert(unused));
    }
    finished.pop()
}
