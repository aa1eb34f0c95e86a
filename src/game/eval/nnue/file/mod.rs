//! Reading network files, which `docs/network.md` describes.

mod error;
mod format4;
mod format5;
mod format6;
mod parts;
mod sections;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::network::Network;
use super::quantisation::{LANES, MAX_WIDTH};
use crate::formats::files;
use crate::game::memory::embed;
pub use error::NetworkError;
use sections::Sections;

const MAGIC: &[u8; 8] = b"ROCADANN";
const MAX_FILE_BYTES: u64 = 128 << 20;

/// `default.nnue`, unless the build script was told of another file.
static EMBEDDED: LazyLock<Result<Arc<Network>, NetworkError>> = LazyLock::new(|| {
    let mut bytes = embed!(concat!(env!("OUT_DIR"), "/network.unpacked"));
    bytes.split_off_front(MAGIC.len());
    Network::read(Sections::Embedded(bytes)).map(Arc::new)
});

impl Network {
    pub fn embedded() -> Result<Arc<Self>, &'static NetworkError> {
        EMBEDDED.as_ref().cloned()
    }

    pub fn load(path: &Path) -> Result<Self, NetworkError> {
        Self::from_bytes(&files::read_limited(path, MAX_FILE_BYTES)?)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, NetworkError> {
        Self::read(Sections::File(bytes.strip_prefix(MAGIC).ok_or(NetworkError::Foreign)?))
    }

    fn read(mut sections: Sections) -> Result<Self, NetworkError> {
        let version = sections.word()?;
        let read = match version {
            ..4 => return Err(NetworkError::Unreleased(version)),
            4 => format4::read,
            5 => format5::read,
            6 => format6::read,
            _ => return Err(NetworkError::Newer(version)),
        };
        // Format 6 multiplies one half of its sums with the other, and each fills whole blocks.
        let step = if version == 6 { 2 * LANES } else { LANES };
        let width = sections.word()? as usize;
        if !(1..=MAX_WIDTH).contains(&width) || !width.is_multiple_of(step) {
            return Err(NetworkError::BadWidth { step });
        }
        sections.verify()?;
        let network = read(&mut sections, width)?;
        if sections.is_empty() { Ok(network) } else { Err(NetworkError::Damaged) }
    }
}
