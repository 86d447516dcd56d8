//! Well-typed records of every kind, with hostile strings, made from the types' own shapes.

use std::fmt::Write;

use arbitrary::{Result, Unstructured};
use guestwire_protocol::internal::{ChosenBy, Shape};
use guestwire_protocol::{AnyRecord, Format, Json, Text, WireFormat};

/// Below this depth, lists are empty.
const MAX_DEPTH: usize = 8;

/// Spelled as inside a JSON string.
const HOSTILE: [&str; 14] = [
    r"\n",
    r"\r",
    r#"\""#,
    r"\\",
    r"\u0000",
    r"\u001b[2J",
    r"\ud83e",
    r"\udd8b",
    "\u{2028}",
    "\u{2029}",
    "\u{FEFF}",
    r"\n\ndata: [DONE]\n\n",
    r#"\"}\n__THYME_RESULT__{"#,
    "__AGENT_RESULT__{}",
];

pub fn record(format: Format, input: &mut Unstructured<'_>) -> Result<AnyRecord> {
    let shapes = format.shapes();
    let (marker, shape) = input.choose(&shapes)?;
    let json = value(shape, 0, input)?;
    Ok(format.decode(*marker, &json).unwrap_or_else(|error| panic!("{error}: {json}")))
}

pub fn payload(input: &mut Unstructured<'_>) -> Result<Json> {
    Ok(Json::from_json(&value(&Shape::Any, 0, input)?).unwrap())
}

pub fn text(input: &mut Unstructured<'_>) -> Result<Text> {
    Ok(Json::from_json(&string(input)?).unwrap().to_text().unwrap())
}

fn string(input: &mut Unstructured<'_>) -> Result<String> {
    let mut json = String::from('"');
    for _ in 0..input.int_in_range(0..=5)? {
        match input.arbitrary()? {
            true => write!(json, "\\u{:04x}", input.arbitrary::<u16>()?).unwrap(),
            false => json.push_str(input.choose(&HOSTILE)?),
        }
    }
    Ok(json + "\"")
}

fn value(shape: &Shape, depth: usize, input: &mut Unstructured<'_>) -> Result<String> {
    let length =
        |input: &mut Unstructured<'_>| input.int_in_range(0..=3 * u8::from(depth < MAX_DEPTH));
    Ok(match shape {
        Shape::Any => {
            let any = || Box::new(Shape::Any);
            let shapes =
                [Shape::Null, Shape::Number, Shape::String, Shape::List(any()), Shape::Map(any())];
            value(input.choose(&shapes)?, depth, input)?
        }
        Shape::Null => "null".into(),
        Shape::Boolean => input.arbitrary::<bool>()?.to_string(),
        Shape::Integer { signed: true } => input.arbitrary::<i64>()?.to_string(),
        Shape::Integer { signed: false } => input.arbitrary::<u64>()?.to_string(),
        Shape::Number => {
            let number = input.arbitrary::<f64>()?;
            format!("{:e}", if number.is_normal() { number } else { 0.0 })
        }
        Shape::String => string(input)?,
        Shape::Names { values, .. } => format!("\"{}\"", input.choose(values)?),
        Shape::List(element) => {
            let elements = (0..length(input)?).map(|_| value(element, depth + 1, input));
            format!("[{}]", elements.collect::<Result<Vec<_>>>()?.join(",\r\n"))
        }
        Shape::Map(member) => {
            let members = (0..length(input)?)
                .map(|_| Ok(format!("{}:{}", string(input)?, value(member, depth + 1, input)?)));
            format!("{{{}}}", members.collect::<Result<Vec<_>>>()?.join(",\n"))
        }
        Shape::Either(shapes) => value(input.choose(shapes)?, depth, input)?,
        Shape::Named { define, .. } => value(&define(), depth, input)?,
        Shape::Object(_) | Shape::Choice { .. } => {
            format!("{{{}}}", members(shape, None, depth, input)?.join(","))
        }
    })
}

/// `chosen_by` is an optional key that has to be there, since it tells the object's type.
fn members(
    shape: &Shape,
    chosen_by: Option<&str>,
    depth: usize,
    input: &mut Unstructured<'_>,
) -> Result<Vec<String>> {
    let mut spelled = Vec::new();
    match shape {
        Shape::Named { define, .. } => return members(&define(), chosen_by, depth, input),
        Shape::Object(fields) => {
            for field in fields {
                if field.required || chosen_by == Some(field.key) || input.arbitrary()? {
                    spelled.push(format!(
                        "\"{}\":{}",
                        field.key,
                        value(&field.shape, depth + 1, input)?
                    ));
                }
            }
        }
        Shape::Choice { tag, variants } => {
            let variant = input.choose(variants)?;
            let key = match variant.chosen_by {
                ChosenBy::Key(key) => Some(key),
                ChosenBy::Tag(name) => {
                    spelled.extend(tag.map(|tag| format!("\"{tag}\":\"{name}\"")));
                    None
                }
            };
            spelled.extend(members(&variant.shape, key, depth, input)?);
        }
        other => panic!("{other:?} is no object"),
    }
    Ok(spelled)
}
