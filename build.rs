//! The compiler tracks the files that are embedded, but would miss one that is added to their folder.

fn main() {
    println!("cargo::rerun-if-changed=web");
    println!("cargo::rerun-if-changed=migrations");
}
