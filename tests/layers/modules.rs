//! Reads the engine's modules, and follows each path in them to where it is defined.

use std::collections::BTreeMap;
use std::path::PathBuf;

use proc_macro2::{Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Item, UseTree};

/// Its segments. One that is the engine's begins with `crate`.
pub type Path = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each `use` names.
    imports: BTreeMap<String, Path>,
    /// Every path that it writes, as it writes it.
    paths: Vec<Path>,
}

pub struct Modules(BTreeMap<Path, Module>);

fn with(path: &[String], last: impl ToString) -> Path {
    path.iter().cloned().chain([last.to_string()]).collect()
}

impl Module {
    fn add_use(&mut self, tree: &UseTree, prefix: &[String]) {
        let (name, path) = match tree {
            UseTree::Path(step) => return self.add_use(&step.tree, &with(prefix, &step.ident)),
            UseTree::Group(group) => {
                return group.items.iter().for_each(|it| self.add_use(it, prefix));
            }
            UseTree::Glob(_) => return self.paths.push(prefix.to_vec()),
            UseTree::Name(it) if it.ident == "self" => {
                (prefix.last().unwrap().clone(), prefix.to_vec())
            }
            UseTree::Name(it) => (it.ident.to_string(), with(prefix, &it.ident)),
            UseTree::Rename(it) => (it.rename.to_string(), with(prefix, &it.ident)),
        };
        self.paths.push(path.clone());
        self.imports.insert(name, path);
    }

    /// Tokens, and not syntax, so that the paths within macros count too.
    fn add_code(&mut self, tokens: TokenStream, prefix: &[String]) {
        let (mut path, mut goes_on) = (prefix.to_vec(), true);
        for token in tokens {
            match &token {
                TokenTree::Punct(it) if it.as_char() == ':' => {
                    goes_on |= it.spacing() == Spacing::Joint;
                    continue;
                }
                TokenTree::Ident(name) if goes_on => path.push(name.to_string()),
                // A `use` within a function.
                TokenTree::Group(group) if goes_on && !path.is_empty() => {
                    self.add_code(group.stream(), &path)
                }
                _ => {
                    self.paths.extend((path.len() > 1).then(|| path.clone()));
                    path = prefix.to_vec();
                    match &token {
                        TokenTree::Ident(name) => path.push(name.to_string()),
                        TokenTree::Group(group) => self.add_code(group.stream(), &[]),
                        _ => {}
                    }
                }
            }
            goes_on = path.len() == prefix.len();
        }
        self.paths.extend((path.len() > 1).then_some(path));
    }
}

impl Modules {
    /// `root` is the crate's `lib.rs`.
    pub fn read(root: &std::path::Path) -> Self {
        let mut modules = Self(BTreeMap::new());
        modules.add_file(vec!["crate".into()], root, root.with_file_name(""));
        modules
    }

    fn add_file(&mut self, path: Path, file: &std::path::Path, folder: PathBuf) {
        let source = std::fs::read_to_string(file).unwrap_or_else(|_| panic!("{}", file.display()));
        self.add_items(path, &syn::parse_file(&source).unwrap().items, folder);
    }

    fn add_items(&mut self, path: Path, items: &[Item], folder: PathBuf) {
        let mut module = Module::default();
        for item in items {
            match item {
                Item::Use(it) => module.add_use(&it.tree, &[]),
                Item::Mod(it) => {
                    let (inner, within) =
                        (with(&path, &it.ident), folder.join(it.ident.to_string()));
                    let beside = within.with_extension("rs");
                    match &it.content {
                        Some((_, items)) => self.add_items(inner, items, within),
                        None if beside.exists() => self.add_file(inner, &beside, within),
                        None => self.add_file(inner, &within.join("mod.rs"), within),
                    }
                }
                Item::Macro(it) if it.mac.path.segments[0].ident == "automod" => {
                    for file in std::fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()) {
                        let name = file.file_stem().unwrap().to_str().unwrap();
                        if file.is_file() && name != "mod" {
                            self.add_file(with(&path, name), &file, folder.join(name));
                        }
                    }
                }
                // `pub(in path)` says who may use an item, and uses nothing.
                _ => {
                    let text = item.to_token_stream().to_string();
                    let mut pieces = text.split("pub (in ");
                    let first = pieces.next().unwrap().to_owned();
                    let rest = pieces.map(|piece| piece.split_once(')').unwrap().1);
                    module.add_code((first + &rest.collect::<String>()).parse().unwrap(), &[]);
                }
            }
        }
        self.0.insert(path, module);
    }

    /// The module that defines what a path names or, for another crate's, the whole path. `None` for
    /// one that begins with a name of the module's own.
    fn resolve(&self, from: &[String], path: &[String], is_first: bool) -> Option<Path> {
        let Some((first, rest)) = path.split_first() else { return Some(from.to_vec()) };
        let child = with(from, first);
        match (&**first, self.0[from].imports.get(first)) {
            ("crate", _) => self.resolve(&from[..1], rest, false),
            ("self", _) => self.resolve(from, rest, false),
            ("super", _) => self.resolve(&from[..from.len() - 1], rest, false),
            _ if self.0.contains_key(&child) => self.resolve(&child, rest, false),
            (_, Some(imported)) if imported[0] != *first => {
                self.resolve(from, &[&imported[..], rest].concat(), true)
            }
            _ if !is_first => Some(from.to_vec()),
            _ => first.starts_with(char::is_lowercase).then(|| path.to_vec()),
        }
    }

    /// Each module, with each thing that it uses.
    pub fn uses(&self) -> impl Iterator<Item = (&Path, Path)> {
        self.0.iter().flat_map(move |(from, module)| {
            module
                .paths
                .iter()
                .filter_map(move |path| Some((from, self.resolve(from, path, true)?)))
        })
    }
}
