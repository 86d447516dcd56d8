//! The arguments of `#[wire(...)]`.

use syn::ext::IdentExt;
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Expr, Ident, LitStr, Token, Type};

/// Stands for the string that has no `key =` ahead of it.
pub const NAME: &str = "\"name\"";

#[derive(Default)]
pub struct Options {
    pub name: Option<String>,
    pub tag: Option<String>,
    pub has: Option<String>,
    pub any_of: Option<String>,
    pub before: Option<String>,
    pub also_before: Option<String>,
    pub init: Option<Expr>,
    pub skim_tail: Option<Expr>,
    pub skim: bool,
    pub new: bool,
    pub now: bool,
    pub open: bool,
    pub nested: bool,
    pub snake_case: bool,
    pub shared: Vec<(Ident, Type)>,
    /// Each option that was written, with its place.
    pub given: Vec<(String, proc_macro2::Span)>,
}

impl Options {
    /// Removes the `#[wire(...)]` of a field or variant, and parses it.
    pub fn take(attrs: &mut Vec<Attribute>) -> syn::Result<Self> {
        match attrs.iter().position(|attr| attr.path().is_ident("wire")) {
            Some(index) => attrs.remove(index).parse_args(),
            None => Ok(Self::default()),
        }
    }

    /// The key of a field of the type that has these options, unless the field names its own.
    pub fn key_of(&self, field: &Ident) -> String {
        let name = field.unraw().to_string();
        if self.snake_case { name } else { camel_case(&name) }
    }

    fn parse_one(&mut self, input: ParseStream) -> syn::Result<()> {
        if let Ok(name) = input.fork().parse::<LitStr>() {
            self.name = Some(name.value());
            self.given.push((NAME.into(), name.span()));
            return input.parse::<LitStr>().map(drop);
        }
        let option: Ident = input.parse()?;
        self.given.push((option.to_string(), option.span()));
        let string = || {
            input
                .parse::<Token![=]>()
                .and_then(|_| input.parse::<LitStr>())
                .map(|it| Some(it.value()))
        };
        let value = || input.parse::<Token![=]>().and_then(|_| input.parse()).map(Some);
        match option.to_string().as_str() {
            "tag" => self.tag = string()?,
            "has" => self.has = string()?,
            "any_of" => self.any_of = string()?,
            "before" => self.before = string()?,
            "also_before" => self.also_before = string()?,
            "init" => self.init = value()?,
            "skim_tail" => self.skim_tail = value()?,
            "skim" => self.skim = true,
            "new" => self.new = true,
            "now" => self.now = true,
            "open" => self.open = true,
            "nested" => self.nested = true,
            "snake_case" => self.snake_case = true,
            "shared" => {
                let fields;
                syn::parenthesized!(fields in input);
                let field = |it: ParseStream| {
                    Ok((it.parse()?, it.parse::<Token![:]>().and_then(|_| it.parse())?))
                };
                self.shared.extend(fields.parse_terminated(field, Token![,])?);
            }
            _ => return Err(syn::Error::new(option.span(), "unknown `wire` option")),
        }
        Ok(())
    }
}

impl Parse for Options {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let mut options = Self::default();
        while !input.is_empty() {
            options.parse_one(input)?;
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(options)
    }
}

fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |key, word| key + &word[..1].to_uppercase() + &word[1..])
}

/// The first paragraph of an item's doc comment, for schemas.
pub fn summary(attrs: &[Attribute]) -> String {
    let lines = attrs.iter().filter(|attr| attr.path().is_ident("doc")).filter_map(|attr| {
        let Expr::Lit(literal) = &attr.meta.require_name_value().ok()?.value else { return None };
        let syn::Lit::Str(line) = &literal.lit else { return None };
        Some(line.value().trim().to_owned())
    });
    lines.take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Ends a doc comment with how the item is spelled on the wire.
pub fn document(attrs: &mut Vec<Attribute>, spelling: &str) {
    let line = format!(" On the wire: {spelling}.");
    attrs.extend([syn::parse_quote!(#[doc = ""]), syn::parse_quote!(#[doc = #line])]);
}
