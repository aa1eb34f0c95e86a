//! `lab play`: the positions of quick games, for the trainer on a GPU, which scores and varies them.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::cast_slice;

use super::player::{QuickPlayer, game_rng};
use crate::game::Engine;
use crate::lab::error::LabError;
use crate::lab::sample::Sample;
use crate::lab::threads::ThreadArguments;

/// Openings resemble each other, so only one of their positions in so many is written.
const OPENING_STRIDE: usize = 4;

#[derive(clap::Args)]
pub struct PlayArguments {
    /// Decides the games, though not their order
    #[arg(long, default_value_t = 1)]
    seed: u32,
    #[command(flatten)]
    threads: ThreadArguments,
}

/// Writes samples without scores, until nobody reads them.
pub fn run(arguments: &PlayArguments) -> Result<(), LabError> {
    arguments.threads.start()?;
    let begun = AtomicU64::new(0);
    let play = |_: rayon::BroadcastContext| {
        let mut player = QuickPlayer(Engine::new(1)?);
        loop {
            let number = begun.fetch_add(1, Ordering::Relaxed);
            let opening = player.open(&mut game_rng(arguments.seed, number));
            let early = opening.history().iter().step_by(OPENING_STRIDE).skip(1);
            let mut samples: Vec<_> = early.map(|(position, _)| Sample::new(position, 0)).collect();
            player.play_on(opening, |position| samples.push(Sample::new(position, 0)));
            if io::stdout().write_all(cast_slice(&samples)).is_err() {
                return Ok(());
            }
        }
    };
    rayon::broadcast(play).into_iter().collect()
}
