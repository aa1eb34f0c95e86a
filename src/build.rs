//! Chooses the network to embed: the file that `ROCADA_EVALFILE` names, or the project's own.

fn main() -> std::io::Result<()> {
    println!("cargo::rerun-if-env-changed=ROCADA_EVALFILE");
    let path = match std::env::var_os("ROCADA_EVALFILE").filter(|path| !path.is_empty()) {
        Some(path) => std::path::absolute(path)?,
        // Relative to the module that includes it.
        None => "default.nnue".into(),
    };
    println!("cargo::rustc-env=EMBEDDED_NETWORK={}", path.display());
    Ok(())
}
