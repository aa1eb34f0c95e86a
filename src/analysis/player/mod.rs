//! What many games say about a player: their results, their mistakes and their openings.

pub mod opening_tree;
pub mod repertoire;
pub mod results;
pub mod study_plan;
pub mod summary;
pub mod tables;
