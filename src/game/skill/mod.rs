//! Levels, which play like people of a given rating.
//!
//! A move is chosen in four steps. The `policy` network gives each legal move a probability,
//! `candidates` searches the likeliest moves a little, the `selection` network rates them again
//! with their scores, and `player` samples one.
//!
//! `lab people` fits the files in the folder `fitted` to Lichess's games (CC0).

pub mod candidates;
mod encoder;
mod level;
pub mod model;
pub mod pace;
pub mod perceptron;
mod player;
pub mod policy;
mod prediction;
pub mod repertoire;
mod resign_and_draw;
pub mod selection;
pub mod tactics;
mod won_endings;

pub use candidates::MoveRequest;
pub use level::{Level, Rating, random_move};
pub use player::{ChosenMove, HumanLikePlayer};
