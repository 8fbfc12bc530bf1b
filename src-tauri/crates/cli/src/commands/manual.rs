//! `completions` and `man`, which are made from the grammar.

use std::fs;
use std::path::Path;

use clap_complete::Shell;
use model::{Code, Error, Result};

use crate::terminal;

pub fn completions(shell: Shell) -> Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut crate::grammar(), "drawbridge", &mut script);
    terminal::print(String::from_utf8_lossy(&script).trim_end())
}

pub fn pages(folder: &Path) -> Result<()> {
    let written = fs::create_dir_all(folder)
        .and_then(|()| clap_mangen::generate_to(crate::grammar(), folder));
    written.map_err(|cause| {
        let folder = folder.display();
        Error::new(
            Code::Storage,
            format!("{folder} cannot be written ({cause}); name another folder."),
        )
    })
}
