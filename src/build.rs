//! Prepares the network to embed: the file that `ROCADA_EVALFILE` names, or the project's own.
//!
//! Its sections are unpacked here, because that would take a third of a second at every start.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use zlib_rs::{InflateConfig, ReturnCode};

const DEFAULT_NETWORK: &str = "src/game/eval/nnue/default.nnue";
/// More than any section of the widest network holds.
const MAX_SECTION_BYTES: usize = 128 << 20;

fn main() {
    let chosen = env::var_os("ROCADA_EVALFILE").filter(|path| !path.is_empty());
    let path = PathBuf::from(chosen.unwrap_or(DEFAULT_NETWORK.into()));
    println!("cargo::rerun-if-env-changed=ROCADA_EVALFILE");
    println!("cargo::rerun-if-changed={}", path.display());
    if let Err(error) = embed(&path) {
        println!("cargo::error=cannot embed {}: {error}", path.display());
    }
}

fn embed(path: &Path) -> io::Result<()> {
    let file = fs::read(path)?;
    let unpacked =
        unpack(&file).ok_or(io::Error::other("it is not a Rocada network, or it is damaged"))?;
    let name = path.file_name().unwrap_or_default().display();
    println!("cargo::rustc-env=ROCADA_NETWORK={name}, CRC-32 {:08x}", crc32fast::hash(&file));
    let folder = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(folder.join("network.unpacked"), unpacked)
}

/// Returns the same file with plain bytes in place of each zlib stream, or `None` if it is damaged.
/// The engine checks the contents when it loads them.
fn unpack(file: &[u8]) -> Option<Vec<u8>> {
    let mut rest = file.strip_prefix(b"ROCADANN")?;
    let version = read_u32(&mut rest)?;
    let _width = read_u32(&mut rest)?;
    if read_u32(&mut rest)? != crc32fast::hash(rest) {
        return None;
    }
    if version > 4 {
        let _second_layer = read_u32(&mut rest)?;
    }
    let mut unpacked = file[..file.len() - rest.len()].to_vec();
    let mut buffer = vec![0; MAX_SECTION_BYTES];
    while let Some(length) = read_u32(&mut rest) {
        let packed = rest.split_off(..length as usize)?;
        let (section, ReturnCode::Ok) =
            zlib_rs::decompress_slice(&mut buffer, packed, InflateConfig::default())
        else {
            return None;
        };
        unpacked.extend((section.len() as u32).to_le_bytes());
        unpacked.extend_from_slice(section);
    }
    Some(unpacked)
}

fn read_u32(bytes: &mut &[u8]) -> Option<u32> {
    Some(u32::from_le_bytes(bytes.split_off(..4)?.try_into().ok()?))
}
