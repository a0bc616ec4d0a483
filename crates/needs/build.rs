//! Lists the catalogue's files, so that adding an entry takes no Rust.

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=catalogue");
    let mut entries = Vec::new();
    for file in fs::read_dir(PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("catalogue"))? {
        let file = file?;
        entries.push(format!("({:?}, include_str!({:?}))", file.file_name(), file.path()));
    }
    entries.sort();
    let list = PathBuf::from(env::var("OUT_DIR")?).join("catalogue.rs");
    Ok(fs::write(list, format!("&[{}]", entries.join(",\n")))?)
}
