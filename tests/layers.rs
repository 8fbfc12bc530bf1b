//! Holds the workspace's crates to the table in the code map.

use std::process::Command;

use serde_json::Value;

type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

const CODE_MAP: &str = include_str!("../docs/code-map.md");

/// A crate of the product, and those of ours that it is built on. Its tests may use more.
struct Crate {
    name: String,
    uses: Vec<String>,
}

#[test]
fn dependencies_point_down_the_code_map() -> Outcome {
    let table = CODE_MAP.lines().skip_while(|line| !line.starts_with("| Crate |"));
    let rows = table.take_while(|line| line.starts_with('|'));
    let order: Vec<&str> = rows.filter_map(|row| row.split('`').nth(1)).collect();
    let crates = crates()?;
    assert_eq!(crates.len(), order.len(), "docs/code-map.md needs one row for each crate");

    for Crate { name, uses } in &crates {
        let row = order.iter().position(|listed| listed == name);
        let below = &order[row.ok_or(format!("docs/code-map.md lacks {name}"))? + 1..];
        for used in uses {
            assert!(below.contains(&used.as_str()), "{name} uses {used}, which is not below it");
            assert!(used != "store" || name == "engine", "{name} reaches the store past the gate");
            assert!(
                used != "simulator" || ["cli", "server"].contains(&name.as_str()),
                "{name} is no demo"
            );
        }
    }
    Ok(())
}

fn crates() -> Outcome<Vec<Crate>> {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let metadata: Value =
        serde_json::from_slice(&Command::new(env!("CARGO")).args(arguments).output()?.stdout)?;
    let described = |package: &Value| {
        let dependencies = package["dependencies"].as_array()?.iter();
        let built_on = dependencies.filter(|dependency| dependency["kind"] != "dev");
        Some(Crate { name: row_name(package)?, uses: built_on.filter_map(row_name).collect() })
    };
    Ok(metadata["packages"].as_array().into_iter().flatten().filter_map(described).collect())
}

/// What the code map calls a package, if it is part of the product.
fn row_name(package: &Value) -> Option<String> {
    let name = match package["name"].as_str()? {
        "drawbridge" => "cli",
        "drawbridge-app" => "src-tauri/src",
        name => name.strip_prefix("drawbridge-")?,
    };
    Some(name.to_owned())
}
