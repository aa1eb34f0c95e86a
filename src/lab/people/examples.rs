//! Turns people's moves into training examples for the two networks.

use std::time::{Duration, Instant};

use super::games::{RatedTurn, Speed};
use super::training::Example;
use crate::board::{GameRecord, MoveList};
use crate::game::skill::candidates::CandidateSearch;
use crate::game::skill::perceptron::{Perceptron, softmax};
use crate::game::skill::{MoveRequest, Rating, policy, selection};
use crate::game::{Limits, SearchControl};

/// An example for the policy network, or `None` for a forced move, which teaches nothing.
pub fn policy_example(turn: RatedTurn, search: &mut CandidateSearch) -> Option<Example<u16>> {
    let record = with_history_sometimes_cut(turn.record());
    example_with_moves(turn, &record, &record.position().legal_moves(), search)
}

/// A game from a set-up position has no earlier moves. Some examples lose theirs, or the network
/// would come to rely on them.
fn with_history_sometimes_cut(record: GameRecord) -> GameRecord {
    match (record.position().key() % 16, record.history().last()) {
        (0, _) => GameRecord::new(record.position().clone()),
        (1..=3, Some((before, last))) => {
            let mut short = GameRecord::new(before.clone());
            short.play(*last);
            short
        }
        _ => record,
    }
}

fn example_with_moves(
    turn: RatedTurn,
    record: &GameRecord,
    moves: &MoveList,
    search: &mut CandidateSearch,
) -> Option<Example<u16>> {
    let played = moves.iter().position(|&mv| mv == turn.played()).filter(|_| moves.len() > 1)?;
    let is_bullet = turn.game.speed == Speed::Bullet;
    let evaluator = &mut search.evaluator;
    let mut features = policy::features(record, moves, turn.rating(), is_bullet, evaluator);
    features.active.shrink_to_fit();
    Some(Example { features, played })
}

/// A person's turn, with the candidates that a level of that rating finds in it.
pub struct SearchedTurn {
    pub rating: Rating,
    /// The example for the selection network. If the person's move is no candidate, its index is
    /// the number of candidates.
    pub example: Example<(u16, f32)>,
    /// The loss bucket of each candidate.
    pub buckets: Vec<usize>,
    pub played_bucket: usize,
}

impl SearchedTurn {
    pub fn new(turn: RatedTurn, policy: &Perceptron, search: &mut CandidateSearch) -> Option<Self> {
        let record = &turn.record();
        let rating = turn.rating();
        let moves = record.position().legal_moves();
        let for_policy = example_with_moves(turn, record, &moves, search)?;
        let priors = softmax(policy.logits(&for_policy.features));
        let priors: Vec<_> = moves.into_iter().zip(priors).collect();
        let request = MoveRequest {
            record,
            rating: rating.min(Rating::HIGHEST_FITTED),
            limits: &Limits::default(),
            overhead: Duration::ZERO,
            control: &SearchControl::new(Instant::now()),
        };

        let candidates = search.likely_moves(&request, &priors);
        let buckets: Vec<_> = candidates
            .iter()
            .map(|candidate| selection::loss_bucket(candidate, &candidates))
            .collect();
        let played =
            candidates.iter().take_while(|candidate| candidate.mv() != turn.played()).count();
        let played_bucket = buckets.get(played).copied().or_else(|| {
            let own = search.best_of_others(&request, &candidates, &[priors[for_policy.played]])?;
            Some(selection::loss_bucket(&own, &candidates))
        })?;
        let features = selection::features(record.position(), &candidates, rating);
        Some(Self { rating, example: Example { features, played }, buckets, played_bucket })
    }

    pub fn played_a_candidate(&self) -> bool {
        self.example.played < self.buckets.len()
    }
}
