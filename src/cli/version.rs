//! `engine --version`.

use std::sync::LazyLock;

use crate::game::eval::nnue::Kernel;

/// What a report of a fault or a result should say of the program.
pub fn text() -> &'static str {
    static TEXT: LazyLock<String> = LazyLock::new(|| {
        let version = env!("CARGO_PKG_VERSION");
        let network = env!("ROCADA_NETWORK");
        format!("{version}\nnetwork: {network}\nkernel: {}", Kernel::fastest().name())
    });
    &TEXT
}
