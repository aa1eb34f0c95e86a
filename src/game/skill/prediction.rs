//! What people of a rating would play in a position.

use std::time::{Duration, Instant};

use super::candidates::MoveRequest;
use super::level::Rating;
use super::model::PeopleModel;
use super::perceptron::softmax;
use super::player::HumanLikePlayer;
use super::{policy, selection};
use crate::board::{GameRecord, Move};
use crate::game::control::SearchControl;
use crate::game::request::Limits;

/// The networks are too sure of themselves in positions that they were not fitted to. Their logits
/// are multiplied by these factors, which make the shares right on other games.
const POLICY_FACTOR: f32 = 0.9;
const SELECTION_FACTOR: f32 = 0.85;

fn probabilities(logits: &[f32], factor: f32) -> Vec<f32> {
    softmax(logits.iter().map(|logit| factor * logit).collect())
}

impl HumanLikePlayer {
    /// Each legal move with the share of people of this `rating` who would choose it.
    pub fn move_shares(&mut self, record: &GameRecord, rating: Rating) -> Vec<(Move, f32)> {
        let model = PeopleModel::embedded();
        let rating = rating.clamp(Rating::LOWEST_FITTED, Rating::HIGHEST_FITTED);
        let moves = record.position().legal_moves();
        let features = policy::features(record, &moves, rating, false, &mut self.search.evaluator);
        let logits = model.policy.logits(&features);
        let by_policy = |factor| -> Vec<_> {
            moves.iter().copied().zip(probabilities(&logits, factor)).collect()
        };

        let request = MoveRequest {
            record,
            rating,
            limits: &Limits::default(),
            overhead: Duration::ZERO,
            control: &SearchControl::new(Instant::now()),
        };
        let candidates = self.search.likely_moves(&request, &by_policy(1.0));
        let features = selection::features(record.position(), &candidates, rating);
        let by_selection = probabilities(&model.selection.logits(&features), SELECTION_FACTOR);

        // The candidates divide anew what they held between them. Other moves keep their shares.
        let mut shares = by_policy(POLICY_FACTOR);
        let index_of = |mv: Move| candidates.iter().position(|candidate| candidate.mv() == mv);
        let searched = shares.iter().filter(|(mv, _)| index_of(*mv).is_some());
        let searched_share: f32 = searched.map(|(_, share)| share).sum();
        for (mv, share) in &mut shares {
            if let Some(index) = index_of(*mv) {
                *share = searched_share * by_selection[index];
            }
        }
        shares
    }
}
