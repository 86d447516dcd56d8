//! Choosing an enum's variant.

use super::members::{Tag, spells};
use super::{
    Blank, Cases, DriftKind, Members, Reader, Stop, Unknown, UnknownName, overwrite_blank,
};

/// A declared enum of structs.
pub(crate) trait Choice {
    /// Gives a blank enum the variant that has this tag value. `false` if there is none.
    fn choose_by_tag(&mut self, _value: &str) -> bool {
        false
    }

    /// Gives a blank enum the variant that this key chooses. `false` if there is none.
    fn choose_by_key(&mut self, _key: &str) -> bool {
        false
    }

    /// Reads the members that are left into the chosen variant.
    fn read_variant(&mut self, object: &mut Members<'_, '_>) -> Result<(), Stop>;

    /// Takes the fallback variant, whatever it was before.
    fn fall_back(&mut self, unknown: Unknown);
}

/// Trusts the first tag it meets, which is right for everything that real producers write.
#[inline]
pub(crate) fn read_choice(
    choice: &mut impl Choice,
    cases: &'static Cases,
    object: &mut Members<'_, '_>,
) -> Result<(), Stop> {
    let outer_tags = usize::from(object.tags[0].is_some());
    let mut tried = None;
    if let Some(value) = first_tag(cases, object)
        && choice.choose_by_tag(value)
    {
        match choice.read_variant(object) {
            Err(stop @ (Stop::Shape | Stop::Needs(_))) => tried = Some((value, stop)),
            result => return result,
        }
    }
    read_carefully(choice, cases, object, outer_tags, tried)
}

#[inline]
fn first_tag<'a>(cases: &Cases, object: &mut Members<'_, 'a>) -> Option<&'a str> {
    let key = cases.tag.filter(|_| object.is_at_key())?;
    if object.reader.eat_exactly(cases.spelled_tag) {
        read_next_tag(key, object)
    } else {
        look_ahead(key, cases.spelled_tag, object)
    }
}

#[inline(never)]
fn read_next_tag<'a>(key: &'static str, object: &mut Members<'_, 'a>) -> Option<&'a str> {
    let value = object.reader.spelled_word().ok()?;
    object.push_tag(Tag { key, value, holds: true });
    object.end_member();
    Some(value)
}

/// A wrong answer costs only time, since the tag is checked when its turn comes.
#[inline(never)]
fn look_ahead<'a>(
    key: &'static str,
    spelled: &str,
    object: &mut Members<'_, 'a>,
) -> Option<&'a str> {
    let mut reader = *object.reader;
    if !reader.jump_past_key(spelled) {
        while reader.spelled_key().ok()?.0 != key {
            reader.skip().ok()?;
            reader.eat(b',').then_some(())?;
        }
    }
    let (value, _) = reader.spelled_string().ok()?;
    object.expect_tag(key, value);
    Some(value)
}

/// Starts again from the opening brace, with a tag that may be escaped, repeated, ill-typed or absent.
#[cold]
fn read_carefully(
    choice: &mut dyn Choice,
    cases: &Cases,
    object: &mut Members<'_, '_>,
    outer_tags: usize,
    tried: Option<(&str, Stop)>,
) -> Result<(), Stop> {
    object.reader.rewind(object.start);
    let start = *object.reader;
    let json = object.reader.raw()?;
    let end = object.reader.mark();
    let holds = |tag: &Tag<'_>| start.member(tag.key).is_some_and(|value| spells(value, tag.value));
    if !object.tags[..outer_tags].iter().flatten().all(holds) {
        return Err(Stop::Shape);
    }
    object.restart(outer_tags)?;
    choice.fall_back(Unknown::blank());

    let tag = cases.tag.and_then(|key| Some((key, start.member(key)?)));
    let result = match tag {
        Some((key, spelled)) => {
            match (cases.tag_values().find(|known| spells(spelled, known)), tried) {
                (Some(known), Some((value, stop))) if known == value => Some(Err(stop)),
                (Some(known), _) => {
                    object.expect_tag(key, known);
                    choice.choose_by_tag(known).then(|| choice.read_variant(object))
                }
                (None, _) => None,
            }
        }
        None => cases
            .keys()
            .find(|key| start.member(key).is_some())
            .and_then(|key| choice.choose_by_key(key).then(|| choice.read_variant(object))),
    };
    let tag = tag.map(|(key, spelled)| Reader::new(spelled).text().map_err(|_| key));
    let why = match (result, &tag) {
        (Some(Ok(())), _) => return Ok(()),
        (Some(Err(stop)), _) => DriftKind::WrongShape { needs: stop.needed_key() },
        (None, Some(Err(key))) => DriftKind::WrongShape { needs: Some(key) },
        (None, _) => DriftKind::UnknownType,
    };
    object.reader.rewind(end);
    choice.fall_back(Unknown::new(json, tag.and_then(Result::ok).unwrap_or_default(), why));
    Ok(())
}

/// Reads a member of a set of strings into a blank `name`.
#[inline]
pub(crate) fn read_name<T>(
    name: &mut T,
    reader: &mut Reader<'_>,
    known: impl Fn(&str) -> Option<T>,
    unknown: impl FnOnce(UnknownName) -> T,
) -> Result<(), Stop> {
    let spelled = reader.spelled_word()?;
    if let Some(known) = known(spelled) {
        overwrite_blank(name, known);
    } else {
        let text = Reader::unescape(spelled);
        *name = known(&text).unwrap_or_else(|| unknown(UnknownName(text)));
    }
    Ok(())
}
