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

impl HumanLikePlayer {
    /// Each legal move with the share of people of this `rating` who would choose it.
    pub fn move_shares(&mut self, record: &GameRecord, rating: Rating) -> Vec<(Move, f32)> {
        let model = PeopleModel::embedded();
        let rating = rating.clamp(Rating::LOWEST_FITTED, Rating::HIGHEST_FITTED);
        let moves = record.position().legal_moves();
        let features = policy::features(record, &moves, rating, false, &mut self.search.evaluator);
        let priors = softmax(model.policy.logits(&features));
        let mut shares: Vec<_> = moves.into_iter().zip(priors).collect();

        let request = MoveRequest {
            record,
            rating,
            limits: &Limits::default(),
            overhead: Duration::ZERO,
            control: &SearchControl::new(Instant::now()),
        };
        let candidates = self.search.likely_moves(&request, &shares);
        let features = selection::features(record.position(), &candidates, rating);
        let by_selection = softmax(model.selection.logits(&features));

        // The candidates divide anew what they held between them. Other moves keep their shares.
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
