//! `#[wire]` on an enum of structs.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{Ident, ItemEnum, Type};

use crate::options::{Options, document, summary};
use crate::{
    document_impls, fallback_variant, inside, named_shape, spelled_key, tag_member, visit_tag,
};

struct Variant {
    ident: Ident,
    payload: Type,
    chosen_by: ChosenBy,
    nested: bool,
    doc: String,
}

enum ChosenBy {
    /// This value of the tag.
    Tag(String),
    /// Any of these values of the tag.
    List(Vec<String>),
    /// The presence of this key.
    Key(String),
}

impl Variant {
    fn take(variant: &mut syn::Variant, tag: &str) -> syn::Result<Self> {
        let options = Options::take(&mut variant.attrs)?;
        let list =
            |words: String| ChosenBy::List(words.split_whitespace().map(Into::into).collect());
        let chosen_by = options.name.map(ChosenBy::Tag);
        let chosen_by = chosen_by.or(options.has.map(ChosenBy::Key)).or(options.any_of.map(list));
        let payload = variant.fields.iter().next().map(|field| field.ty.clone());
        let (Some(chosen_by), Some(payload)) = (chosen_by, payload) else {
            return Err(syn::Error::new_spanned(
                variant,
                "expected `#[wire(\"name\")] Variant(Payload)`",
            ));
        };
        let doc = summary(&variant.attrs);
        let spelling = match &chosen_by {
            ChosenBy::Tag(word) => format!("`\"{tag}\": \"{word}\"`"),
            ChosenBy::List(words) => format!("`{tag}` is one of `{}`", words.join("`, `")),
            ChosenBy::Key(word) => format!("no tag, but a key `{word}`"),
        };
        document(&mut variant.attrs, &spelling);
        Ok(Self { ident: variant.ident.clone(), payload, chosen_by, nested: options.nested, doc })
    }

    /// The declared type that holds its members.
    fn object(&self) -> &Type {
        inside("Box", &self.payload).or(inside("Listed", &self.payload)).unwrap_or(&self.payload)
    }

    /// That object, in a match that binds the payload to `it`. Going past a box saves compiling each method for it.
    fn place(&self) -> TokenStream {
        match self.chosen_by {
            ChosenBy::List(_) => quote!((*it.body)),
            _ => inside("Box", &self.payload).map_or(quote!(it), |_| quote!((**it))),
        }
    }

    fn is_chosen_by_tag(&self) -> bool {
        !matches!(self.chosen_by, ChosenBy::Key(_))
    }

    fn words(&self) -> &[String] {
        match &self.chosen_by {
            ChosenBy::Tag(word) | ChosenBy::Key(word) => std::slice::from_ref(word),
            ChosenBy::List(words) => words,
        }
    }
}

pub fn expand(options: &Options, mut item: ItemEnum) -> syn::Result<TokenStream> {
    let tag = options.tag.as_deref().unwrap_or_default();
    let variants = item
        .variants
        .iter_mut()
        .map(|it| Variant::take(it, tag))
        .collect::<syn::Result<Vec<_>>>()?;
    item.variants.push(fallback_variant(&quote!(crate::Unknown), "tag()"));

    let name = &item.ident;
    // A type that several variants hold does not tell which of them it is to become.
    let spelled = |variant: &Variant| variant.payload.to_token_stream().to_string();
    let has_own_type = |variant: &&Variant| {
        !matches!(variant.chosen_by, ChosenBy::List(_))
            && variants.iter().filter(|other| spelled(other) == spelled(variant)).count() == 1
    };
    let conversions = variants.iter().filter(has_own_type).map(|Variant { ident, payload, .. }| {
        let unboxed = inside("Box", payload).unwrap_or(payload);
        quote!(impl From<#unboxed> for #name { #[inline] fn from(it: #unboxed) -> Self { Self::#ident(it.into()) } })
    });
    let accessors = accessors(options, &variants);
    let traits = trait_impls(options, &item, &variants);
    let document = document_impls(name, &item.generics);
    Ok(quote! {
        #[derive(Debug, Clone, PartialEq)]
        #[non_exhaustive]
        #item
        #[allow(deprecated)]
        const _: () = {
            impl #name { #accessors }
            #(#conversions)* #traits #document
        };
    })
}

fn accessors(options: &Options, variants: &[Variant]) -> TokenStream {
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let tag = options.tag.as_ref().map(|tag| {
        let doc = format!(
            "The value of `{tag}`, whether or not this release knows it. Empty if there is none."
        );
        let arms = variants.iter().map(|Variant { ident, chosen_by, .. }| match chosen_by {
            ChosenBy::Tag(word) => quote!(Self::#ident(_) => #word),
            ChosenBy::List(_) => quote!(Self::#ident(it) => it.name()),
            ChosenBy::Key(_) => quote!(Self::#ident(_) => ""),
        });
        quote! {
            #[doc = #doc]
            pub fn tag(&self) -> &str {
                match self { #(#arms,)* Self::Unknown(it) => it.tag() }
            }
        }
    });
    let shared = options.shared.iter().map(|(field, ty)| {
        let key = options.key_of(field);
        let doc = format!("The `{key}` that every variant has, an unknown one included.");
        let values = variants.iter().map(|variant| {
            let place = variant.place();
            if variant.nested {
                quote!(#place.#field())
            } else {
                quote!(#place.#field.clone().into())
            }
        });
        quote! {
            #[doc = #doc]
            pub fn #field(&self) -> Option<#ty> {
                match self {
                    #(Self::#idents(it) => #values,)*
                    Self::Unknown(it) => it.field(#key),
                }
            }
        }
    });
    quote!(#tag #(#shared)*)
}

/// The method `name` of `Choice`, unless no variant is chosen that way.
fn choose<'a>(
    name: &str,
    tag: &str,
    variants: impl Iterator<Item = &'a Variant>,
) -> Option<TokenStream> {
    let name = quote::format_ident!("{name}");
    let arms: Vec<_> = variants
        .map(|variant| {
            let (ident, words) = (&variant.ident, variant.words());
            let ChosenBy::List(_) = variant.chosen_by else {
                return quote!(#(#words)|* => overwrite_blank(self, Self::#ident(Blank::blank())));
            };
            let members = words.iter().map(|word| tag_member(tag, word));
            quote! {
                #(#words)|* => match crate::Listed::find(&[#((#words, #members)),*], word) {
                    Some(listed) => overwrite_blank(self, Self::#ident(listed)),
                    None => return false,
                }
            }
        })
        .collect();
    (!arms.is_empty()).then(|| {
        quote! {
            fn #name(&mut self, word: &str) -> bool {
                match word { #(#arms,)* _ => return false }
                true
            }
        }
    })
}

fn trait_impls(options: &Options, item: &ItemEnum, variants: &[Variant]) -> TokenStream {
    let name = &item.ident;
    let idents: Vec<_> = variants.iter().map(|variant| &variant.ident).collect();
    let payloads: Vec<_> = variants.iter().map(Variant::place).collect();
    let key = options.tag.as_deref().unwrap_or_default();
    let tag = options.tag.as_ref().map_or(quote!(None), |tag| quote!(Some(#tag)));
    let spelled_tag = spelled_key(key);
    let cases = variants.iter().flat_map(|variant| {
        let (doc, object) = (&variant.doc, variant.object());
        let chosen_by = if variant.is_chosen_by_tag() { quote!(Tag) } else { quote!(Key) };
        variant.words().iter().map(move |word| {
            quote!(Case { chosen_by: ChosenBy::#chosen_by(#word), doc: #doc, shape: <#object>::object_shape })
        })
    });
    let choose_by_tag =
        choose("choose_by_tag", key, variants.iter().filter(|it| it.is_chosen_by_tag()));
    let choose_by_key =
        choose("choose_by_key", key, variants.iter().filter(|it| !it.is_chosen_by_tag()));
    let tags = variants.iter().map(|variant| match &variant.chosen_by {
        ChosenBy::Tag(word) => visit_tag(key, word),
        ChosenBy::List(_) => quote!(sink.tag(#key, it.member());),
        ChosenBy::Key(_) => quote!(),
    });
    let tag_counts = variants.iter().map(|variant| {
        let (object, own) = (variant.object(), variant.is_chosen_by_tag().then(|| quote!(+ 1)));
        quote!(<#object>::TAG_COUNT #own)
    });
    let shape = named_shape(name, &summary(&item.attrs), &quote!(CASES.shape()));
    quote! {
        use crate::wire::{Blank, Case, Cases, Choice, ChosenBy, Members, Object, Shape, Sink, Stop, overwrite_blank};

        const CASES: &Cases = &Cases { tag: #tag, spelled_tag: #spelled_tag, cases: &[#(#cases),*] };
        // An associated constant is evaluated only where it is used.
        const _: usize = #name::TAG_COUNT;

        impl Blank for #name {
            #[inline]
            fn blank() -> Self {
                Self::Unknown(Blank::blank())
            }
        }
        impl Choice for #name {
            #choose_by_tag
            #choose_by_key
            #[inline]
            fn read_variant(&mut self, object: &mut Members<'_, '_>) -> Result<(), Stop> {
                match self { #(Self::#idents(it) => #payloads.read_members(object),)* Self::Unknown(_) => Err(Stop::Shape) }
            }
            fn fall_back(&mut self, unknown: crate::Unknown) {
                *self = Self::Unknown(unknown);
            }
        }
        impl Object for #name {
            const TAG_COUNT: usize = crate::wire::most_tags(&[#(#tag_counts),*]);
            const FALLBACK: Option<fn(crate::Unknown) -> Self> = Some(Self::Unknown);
            fn read_members(&mut self, object: &mut Members<'_, '_>) -> Result<(), Stop> {
                crate::wire::read_choice(self, CASES, object)
            }
            fn visit_members(&self, sink: &mut dyn Sink) {
                match self { #(Self::#idents(it) => { #tags #payloads.visit_members(sink) })* Self::Unknown(it) => sink.unknown(it) }
            }
            #[inline]
            fn stamp_members(&mut self, now: std::time::SystemTime) {
                match self { #(Self::#idents(it) => #payloads.stamp_members(now),)* Self::Unknown(_) => {} }
            }
            #[inline]
            fn is_fallback(&self) -> bool {
                match self { #(Self::#idents(it) => #payloads.is_fallback(),)* Self::Unknown(_) => true }
            }
            fn object_shape() -> Shape {
                #shape
            }
        }
    }
}
