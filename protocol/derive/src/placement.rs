//! Where each option of `#[wire(...)]` may stand. Anywhere else it would be ignored, so it is an error.

use proc_macro2::Span;
use syn::{Attribute, Error, Item};

use crate::inside;
use crate::options::{NAME, Options};

#[derive(Debug, Clone, Copy)]
enum Place {
    Struct,
    RequiredField,
    OptionalField,
    Choice,
    ChoiceVariant,
    Names,
    NamesVariant,
}

impl Place {
    /// What the place is called, and the options that it takes.
    fn rule(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Struct => ("a struct", &[NAME, "tag", "snake_case", "open"]),
            Self::RequiredField => ("a field that is no `Option`", &[NAME, "before", "skim_tail"]),
            Self::OptionalField => (
                "a field",
                &[NAME, "before", "also_before", "new", "init", "now", "skim", "skim_tail"],
            ),
            Self::Choice => ("an enum of structs", &["tag", "shared", "snake_case"]),
            Self::ChoiceVariant => ("a variant with a struct", &[NAME, "has", "any_of", "nested"]),
            Self::Names => ("an enum of unit variants", &["open"]),
            Self::NamesVariant => ("a unit variant", &[NAME]),
        }
    }

    fn check(self, options: &Options) -> syn::Result<()> {
        let (place, allowed) = self.rule();
        for (at, (option, span)) in options.given.iter().enumerate() {
            let problem = if !allowed.contains(&option.as_str()) {
                format!("`{option}` has no meaning on {place}")
            } else if options.given[..at].iter().any(|(earlier, _)| earlier == option) {
                format!("`{option}` is given twice")
            } else {
                continue;
            };
            return Err(Error::new(*span, problem));
        }
        let ways_to_choose = [(NAME, "has"), (NAME, "any_of"), ("has", "any_of")];
        for (first, second) in
            [("new", "init"), ("skim", "skim_tail")].into_iter().chain(ways_to_choose)
        {
            if let (Some(_), Some(span)) = (span_of(options, first), span_of(options, second)) {
                return Err(Error::new(
                    span,
                    format!("`{first}` and `{second}` rule each other out"),
                ));
            }
        }
        Ok(())
    }

    /// Checks the `#[wire(...)]` of a field or variant, and gives its options.
    fn check_member(self, attrs: &[Attribute]) -> syn::Result<Options> {
        let mut attrs = attrs.to_vec();
        let options = Options::take(&mut attrs)?;
        match attrs.iter().find(|attr| attr.path().is_ident("wire")) {
            Some(second) => {
                Err(Error::new_spanned(second, "put all options in one `#[wire(...)]`"))
            }
            None => self.check(&options).map(|()| options),
        }
    }
}

fn span_of(options: &Options, option: &str) -> Option<Span> {
    options.given.iter().find(|(given, _)| given == option).map(|&(_, span)| span)
}

/// Checks the `options` of `item`, and those of its fields or variants.
pub fn check(options: &Options, item: &Item) -> syn::Result<()> {
    match item {
        Item::Struct(item) => {
            Place::Struct.check(options)?;
            if options.name.is_some() != options.tag.is_some() {
                return Err(Error::new(
                    item.ident.span(),
                    "a fixed tag needs both `\"name\"` and `tag`",
                ));
            }
            for field in &item.fields {
                let is_optional = inside("Option", &field.ty).is_some();
                let place = if is_optional { Place::OptionalField } else { Place::RequiredField };
                place.check_member(&field.attrs)?;
            }
        }
        Item::Enum(item) if crate::is_set_of_strings(item) => {
            Place::Names.check(options)?;
            for variant in &item.variants {
                Place::NamesVariant.check_member(&variant.attrs)?;
            }
        }
        Item::Enum(item) => {
            Place::Choice.check(options)?;
            for variant in &item.variants {
                let own = Place::ChoiceVariant.check_member(&variant.attrs)?;
                let values = span_of(&own, NAME).or(span_of(&own, "any_of"));
                if let (None, Some(span)) = (&options.tag, values) {
                    return Err(Error::new(span, "a tag's value needs `tag` on the enum"));
                }
            }
        }
        _ => {}
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    /// A test that `#[wire($options)] $item` gives this error, or with `""` none.
    macro_rules! case {
        ($name:ident: $options:literal, $item:literal => $error:literal) => {
            #[test]
            fn $name() {
                let options = syn::parse_str($options).unwrap();
                let expanded = crate::expand(&options, syn::parse_str($item).unwrap());
                assert_eq!(
                    expanded.err().map(|error| error.to_string()).unwrap_or_default(),
                    $error
                );
            }
        };
    }

    case!(valid_struct: r#""a", tag = "t", open"#, r#"struct S { #[wire("k", new, before = "t")] a: Option<u8> }"# => "");
    case!(valid_choice: r#"tag = "t", shared(a: u8)"#, r#"enum E { #[wire("a", nested)] A(S), #[wire(has = "b")] B(S) }"# => "");
    case!(valid_names: "open", r#"enum E { #[wire("a")] A }"# => "");
    case!(on_a_struct: "new", "struct S {}" => "`new` has no meaning on a struct");
    case!(on_a_field: "", "struct S { #[wire(open)] a: Option<u8> }" => "`open` has no meaning on a field");
    case!(on_a_required_field: "", "struct S { #[wire(init = 1)] a: u8 }"
        => "`init` has no meaning on a field that is no `Option`");
    case!(on_a_choice: r#"tag = "t", open"#, r#"enum E { #[wire("a")] A(S) }"#
        => "`open` has no meaning on an enum of structs");
    case!(on_a_variant: r#"tag = "t""#, r#"enum E { #[wire("a", tag = "u")] A(S) }"#
        => "`tag` has no meaning on a variant with a struct");
    case!(on_names: r#"tag = "t""#, r#"enum E { #[wire("a")] A }"#
        => "`tag` has no meaning on an enum of unit variants");
    case!(on_a_name: "", r#"enum E { #[wire("a", nested)] A }"# => "`nested` has no meaning on a unit variant");
    case!(twice: "", r#"struct S { #[wire("a", "b")] a: u8 }"# => "`\"name\"` is given twice");
    case!(two_attributes: "", "struct S { #[wire(new)] #[wire(now)] a: Option<u8> }"
        => "put all options in one `#[wire(...)]`");
    case!(new_and_init: "", "struct S { #[wire(new, init = 1)] a: Option<u8> }"
        => "`new` and `init` rule each other out");
    case!(skim_on_a_required_field: "", "struct S { #[wire(skim)] a: u8 }"
        => "`skim` has no meaning on a field that is no `Option`");
    case!(skim_and_skim_tail: "", "struct S { #[wire(skim, skim_tail = any_start)] a: Option<u8> }"
        => "`skim` and `skim_tail` rule each other out");
    case!(name_and_has: r#"tag = "t""#, r#"enum E { #[wire("a", has = "b")] A(S) }"#
        => "`\"name\"` and `has` rule each other out");
    case!(name_and_any_of: r#"tag = "t""#, r#"enum E { #[wire("a", any_of = "b c")] A(Listed<S>) }"#
        => "`\"name\"` and `any_of` rule each other out");
    case!(half_a_fixed_tag: r#"tag = "t""#, "struct S {}" => "a fixed tag needs both `\"name\"` and `tag`");
    case!(value_without_a_tag: "", r#"enum E { #[wire("a")] A(S) }"# => "a tag's value needs `tag` on the enum");
}
