//! The source keeps the shape that `docs/architecture.md` describes: imports run one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// A module's path below `src`, such as `["sudoku", "read"]`.
type Module = Vec<String>;

/// Within each of these modules, a part may import only from those after it, and from the unlisted.
const LAYERS: [(&str, &[&str]); 2] = [
    ("", &["cli", "compare", "prime sudoku", "run", "io simd"]),
    ("sudoku", &["jobs", "pipeline", "read", "enumerate logic minlex", "search"]),
];

/// By module, the full path of each thing that it imports. Tests are left out.
fn imports(folder: &Path, module: &Module, all: &mut BTreeMap<Module, Vec<Module>>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let own = match path.file_stem().unwrap().to_str().unwrap() {
            "tests" | "main" => continue,
            "mod" | "lib" => module.clone(),
            name => [module.clone(), vec![name.to_owned()]].concat(),
        };
        if path.is_dir() {
            imports(&path, &own, all);
        } else if path.extension().is_some_and(|ending| ending == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let trees = code.match_indices("use ").filter_map(|(at, _)| {
                let before = code[..at].rsplit('\n').next()?;
                (before.is_empty() || before.starts_with("pub")).then_some(())?;
                code[at + 4..].split(';').next()
            });
            let paths = trees.flat_map(expand).map(|path| absolute(&own, &path)).collect();
            all.insert(own, paths);
        }
    }
}

/// The paths of a tree such as `a::{b, c::{d, e}}`.
fn expand(tree: &str) -> Vec<String> {
    let (mut prefixes, mut path, mut paths) = (vec![String::new()], String::new(), Vec::new());
    for c in tree.chars().chain([',']) {
        match c {
            '{' => {
                prefixes.push(prefixes.last().unwrap().clone() + std::mem::take(&mut path).trim())
            }
            ',' | '}' => {
                let name = path.split_whitespace().next();
                paths.extend(name.map(|name| prefixes.last().unwrap().clone() + name));
                path.clear();
                prefixes.truncate(prefixes.len() - usize::from(c == '}'));
            }
            _ => path.push(c),
        }
    }
    paths
}

fn absolute(module: &Module, path: &str) -> Module {
    path.split("::").fold(module.clone(), |mut full, step| {
        match step {
            "crate" | "gridmill" => full.clear(),
            "super" => drop(full.pop()),
            "self" => {}
            name => full.push(name.to_owned()),
        }
        full
    })
}

/// The module that defines what `path` names, behind any re-exports.
fn home(path: &Module, all: &BTreeMap<Module, Vec<Module>>) -> Module {
    let length = (0..=path.len()).rev().find(|&length| all.contains_key(&path[..length])).unwrap();
    let (module, name) = (&path[..length], path.get(length));
    let re_export = all[module].iter().find(|import| import.last() == name && *import != path);
    re_export.map_or(module.to_vec(), |import| home(import, all))
}

/// By module, which of its parts imports from which.
fn edges() -> BTreeMap<String, BTreeSet<(String, String)>> {
    let (mut all, mut edges) = (BTreeMap::new(), BTreeMap::<_, BTreeSet<_>>::new());
    imports(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &Vec::new(), &mut all);
    for (from, paths) in &all {
        for to in paths.iter().map(|path| home(path, &all)) {
            if let Some(fork) = from.iter().zip(&to).position(|(a, b)| a != b) {
                let edge = (from[fork].clone(), to[fork].clone());
                edges.entry(from[..fork].join("/")).or_default().insert(edge);
            }
        }
    }
    edges
}

#[test]
fn no_parts_of_a_module_import_each_other_in_a_circle() {
    let mut all = edges();
    assert!(all[""].contains(&("run".into(), "io".into())), "imports were not found");
    for edges in all.values_mut() {
        // An import on a circle has one that leads to it, and one that goes on from it.
        for _ in 0..edges.len() {
            let (froms, tos): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
            edges.retain(|(from, to)| tos.contains(from) && froms.contains(to));
        }
    }
    all.retain(|_, edges| !edges.is_empty());
    assert!(all.is_empty(), "{all:?}");
}

#[test]
fn each_layer_imports_only_from_those_below_it() {
    let all = edges();
    for (module, layers) in LAYERS {
        let depth =
            |part: &str| layers.iter().position(|layer| layer.split(' ').any(|p| p == part));
        for (from, to) in &all[module] {
            let is_downwards = depth(to).is_none_or(|to| depth(from).is_some_and(|from| from < to));
            assert!(is_downwards, "{module}/{from} imports from {to}");
        }
    }
}
