//! Reading network files, which `docs/network.md` describes.

mod error;
mod format4;
mod format5;
mod format6;
mod parts;
#[cfg(any(test, feature = "internals"))]
pub mod sample;
mod sections;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use super::network::Network;
use super::quantisation::{LANES, MAX_WIDTH};
use crate::formats::files;
use crate::game::memory::embed;
pub use error::NetworkError;
use sections::{MAGIC, Sections};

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
        Self::read(Sections::File(bytes.strip_prefix(MAGIC).ok_or(NetworkError::NotNetwork)?))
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

#[cfg(test)]
mod tests {
    use super::sample::{body, empty_sections, with_header};
    use super::*;

    fn file(sections: &[Vec<u8>]) -> Vec<u8> {
        with_header(6, 64, &body(1, sections))
    }

    fn refusal(bytes: &[u8]) -> String {
        Network::from_bytes(bytes).err().expect("it is refused").to_string()
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        let good = file(&empty_sections(64, 1));
        let changed = |index: usize, byte| [&good[..index], &[byte], &good[index + 1..]].concat();
        assert!(Network::from_bytes(&good).is_ok());
        assert_eq!(refusal(b""), "it is not a Rocada network");
        assert_eq!(refusal(&good[..10]), "it is damaged or cut short");
        assert_eq!(refusal(&good[..good.len() - 1]), "it is damaged or cut short");
        assert_eq!(refusal(&changed(50, !good[50])), "it is damaged or cut short");
        assert_eq!(refusal(&changed(8, 7)), "it has format 7, which needs a newer Rocada");
        assert_eq!(refusal(&changed(8, 3)), "it has format 3, which no release has written");
        assert_eq!(refusal(&changed(8, 4)), "it is damaged or cut short");
        assert_eq!(refusal(&changed(8, 5)), "it is damaged or cut short");
        assert_eq!(refusal(&changed(12, 96)), "its width is not a multiple of 64 up to 1024");
        let too_narrow = with_header(5, 33, &[]);
        assert_eq!(refusal(&too_narrow), "its width is not a multiple of 32 up to 1024");
        let too_large = with_header(6, 64, &body(5, &[]));
        assert_eq!(refusal(&too_large), "its second layer is not a multiple of 16 up to 64");
    }

    #[test]
    fn weights_that_could_overflow_are_refused() {
        let cases: [(usize, &[u8]); 3] = [
            (0, &993_i16.to_le_bytes()),
            (5, &1e7_f32.to_le_bytes()),
            (6, &f32::NAN.to_le_bytes()),
        ];
        for (section, weight) in cases {
            let mut sections = empty_sections(64, 1);
            sections[section][..weight.len()].copy_from_slice(weight);
            assert_eq!(refusal(&file(&sections)), "its weights are large enough to overflow");
        }
    }

    #[test]
    fn sections_that_hold_too_little_or_too_much_are_refused() {
        let sections = empty_sections(64, 1);
        let too_little = with_header(6, 128, &body(1, &sections));
        let too_much = file(&empty_sections(128, 1));
        let too_few = file(&sections[..6]);
        let too_many = file(&[&sections[..], &[vec![0]]].concat());
        for bytes in [too_little, too_much, too_few, too_many] {
            assert_eq!(refusal(&bytes), "it is damaged or cut short");
        }
    }
}
