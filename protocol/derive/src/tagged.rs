//! `#[wire]` on an enum of structs.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Ident, ItemEnum, Type};

use crate::options::{Options, document, summary};
use crate::{document_impls, fallback_variant, inside, named_shape, spelled_key, visit_tag};

struct Variant {
    ident: Ident,
    payload: Type,
    /// The tag's value, or else the key whose presence chooses the variant.
    word: String,
    by_tag: bool,
    nested: bool,
    doc: String,
}

impl Variant {
    fn take(variant: &mut syn::Variant, tag: &str) -> syn::Result<Self> {
        let options = Options::take(&mut variant.attrs)?;
        let (by_tag, payload) = (options.name.is_some(), variant.fields.iter().next());
        let (Some(word), Some(payload)) =
            (options.name.or(options.has), payload.map(|it| it.ty.clone()))
        else {
            return Err(syn::Error::new_spanned(
                variant,
                "expected `#[wire(\"name\")] Variant(Payload)`",
            ));
        };
        let doc = summary(&variant.attrs);
        let spelling = if by_tag {
            format!("`\"{tag}\": \"{word}\"`")
        } else {
            format!("no tag, but a key `{word}`")
        };
        document(&mut variant.attrs, &spelling);
        Ok(Self {
            ident: variant.ident.clone(),
            payload,
            word,
            by_tag,
            nested: options.nested,
            doc,
        })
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
    let conversions = variants.iter().map(|Variant { ident, payload, .. }| {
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
        let values =
            variants.iter().map(|variant| if variant.by_tag { variant.word.as_str() } else { "" });
        quote! {
            #[doc = #doc]
            pub fn tag(&self) -> &str {
                match self { #(Self::#idents(_) => #values,)* Self::Unknown(it) => it.tag() }
            }
        }
    });
    let shared = options.shared.iter().map(|(field, ty)| {
        let key = options.key_of(field);
        let doc = format!("The `{key}` that every variant has, an unknown one included.");
        let values = variants.iter().map(|it| {
            if it.nested { quote!(it.#field()) } else { quote!(it.#field.clone().into()) }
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
fn choose<'a>(name: &str, variants: impl Iterator<Item = &'a Variant>) -> Option<TokenStream> {
    let name = quote::format_ident!("{name}");
    let arms: Vec<_> = variants
        .map(|Variant { ident, word, .. }| quote!(#word => overwrite_blank(self, Self::#ident(Blank::blank()))))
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
    // Going past a box saves compiling each method for it.
    let payloads: Vec<_> = variants
        .iter()
        .map(|variant| inside("Box", &variant.payload).map_or(quote!(it), |_| quote!((**it))))
        .collect();
    let tag = options.tag.as_ref().map_or(quote!(None), |tag| quote!(Some(#tag)));
    let spelled_tag = spelled_key(options.tag.as_deref().unwrap_or_default());
    let cases = variants.iter().map(|Variant { payload, word, by_tag, doc, .. }| {
        let chosen_by = if *by_tag { quote!(Tag) } else { quote!(Key) };
        let payload = inside("Box", payload).unwrap_or(payload);
        quote!(Case { chosen_by: ChosenBy::#chosen_by(#word), doc: #doc, shape: <#payload>::object_shape })
    });
    let choose_by_tag = choose("choose_by_tag", variants.iter().filter(|variant| variant.by_tag));
    let choose_by_key = choose("choose_by_key", variants.iter().filter(|variant| !variant.by_tag));
    let tags = variants.iter().map(|Variant { word, by_tag, .. }| {
        options.tag.as_ref().filter(|_| *by_tag).map(|tag| visit_tag(tag, word))
    });
    let tag_counts = variants.iter().map(|Variant { payload, by_tag, .. }| {
        let own = by_tag.then(|| quote!(+ 1));
        quote!(<#payload>::TAG_COUNT #own)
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
