//! The source's imports and type names, against the rules of `docs/architecture.md`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A folder may import only those in later rows.
const LAYERS: &[&[&str]] =
    &[&["cli"], &["facade", "console", "lab"], &["analysis"], &["game"], &["formats"], &["board"]];

type ModulePath = Vec<String>;

/// Each module's code, without comments and tests.
struct Sources(BTreeMap<ModulePath, String>);

impl Sources {
    fn read() -> Self {
        let mut sources = Self(BTreeMap::new());
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
        for name in LAYERS.concat() {
            sources.add(&root.join(name), vec![name.to_owned()]);
        }
        let folders = fs::read_dir(root).unwrap().filter(|it| it.as_ref().unwrap().path().is_dir());
        assert_eq!(folders.count(), LAYERS.concat().len() + 1, "all but bin/ belong to a layer");
        sources
    }

    fn add(&mut self, folder: &Path, module: ModulePath) {
        for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
            let child = [&module[..], std::slice::from_ref(&name)].concat();
            if name == "tests" {
            } else if path.is_dir() {
                self.add(&path, child);
            } else if path.extension().is_some_and(|extension| extension == "rs") {
                let text = fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
                let code = Vec::from_iter(code.filter(|line| !line.trim().starts_with("//")));
                self.0.insert(if name == "mod" { module.clone() } else { child }, code.join("\n"));
            }
        }
    }

    /// The full paths that a module names, each with whether it only passes that on by `pub use`.
    fn paths(&self, module: &ModulePath) -> Vec<(ModulePath, bool)> {
        let mut paths = Vec::new();
        let is_use =
            |line: &&str| line.split(' ').take_while(|it| !it.contains('"')).any(|it| it == "use");
        for statement in self.0[module].split(';') {
            let from_use =
                Vec::from_iter(statement.lines().skip_while(|line| !is_use(line))).join(" ");
            let (written, is_export) = match from_use.split_once("use ") {
                Some((before, tree)) => (expand(&tree.replace(' ', "")), before.contains("pub")),
                None => {
                    let words =
                        statement.split(|it: char| !it.is_alphanumeric() && !":_".contains(it));
                    (words.filter(|word| word.contains("::")).map(String::from).collect(), false)
                }
            };
            for text in written {
                let mut path = module.clone();
                for segment in text.split("::") {
                    match segment {
                        "crate" => path.clear(),
                        "super" => drop(path.pop()),
                        "self" => {}
                        name => path.push(name.to_owned()),
                    }
                }
                let is_ours = text.starts_with("crate::")
                    || text.starts_with("super::")
                    || path.get(..=module.len()).is_some_and(|child| self.0.contains_key(child));
                paths.extend(is_ours.then_some((path, is_export)));
            }
        }
        paths
    }

    /// The module that defines what `path` names.
    fn home(&self, path: &[String]) -> ModulePath {
        let length = (1..=path.len()).rfind(|&it| self.0.contains_key(&path[..it]));
        let length = length.unwrap_or_else(|| panic!("{path:?} is in no layer"));
        let module = path[..length].to_vec();
        let mut exports = self.paths(&module).into_iter().map(|(path, _)| path);
        match exports.find(|it| path.get(length).is_some_and(|name| it.last() == Some(name))) {
            Some(origin) if origin != path => self.home(&[&origin, &path[length + 1..]].concat()),
            _ => module,
        }
    }

    fn imports(&self) -> BTreeSet<(ModulePath, ModulePath)> {
        let of_module = |module: &ModulePath| {
            let used = self.paths(module).into_iter().filter(|(_, is_export)| !is_export);
            Vec::from_iter(used.map(|(path, _)| (module.clone(), self.home(&path))))
        };
        self.0.keys().flat_map(of_module).filter(|(from, to)| from != to).collect()
    }
}

/// `a::{b,c::{d,e}}` gives `a::b`, `a::c::d` and `a::c::e`.
fn expand(tree: &str) -> Vec<String> {
    let (mut prefixes, mut current, mut paths) = (vec![String::new()], String::new(), Vec::new());
    for letter in tree.chars().chain([',']) {
        let full = format!("{}{current}", prefixes.last().unwrap());
        match letter {
            '{' => prefixes.push(full),
            ',' | '}' => paths.extend((!current.is_empty()).then_some(full)),
            _ => {
                current.push(letter);
                continue;
            }
        }
        prefixes.truncate(prefixes.len() - usize::from(letter == '}'));
        current.clear();
    }
    paths
}

#[test]
fn no_import_points_to_a_higher_layer_or_across_one() {
    let row = |module: &ModulePath| LAYERS.iter().position(|row| row.contains(&&*module[0]));
    let imports = Sources::read().imports();
    assert!(imports.len() > 500, "only {} imports were found", imports.len());
    let wrong = imports.iter().filter(|(from, to)| from[0] != to[0] && row(from) >= row(to));
    assert_eq!(Vec::from_iter(wrong), Vec::<&_>::new());
}

#[test]
fn no_files_or_folders_import_each_other_in_a_circle() {
    // An import links the two entries of the folder in which its ends part ways.
    let link = |(from, to): (ModulePath, ModulePath)| {
        let shared = from.iter().zip(&to).take_while(|(ours, theirs)| ours == theirs).count();
        [from, to].map(|path| {
            format!("{}/{}", path[..shared].join("/"), path.get(shared).map_or("mod", |it| it))
        })
    };
    let mut links: BTreeSet<_> = Sources::read().imports().into_iter().map(link).collect();
    // Whatever imports nothing, or is imported by nothing, lies on no circle.
    for _ in 0..links.len() {
        let [sources, targets] =
            [0, 1].map(|end| BTreeSet::from_iter(links.iter().map(|it| it[end].clone())));
        links.retain(|[from, to]| targets.contains(from) && sources.contains(to));
    }
    assert_eq!(links, BTreeSet::new());
}

#[test]
fn the_parts_of_the_search_do_not_import_the_searcher() {
    let parts = ["tables", "ordering", "smp", "stack", "reductions", "root", "timer"];
    for (from, to) in Sources::read().imports() {
        let is_part = from.len() > 2 && from[1] == "search" && parts.contains(&&*from[2]);
        assert!(!(is_part && to.join("/") == "game/search/searcher"), "{from:?}");
    }
}

/// The platform's own functions may round differently, and a seeded game would then go another way.
#[test]
fn the_search_and_the_levels_take_inexact_functions_from_libm() {
    let inexact =
        "exp exp2 exp_m1 ln ln_1p log log2 log10 powf powi cbrt hypot sin cos tan atan tanh asinh";
    let mut modules = Sources::read().0;
    let decides_moves = |part: &String| ["search", "skill", "eval", "opening"].contains(&&**part);
    modules.retain(|module, _| module[0] == "game" && module.get(1).is_some_and(decides_moves));
    assert!(modules.values().any(|code| code.contains("libm::expf(")));
    for (module, code) in modules {
        for name in inexact.split(' ') {
            let calls = [format!(".{name}("), format!("f32::{name}"), format!("f64::{name}")];
            assert!(!calls.iter().any(|call| code.contains(call)), "{name} in {module:?}");
        }
    }
}
