//! The source's imports, against the rules of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, ExprMethodCall, ItemMod, ItemUse, UseTree, Visibility};

/// A folder may import only those in later rows.
const LAYERS: &[&[&str]] =
    &[&["cli"], &["facade", "console", "lab"], &["analysis"], &["game"], &["formats"], &["board"]];

/// Such as `["game", "search", "root"]`.
type ModulePath = Vec<String>;

/// What a module's code names, leaving out its tests.
#[derive(Default)]
struct Names {
    /// The paths that it uses, as they are written.
    used: Vec<Vec<String>>,
    /// The paths that it only passes on, by `pub use`.
    exported: Vec<Vec<String>>,
    methods: BTreeSet<String>,
}

impl Visit<'_> for Names {
    fn visit_item_mod(&mut self, module: &ItemMod) {
        let is_for_tests = |attribute: &Attribute| {
            attribute.parse_args::<syn::Ident>().is_ok_and(|it| it == "test")
        };
        if !module.attrs.iter().any(is_for_tests) {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        let list = if matches!(item.vis, Visibility::Inherited) {
            &mut self.used
        } else {
            &mut self.exported
        };
        list.extend(paths_in(&item.tree));
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.used.push(path.segments.iter().map(|it| it.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &ExprMethodCall) {
        self.methods.insert(call.method.to_string());
        visit::visit_expr_method_call(self, call);
    }
}

/// `a::{b, c::{d, e}}` gives `a::b`, `a::c::d` and `a::c::e`.
fn paths_in(tree: &UseTree) -> Vec<Vec<String>> {
    match tree {
        UseTree::Path(path) => {
            let with_prefix = |rest: Vec<String>| [vec![path.ident.to_string()], rest].concat();
            paths_in(&path.tree).into_iter().map(with_prefix).collect()
        }
        UseTree::Group(group) => group.items.iter().flat_map(paths_in).collect(),
        UseTree::Name(name) => vec![vec![name.ident.to_string()]],
        UseTree::Rename(rename) => vec![vec![rename.ident.to_string()]],
        UseTree::Glob(_) => vec![Vec::new()],
    }
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Import {
    from: ModulePath,
    to: ModulePath,
}

struct Sources {
    modules: BTreeMap<ModulePath, Names>,
}

impl Sources {
    fn read() -> Self {
        let mut sources = Self { modules: BTreeMap::new() };
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        for name in LAYERS.concat() {
            sources.add_folder(&root.join(name), vec![name.to_owned()]);
        }
        let folders = fs::read_dir(root).unwrap().filter(|it| it.as_ref().unwrap().path().is_dir());
        assert_eq!(folders.count(), LAYERS.concat().len() + 1, "all but bin/ belong to a layer");
        sources
    }

    fn add_folder(&mut self, folder: &Path, module: ModulePath) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let child = [module.clone(), vec![name.clone()]].concat();
            if name == "tests" {
                continue;
            }
            if path.is_dir() {
                self.add_folder(&path, child);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let mut names = Names::default();
                names.visit_file(&syn::parse_file(&fs::read_to_string(&path).unwrap()).unwrap());
                self.modules.insert(if name == "mod" { module.clone() } else { child }, names);
            }
        }
    }

    /// A path that is `written` in a `module`, from the crate's root. `None` if it is not ours.
    fn absolute(&self, module: &[String], written: &[String]) -> Option<Vec<String>> {
        let first = written.first()?;
        let is_child = self.modules.contains_key(&[module, &written[..1]].concat());
        if !is_child && !["crate", "super", "self"].contains(&first.as_str()) {
            return None;
        }
        let mut path = module.to_vec();
        for segment in written {
            match segment.as_str() {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                "self" => {}
                _ => path.push(segment.clone()),
            }
        }
        Some(path)
    }

    /// The module that defines what an absolute `path` names.
    fn home(&self, path: &[String]) -> ModulePath {
        let length = (1..=path.len()).rfind(|&it| self.modules.contains_key(&path[..it]));
        let (module, rest) =
            path.split_at(length.unwrap_or_else(|| panic!("{path:?} is in no layer")));
        let mut exported = self.modules[module].exported.iter();
        let origin = exported.find(|it| !rest.is_empty() && it.last() == rest.first());
        match origin.and_then(|written| self.absolute(module, written)) {
            Some(origin) => self.home(&[&origin, &rest[1..]].concat()),
            None => module.to_vec(),
        }
    }

    fn imports(&self) -> BTreeSet<Import> {
        let mut imports = BTreeSet::new();
        for (module, names) in &self.modules {
            for path in names.used.iter().filter_map(|written| self.absolute(module, written)) {
                imports.insert(Import { from: module.clone(), to: self.home(&path) });
            }
        }
        imports.retain(|import| import.from != import.to);
        imports
    }
}

#[test]
fn no_import_points_to_a_higher_layer_or_across_one() {
    let row = |module: &ModulePath| LAYERS.iter().position(|row| row.contains(&&*module[0]));
    let mut imports = Sources::read().imports();
    assert!(imports.len() > 500, "only {} imports were found", imports.len());
    imports.retain(|Import { from, to }| from[0] != to[0] && row(from) >= row(to));
    assert_eq!(imports, BTreeSet::new());
}

#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    // An import links two entries of the innermost folder that holds both of its ends.
    let link = |Import { from, to }| {
        let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
        let entry = |mut path: ModulePath| {
            path.push("mod".to_owned());
            path[..=shared].to_vec()
        };
        Import { from: entry(from), to: entry(to) }
    };
    let mut links: BTreeSet<_> = Sources::read().imports().into_iter().map(link).collect();
    // Whatever imports nothing, or is imported by nothing, lies on no circle.
    for _ in 0..links.len() {
        let importers: BTreeSet<_> = links.iter().map(|link| link.from.clone()).collect();
        let imported: BTreeSet<_> = links.iter().map(|link| link.to.clone()).collect();
        links.retain(|link| imported.contains(&link.from) && importers.contains(&link.to));
    }
    assert_eq!(links, BTreeSet::new());
}

#[test]
fn the_parts_of_the_search_do_not_import_the_searcher() {
    let sources = Sources::read();
    let in_search = |name: &str| ["game", "search", name].map(String::from).to_vec();
    let parts = ["tables", "ordering", "smp", "stack", "reductions", "root", "time"].map(in_search);
    let searcher = in_search("searcher");
    assert!(parts.iter().chain([&searcher]).all(|module| sources.modules.contains_key(module)));
    for Import { from, to } in sources.imports() {
        assert!(!(parts.iter().any(|part| from.starts_with(part)) && to == searcher), "{from:?}");
    }
}

/// The platform's own functions may round differently, and a seeded game would then go another way.
#[test]
fn the_search_and_the_levels_take_inexact_functions_from_libm() {
    let inexact =
        "exp exp2 exp_m1 ln ln_1p log log2 log10 powf powi cbrt hypot sin cos tan atan tanh asinh";
    let mut modules = Sources::read().modules;
    let decides_moves = |part: &String| ["search", "skill", "eval", "opening"].contains(&&**part);
    modules.retain(|module, _| module[0] == "game" && module.get(1).is_some_and(decides_moves));
    let calls = |names: &Names, path: [&str; 2]| names.used.iter().any(|used| *used == path);
    assert!(modules.values().any(|names| calls(names, ["libm", "expf"])));
    for (module, names) in &modules {
        for name in inexact.split(' ') {
            let is_called = names.methods.contains(name)
                || calls(names, ["f32", name])
                || calls(names, ["f64", name]);
            assert!(!is_called, "{name} in {module:?}");
        }
    }
}
