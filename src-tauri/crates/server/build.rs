//! Rebuilds the crate when the embedded pages change, which `include_dir!` cannot tell Cargo.

fn main() {
    println!("cargo::rerun-if-changed=../../../ui/dist");
}
