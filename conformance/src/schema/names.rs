//! A name for each definition of a schema: the one that it has in Rust, unless that is taken.

use std::collections::{HashMap, HashSet};

use guestwire_protocol::internal::ChosenBy;

use super::parts::pascal_case;

/// The identity of a definition.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Id {
    /// The type's modules. The first is the name of its system.
    pub path: Vec<&'static str>,
    /// The name of the type, or of the enum if this is a variant.
    pub owner: &'static str,
    pub naming: Naming,
    /// The tags and keys that select this variant, outermost first.
    pub chosen_by: Vec<(&'static str, ChosenBy)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Naming {
    ByType,
    /// The variant is named by its tag, since it has no type of its own, as when its payload is
    /// generic.
    ByTag,
}

impl Id {
    pub fn system(&self) -> &'static str {
        self.path.first().copied().unwrap_or_default()
    }

    /// The words that select this variant, outermost first.
    fn tags(&self) -> impl Iterator<Item = String> {
        self.chosen_by
            .iter()
            .map(|(_, ChosenBy::Tag(word) | ChosenBy::Key(word))| pascal_case(word))
    }
}

/// Names that are unique in their system. An earlier definition has the first choice.
pub fn assign(mut ids: Vec<Id>) -> HashMap<Id, String> {
    ids.sort_by_key(|id| id.naming);
    let (mut names, mut taken, mut types) = (HashMap::new(), HashSet::new(), HashSet::new());
    for id in ids {
        if names.contains_key(&id) {
            continue;
        }
        let (tag, owner) = (id.tags().last().unwrap_or_default(), id.owner);
        let module = pascal_case(id.path.get(1).unwrap_or(&""));
        let choices = match (id.naming, types.insert((id.path.clone(), owner))) {
            (Naming::ByType, true) => [owner.into(), format!("{module}{owner}")],
            (Naming::ByType, false) if tag.is_empty() => [owner.into(), format!("Bare{owner}")],
            (Naming::ByType, false) => [id.tags().collect(), format!("{tag}{owner}")],
            (Naming::ByTag, _) => [tag.clone(), format!("{tag}{owner}")],
        };
        let numbered = (2..).map(|number| format!("{module}{tag}{owner}{number}"));
        let mut choices =
            choices.into_iter().chain([format!("{module}{tag}{owner}")]).chain(numbered);
        let name = choices.find(|name| taken.insert((id.system(), name.clone())));
        names.insert(id, name.unwrap_or_default());
    }
    names
}
