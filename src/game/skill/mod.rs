//! Levels, which play like people of a rating. `intuition` finds the moves that come to mind,
//! `calculation` searches them a little, `preference` rates them, and `persona` draws one.
//! `lab people` fits all that is in the folder `fitted` to Lichess's games (CC0).

pub mod calculation;
pub mod intuition;
mod level;
mod manners;
pub mod model;
pub mod perceptron;
mod persona;
pub mod preference;
pub mod repertoire;
mod technique;

pub use calculation::MoveRequest;
pub use level::{Level, Rating, random_move};
pub use persona::{ChosenMove, HumanLikePlayer};
