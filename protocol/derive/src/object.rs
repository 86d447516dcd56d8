//! `#[wire]` on a struct.

use proc_macro2::TokenStream;
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Fields, Generics, Ident, ItemStruct, Type};

use crate::options::{Options, document, summary};
use crate::{bounded, document_impls, inside, named_shape, spelled_member};

struct Field {
    ident: Ident,
    key: String,
    /// Without the `Option`, if there is one.
    ty: Type,
    optional: bool,
    doc: String,
    options: Options,
}

pub fn expand(options: &Options, mut item: ItemStruct) -> syn::Result<TokenStream> {
    let Fields::Named(declared) = &mut item.fields else {
        return Err(syn::Error::new_spanned(&item.ident, "expected named fields"));
    };
    let fields = declared
        .named
        .iter_mut()
        .map(|field| Field::take(field, options))
        .collect::<syn::Result<Vec<_>>>()?;
    declared.named.push(syn::parse_quote!(extra: crate::wire::Extra));

    let constructors = constructors(&item, &fields);
    let debug = debug(&item, &fields);
    let object = object_impl(options, &item, &fields);
    let document = document_impls(&item.ident, &bounded(&item.generics));
    Ok(quote! {
        #[derive(Clone, PartialEq)]
        #[non_exhaustive]
        #item
        #constructors #debug #object #document
    })
}

impl Field {
    fn take(field: &mut syn::Field, owner: &Options) -> syn::Result<Self> {
        let options = Options::take(&mut field.attrs)?;
        let ident = field
            .ident
            .clone()
            .ok_or_else(|| syn::Error::new_spanned(&field, "expected a name"))?;
        let key = options.name.clone().unwrap_or_else(|| owner.key_of(&ident));
        let doc = summary(&field.attrs);
        document(&mut field.attrs, &format!("`{key}`"));
        let inner = inside("Option", &field.ty);
        Ok(Self {
            ident,
            key,
            ty: inner.unwrap_or(&field.ty).clone(),
            optional: inner.is_some(),
            doc,
            options,
        })
    }

    /// The field as an `Option<&T>`.
    fn borrowed(&self) -> TokenStream {
        let ident = &self.ident;
        if self.optional { quote!(self.#ident.as_ref()) } else { quote!(Some(&self.#ident)) }
    }

    /// The parameter that sets the field. Behind `impl Into`, a number literal would have no type,
    /// and the struct's type parameter could not be inferred.
    fn parameter(&self, generics: &Generics) -> TokenStream {
        let Self { ident, ty, .. } = self;
        let name = ty.to_token_stream().to_string();
        let is_scalar = ["bool", "u64", "i64", "f64"].contains(&name.as_str());
        let is_generic = generics.type_params().any(|param| param.ident == name);
        if is_scalar || is_generic || inside("Nullable", ty).is_some() {
            quote!(#ident: #ty)
        } else {
            quote!(#ident: impl Into<#ty>)
        }
    }
}

fn constructors(item: &ItemStruct, fields: &[Field]) -> TokenStream {
    let (name, (params, args, _)) = (&item.ident, item.generics.split_for_impl());
    let parameters: Vec<_> = fields
        .iter()
        .filter(|it| !it.optional || it.options.new)
        .map(|it| it.parameter(&item.generics))
        .collect();
    let values = fields.iter().map(|Field { ident, optional, options, .. }| match &options.init {
        _ if !optional => quote!(#ident: #ident.into()),
        _ if options.new => quote!(#ident: Some(#ident.into())),
        Some(init) => quote!(#ident: Some(#init)),
        None => quote!(#ident: None),
    });
    let setters = fields.iter().filter(|it| it.optional).map(|field| {
        let (ident, parameter) = (&field.ident, field.parameter(&item.generics));
        let (setter, doc) = (format_ident!("with_{}", ident), format!("Sets `{}`.", ident.unraw()));
        quote! {
            #[doc = #doc]
            #[must_use]
            pub fn #setter(mut self, #parameter) -> Self {
                self.#ident = Some(#ident.into());
                self
            }
        }
    });
    let default = parameters.is_empty().then(
        || quote!(impl #params Default for #name #args { fn default() -> Self { Self::new() } }),
    );
    quote! {
        impl #params #name #args {
            /// A value with the fields that a reader needs. The `with_*` methods set the others.
            pub fn new(#(#parameters),*) -> Self {
                Self { #(#values,)* extra: crate::wire::Extra::default() }
            }
            #(#setters)*
        }
        #default
    }
}

/// A `Debug` that leaves out absent fields, since most fields of most records are absent.
fn debug(item: &ItemStruct, fields: &[Field]) -> TokenStream {
    let mut generics = item.generics.clone();
    generics
        .type_params_mut()
        .for_each(|param| param.bounds.push(syn::parse_quote!(std::fmt::Debug)));
    let (name, (params, args, _)) = (&item.ident, generics.split_for_impl());
    let label = name.to_string();
    let labels = fields.iter().map(|field| field.ident.unraw().to_string());
    let values = fields.iter().map(Field::borrowed);
    quote! {
        impl #params std::fmt::Debug for #name #args {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                crate::wire::debug_object(f, #label, &[#((#labels, match #values { Some(it) => Some(it), None => None })),*], &self.extra)
            }
        }
    }
}

fn object_impl(options: &Options, item: &ItemStruct, fields: &[Field]) -> TokenStream {
    let generics = bounded(&item.generics);
    let (name, (params, args, _)) = (&item.ident, generics.split_for_impl());
    let idents: Vec<_> = fields.iter().map(|field| &field.ident).collect();
    let keys: Vec<_> = fields.iter().map(|field| &field.key).collect();
    let mut tag_ahead = options.tag.as_ref();
    let reads_in_order = fields.iter().map(|Field { ident, key, options, .. }| {
        let passed = std::mem::replace(&mut tag_ahead, options.before.as_ref())
            .filter(|tag| options.before.as_ref() != Some(tag));
        let skip = passed
            .map(|tag| (tag, spelled_member(tag)))
            .map(|(tag, member)| quote!(object.skip_tag(#tag, #member)?;));
        let member = spelled_member(key);
        quote!(#skip let mut #ident = object.read_if_next(#key, #member)?;)
    });
    let values = fields.iter().map(|Field { ident, key, optional, .. }| match optional {
        true => quote!(#ident),
        false => quote!(#ident: #ident.ok_or(crate::wire::Stop::Needs(&#key))?),
    });
    let visits = fields.iter().map(|field| {
        let (key, value) = (&field.key, field.borrowed());
        let before = field.options.before.as_ref().map_or(quote!(None), |tag| quote!(Some(#tag)));
        quote!(sink.field(#key, #before, match #value { Some(it) => Some(it), None => self.extra.ill_typed(#key) });)
    });
    let stamps = fields.iter().filter(|field| field.options.now).map(|Field { ident, key, .. }| {
        quote!(if self.#ident.is_none() && self.extra.ill_typed(#key).is_none() { self.#ident = Some(now.into()); })
    });
    let members = fields.iter().map(|Field { key, ty, optional, doc, .. }| {
        quote!(crate::wire::Member { key: #key, doc: #doc, required: !#optional, shape: <#ty as crate::wire::Wire>::shape() })
    });

    let rest = if options.open { quote!(free_form_rest) } else { quote!(rest) };

    let mut shape = quote!(crate::wire::Shape::Object(vec![#(#members),*]));
    let (mut read_tag, mut write_tag) = (quote!(), quote!());
    if let (Some(tag), Some(value)) = (&options.tag, &options.name) {
        read_tag = quote!(object.expect_tag(#tag, #value););
        write_tag = quote!(sink.tag(#tag, #value););
        shape = quote!(crate::wire::Shape::Choice {
            tag: Some(#tag),
            variants: vec![crate::wire::Variant { chosen_by: crate::wire::ChosenBy::Tag(#value), doc: "", shape: #shape }],
        });
    }
    if item.generics.params.is_empty() {
        shape = named_shape(name, &summary(&item.attrs), &shape);
    }
    let tag_count = usize::from(options.tag.is_some());
    quote! {
        impl #params crate::wire::Object for #name #args {
            const TAG_COUNT: usize = #tag_count;
            fn read_members(object: &mut crate::wire::Members<'_, '_>) -> Result<Self, crate::wire::Stop> {
                #read_tag
                #(#reads_in_order)*
                while let Some(next_key) = object.next_key(&[#(#keys),*])? {
                    match next_key {
                        #(#keys => object.read(#keys, &mut #idents)?,)*
                        _ => object.keep(next_key)?,
                    }
                }
                Ok(Self { extra: object.finish()?, #(#values),* })
            }
            fn visit_members(&self, sink: &mut dyn crate::wire::Sink) {
                #write_tag
                #(#visits)*
                sink.#rest(&self.extra);
            }
            #[allow(unused_variables)]
            fn stamp_members(&mut self, now: std::time::SystemTime) {
                #(#stamps)*
            }
            fn object_shape() -> crate::wire::Shape {
                #shape
            }
        }
    }
}
